#include "engine/suite.hpp"

#include <algorithm>

namespace heddle {
namespace {

struct Candidate {
  NamedTest run;
  /// Those that no chosen test covers.
  std::vector<std::uint32_t> branches;
};

std::vector<std::uint32_t> branches_of(NamedTest run, const CoverageMap& map, Subject& subject) {
  run.test.full_coverage = true;
  subject.use_threads(run.threads);
  std::vector<std::uint32_t> branches;
  for (const SiteId block : subject.run(run.test).covered)
    for (const std::uint32_t branch : map.branches_into(block)) branches.push_back(branch);
  return branches;
}

}  // namespace

std::vector<NamedTest> minimal_suite(std::vector<NamedTest> tests, const CoverageMap& map, Subject& subject) {
  if (tests.size() < 2) return tests;
  std::vector<NamedTest> suite;
  std::vector<Candidate> candidates;
  for (NamedTest& run : tests) {
    std::vector<std::uint32_t> branches;
    if (!subject.deadline().passed()) branches = branches_of(run, map, subject);
    if (subject.deadline().passed())
      suite.push_back(std::move(run));
    else
      candidates.push_back({std::move(run), std::move(branches)});
  }

  std::vector<bool> covered(map.branches());
  while (!candidates.empty()) {
    const auto best =
        std::ranges::max_element(candidates, {}, [](const auto& each) { return each.branches.size(); });
    if (best->branches.empty() && !suite.empty()) break;
    for (const std::uint32_t branch : best->branches) covered[branch] = true;
    suite.push_back(std::move(best->run));
    candidates.erase(best);
    for (Candidate& other : candidates)
      std::erase_if(other.branches, [&](std::uint32_t branch) { return covered[branch]; });
  }
  return suite;
}

}  // namespace heddle
