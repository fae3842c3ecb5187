#include "engine/coverage_log.hpp"

#include <algorithm>

namespace heddle {

CoverageLog::CoverageLog(ProgramMap program)
    : program_(std::move(program)), blocks_(program_.sites.size()), branches_(map_.branches()) {}

bool CoverageLog::add(std::span<const SiteId> blocks, std::uint64_t runs) {
  const std::size_t before = branches_covered_;
  for (const SiteId block : blocks) {
    if (blocks_[index(block)]) continue;
    blocks_[index(block)] = true;
    for (const std::uint32_t branch : map_.branches_into(block)) {
      branches_covered_ += !branches_[branch];
      branches_[branch] = true;
    }
  }
  if (branches_covered_ == before) return false;
  history_.push_back({Seconds(Clock::now() - start_).count(), runs, branches_covered_});
  return true;
}

Coverage CoverageLog::summary() const {
  Coverage coverage = map_.summarise(blocks_);
  coverage.history = history_;
  return coverage;
}

std::vector<Test> minimal_suite(std::vector<Test> tests, const CoverageMap& map, const RunFunction& run,
                                const Deadline& deadline) {
  struct Candidate {
    Test test;
    /// Those that no chosen test covers.
    std::vector<std::uint32_t> branches;
  };
  std::vector<Test> suite;
  std::vector<Candidate> candidates;
  for (Test& test : tests) {
    Test measured = test;
    measured.full_coverage = true;
    std::vector<std::uint32_t> branches;
    if (!deadline.passed())
      for (const SiteId block : run(measured).covered)
        for (const std::uint32_t branch : map.branches_into(block)) branches.push_back(branch);
    if (deadline.passed())
      suite.push_back(std::move(test));
    else
      candidates.push_back({std::move(test), std::move(branches)});
  }

  std::vector<bool> covered(map.branches());
  while (!candidates.empty()) {
    const auto best =
        std::ranges::max_element(candidates, {}, [](const auto& each) { return each.branches.size(); });
    if (best->branches.empty() && !suite.empty()) break;
    for (const std::uint32_t branch : best->branches) covered[branch] = true;
    suite.push_back(std::move(best->test));
    candidates.erase(best);
    for (Candidate& other : candidates)
      std::erase_if(other.branches, [&](std::uint32_t branch) { return covered[branch]; });
  }
  return suite;
}

}  // namespace heddle
