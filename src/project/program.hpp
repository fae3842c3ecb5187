// From what the user named on the command line to an executable.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/build.hpp"
#include "runner/runner.hpp"

namespace heddle::project {

/// What the user said about the program.
struct ProgramOptions {
  std::vector<std::string> inputs;
  /// Without its files, which come from `inputs`.
  runner::Recipe recipe;
  /// Without its executable.
  runner::Launch launch;
  /// The folder of `compile_commands.json`; empty for none.
  std::string build_folder;
  std::string property;
  /// Patterns for the names of tests.
  std::vector<std::string> filters;
  std::string gtest_filter;
  std::vector<FindingKind> ignored;
  std::vector<FindingKind> checked;
};

struct Program {
  /// The recipe has no files if the user brought an executable.
  runner::Recipe recipe;
  /// The launch has no executable yet if the recipe has files.
  runner::Launch launch;
  FindingKinds kinds;
  /// The one that the program is written for.
  MemoryModel memory_model = MemoryModel::c11;
  std::vector<Assumption> assumptions;

  [[nodiscard]] bool needs_building() const { return !recipe.files.empty(); }
};

/// Reads only what it takes to tell what the inputs are. Throws `UserError` if they make no program.
Program identify_program(const ProgramOptions& options);

/// What any check with these options takes for granted.
std::vector<Assumption> standing_assumptions(const ProgramOptions& options, const Semantics& semantics);

/// The hash of each of the recipe's files and of each header with code, by its path from the recipe's
/// directory. Empty if the recipe has no files.
std::map<std::string, std::string> hash_sources(const runner::Recipe& recipe, const ProgramMap& map);

}  // namespace heddle::project
