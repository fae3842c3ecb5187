// From what the user named on the command line to an executable.
#pragma once

#include "commands/options.hpp"
#include "findings/witness.hpp"

namespace heddle::project {

struct Program {
  Origin origin;
  /// It has no executable yet if the recipe has files.
  Launch launch;
  FindingKinds kinds;
  std::vector<std::string> assumptions;

  [[nodiscard]] bool needs_building() const { return !origin.recipe.files.empty(); }
};

/// Reads only what it takes to tell what the inputs are. Throws `UserError` if they make no program.
Program identify_program(const CheckOptions& options);

/// Fills in the hashes, once the program has been built and started.
void record_versions(Program& program, const ProgramMap& map);

}  // namespace heddle::project
