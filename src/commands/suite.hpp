#pragma once

#include <vector>

#include "findings/subject.hpp"
#include "report/coverage.hpp"
#include "runner/build.hpp"

namespace heddle::commands {

/// A small part of `tests` that covers the same branches, by greedy set cover. Tests that there is no time to
/// run again before the subject's deadline are all kept.
std::vector<NamedTest> minimal_suite(std::vector<NamedTest> tests, const CoverageMap& map, Subject& subject);

struct TestSource {
  /// `.c` or `.cpp`.
  std::string suffix;
  std::string text;
};

/// The suite as source for an ordinary compiler. None unless the recipe has an entry, and source can repeat
/// each run.
std::optional<TestSource> suite_as_source(const std::vector<NamedTest>& suite, const Recipe& recipe,
                                          Subject& subject);

}  // namespace heddle::commands
