#pragma once

#include <vector>

#include "findings/program_under_test.hpp"
#include "report/coverage.hpp"
#include "runner/build.hpp"

namespace heddle::commands {

/// A small part of `tests` that covers the same branches, by greedy set cover. Tests that there is no time to
/// run again before the program's deadline are all kept.
std::vector<findings::RecordedRun> minimal_suite(std::vector<findings::RecordedRun> tests,
                                                 const report::CoverageMap& map,
                                                 findings::ProgramUnderTest& program);

struct TestSource {
  /// `.c`, `.cpp` or `.java`.
  std::string suffix;
  std::string text;
};

/// The suite as source for an ordinary compiler. None unless the recipe has an entry, and source can repeat
/// each run.
std::optional<TestSource> suite_as_source(const std::vector<findings::RecordedRun>& suite,
                                          const runner::Recipe& recipe, findings::ProgramUnderTest& program);

}  // namespace heddle::commands
