// Applies `Launch::suppressions` to a program.
#pragma once

#include "runner/runner.hpp"
#include "trace/channel.hpp"

namespace heddle::runner {

/// Tells the program's race detector which sites the suppressions match.
void put_suppressions(wire::Suppressions& block, const std::vector<std::string>& lines,
                      const ProgramMap& program);

/// A runner whose traces have an assumption in the place of each deadlock or misuse of a mutex that is
/// suppressed. For races, the race detector sees to that itself, since it alone has the stack of each access.
std::unique_ptr<Runner> with_suppressions(std::unique_ptr<Runner> runner,
                                          const std::vector<std::string>& lines);

}  // namespace heddle::runner
