#include "project/program.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "support/files.hpp"
#include "project/verification_task.hpp"
#include "runner/java/java.hpp"
#include "support/check.hpp"

namespace heddle::project {
namespace {

namespace fs = std::filesystem;

bool is_task(const fs::path& file) { return file.extension() == ".yml" || file.extension() == ".yaml"; }

bool is_executable(const fs::path& file) {
  std::string magic(4, '\0');
  std::ifstream(file, std::ios::binary).read(magic.data(), 4);
  return magic == "\177ELF" && kind_of_file(file) == FileKind::other;
}

void take_task(const CheckOptions& options, Program& program) {
  VerificationTask task = read_task(options.inputs.front(), options.property);
  for (const std::string& file : task.files) require_file(file);
  program.origin.recipe.files = std::move(task.files);
  program.kinds = task.kinds;
  program.assumptions = std::move(task.assumptions);
  program.launch.abort_discards = true;
}

void take_executable(const CheckOptions& options, Program& program) {
  const Recipe& recipe = options.recipe;
  if (!recipe.options.empty() || !recipe.entry.empty())
    throw UserError(fmt::format("{} needs source, and {} is built already",
                                recipe.entry.empty() ? recipe.options.front() : "--entry",
                                options.inputs.front()));
  program.launch.executable = fs::absolute(options.inputs.front()).lexically_normal();
}

}  // namespace

Program identify_program(const CheckOptions& options) {
  Program program{.origin = {.recipe = options.recipe}, .launch = options.launch};
  program.origin.recipe.directory = fs::current_path();
  for (const std::string& input : options.inputs) {
    if (!fs::is_directory(input) || !is_java_input(input)) require_file(input);
    if (kind_of_file(input) != FileKind::other || is_java_input(input)) continue;
    if (!is_task(input) && !is_executable(input))
      throw UserError(input +
                      " is neither C, C++ or Java source, a jar, an object or library, an executable, nor an "
                      "SV-COMP task");
    if (options.inputs.size() > 1)
      throw UserError(input + " is a whole program, so it must be the only input");
  }

  const std::string& first = options.inputs.at(0);
  if (!options.property.empty() && !is_task(first))
    throw UserError("--property is only for an SV-COMP task (.yml)");
  if (is_task(first))
    take_task(options, program);
  else if (is_executable(first))
    take_executable(options, program);
  else
    program.origin.recipe.files = options.inputs;

  for (const FindingKind kind : options.checked) program.kinds.add(kind);
  for (const FindingKind kind : options.ignored) program.kinds.remove(kind);
  return program;
}

void record_versions(Program& program, const ProgramMap& map) {
  Origin& origin = program.origin;
  origin.hash = hash_of_file(program.launch.executable).value_or("");
  if (!program.needs_building()) return;
  const fs::path& directory = origin.recipe.directory;
  std::set<std::string> files(origin.recipe.files.begin(), origin.recipe.files.end());
  for (const SourceLine& line : map.lines)
    if (line.in_user_code) files.insert(line.file);
  for (const std::string& file : files)
    if (const std::optional<std::string> hash = hash_of_file(directory / file))
      origin.sources[(directory / file).lexically_normal().lexically_proximate(directory)] = *hash;
}

}  // namespace heddle::project
