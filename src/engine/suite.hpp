#pragma once

#include <vector>

#include "engine/subject.hpp"
#include "report/coverage.hpp"

namespace heddle {

/// A small part of `tests` that covers the same branches, by greedy set cover. Tests that there is no time to
/// run again before the subject's deadline are all kept.
std::vector<NamedTest> minimal_suite(std::vector<NamedTest> tests, const CoverageMap& map, Subject& subject);

}  // namespace heddle
