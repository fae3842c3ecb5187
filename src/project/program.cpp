#include "project/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "project/compile_commands.hpp"
#include "project/verification_task.hpp"
#include "runner/java/java.hpp"
#include "support/check.hpp"
#include "support/file_names.hpp"
#include "support/files.hpp"

namespace heddle::project {
namespace {

namespace fs = std::filesystem;
using runner::FileKind;
using runner::is_java_input;
using runner::kind_of_file;

bool is_task(const fs::path& file) {
  const std::string suffix = lower_case_suffix(file);
  return suffix == ".yml" || suffix == ".yaml";
}

bool is_executable(const fs::path& file) {
  constexpr std::string_view elf_magic = "\177ELF";
  std::string start(elf_magic.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), elf_magic.size());
  return start == elf_magic && kind_of_file(file) == FileKind::other;
}

void take_task(const ProgramOptions& options, Program& program) {
  VerificationTask task = read_task(options.inputs.front(), options.property);
  for (const std::string& file : task.files) require_file(file);
  program.recipe.files = std::move(task.files);
  program.kinds = task.kinds;
  // The competition's expected verdicts take sequential consistency for granted.
  program.memory_model = MemoryModel::sc;
  program.assumptions = std::move(task.assumptions);
  program.launch.abort_discards = true;
}

void take_executable(const ProgramOptions& options, Program& program) {
  const runner::Recipe& recipe = options.recipe;
  if (!recipe.options.empty() || !recipe.entry.empty())
    throw UserError(fmt::format("{} needs source, and {} is built already",
                                recipe.entry.empty() ? recipe.options.front() : "--entry",
                                options.inputs.front()));
  program.launch.executable = fs::absolute(options.inputs.front()).lexically_normal();
}

Assumption assumption_about(const runner::InputStream& stream) {
  switch (stream.kind) {
    using enum runner::InputStream::Kind;
    case standard_input: return {.kind = AssumptionKind::standard_input_size, .number = stream.size};
    case argument: return {.kind = AssumptionKind::argument_size, .number = stream.size};
    case file: return {.kind = AssumptionKind::file_size, .subject = stream.path, .number = stream.size};
    case fuzzer_data: return {.kind = AssumptionKind::fuzzer_data_size, .number = stream.size};
  }
  __builtin_unreachable();
}

}  // namespace

Program identify_program(const ProgramOptions& options) {
  Program program{.recipe = options.recipe, .launch = options.launch};
  program.recipe.directory = fs::current_path();
  for (const std::string& input : options.inputs) {
    const bool is_class_folder = fs::is_directory(input) && is_java_input(input);
    if (!is_class_folder) require_file(input);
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
    program.recipe.files = options.inputs;
  if (!options.build_folder.empty()) take_compile_commands(options.build_folder, program.recipe);

  for (const FindingKind kind : options.checked) program.kinds.add(kind);
  for (const FindingKind kind : options.ignored) program.kinds.remove(kind);
  return program;
}

std::vector<Assumption> standing_assumptions(const ProgramOptions& options, const Semantics& semantics) {
  using enum AssumptionKind;
  const bool is_java = is_java_input(options.inputs.front());
  std::vector<Assumption> assumptions = {{.kind = spurious_wake_ups, .number = semantics.spurious}};
  const bool has_heap_faults = semantics.faults != 0 && (semantics.fault_kinds.has(FaultKind::allocation) ||
                                                         semantics.fault_kinds.has(FaultKind::reuse));
  if (is_java || !has_heap_faults) assumptions.push_back({is_java ? no_garbage_collection : malloc_succeeds});
  const bool checks_reads = std::ranges::count(options.checked, FindingKind::uninitialized_read) != 0;
  if (!checks_reads && !is_java) assumptions.push_back({fixed_uninitialised_memory});
  if (!is_java)
    assumptions.insert(assumptions.end(), {{one_address_layout}, {no_unchecked_undefined_behaviour}});
  for (const FindingKind kind : options.ignored)
    assumptions.push_back({.kind = finding_ignored, .subject = std::string(name_of(kind))});
  for (const runner::InputStream& stream : options.launch.streams)
    assumptions.push_back(assumption_about(stream));
  return assumptions;
}

std::map<std::string, std::string> hash_sources(const runner::Recipe& recipe, const ProgramMap& map) {
  if (recipe.files.empty()) return {};
  std::set<std::string> files(recipe.files.begin(), recipe.files.end());
  for (const SourceLine& line : map.lines)
    if (line.in_user_code) files.insert(line.file);
  std::map<std::string, std::string> hashes;
  for (const std::string& file : files) {
    const fs::path path = recipe.directory / file;
    if (const std::optional<std::string> hash = hash_of_file(path))
      hashes[path.lexically_normal().lexically_proximate(recipe.directory)] = *hash;
  }
  return hashes;
}

}  // namespace heddle::project
