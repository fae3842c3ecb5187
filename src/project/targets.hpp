// From the lines that a user or another tool names to the blocks of the program.
#pragma once

#include <string>
#include <vector>

#include "trace/program_map.hpp"
#include "trace/test.hpp"

namespace heddle::project {

/// The program's files that `name` may mean: the one that it leads to, or else those whose paths end most
/// like it. A name `from_elsewhere`, such as a warning's from another checkout, need match only in part.
std::vector<std::string> files_named(const std::string& name, const ProgramMap& map, bool from_elsewhere);

/// The blocks that have code of that line of those files, as the target `target`.
std::vector<TargetBlock> blocks_at(const std::vector<std::string>& files, unsigned line, std::uint32_t target,
                                   const ProgramMap& map);

/// For each FILE:LINE of `--target`. Throws `UserError`, with the nearest lines that would do.
std::vector<TargetBlock> resolve_targets(const std::vector<std::string>& places, const ProgramMap& map);

/// Whether each block of a witness's targets still has its line.
bool targets_fit(const std::vector<TargetBlock>& targets, const ProgramMap& map);

}  // namespace heddle::project
