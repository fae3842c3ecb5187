#include "workers/coverage_log.hpp"

namespace heddle::workers {

CoverageLog::CoverageLog(const ProgramMap& program, CoverageRecord& record, double seconds)
    : map_(program), record_(record), branches_(map_.branches()), start_(after(Seconds(-seconds))) {
  record_.blocks.resize(program.sites.size());
  for (std::size_t id = 0; id < record_.blocks.size(); id++)
    if (record_.blocks[id]) count(static_cast<SiteId>(id));
}

void CoverageLog::count(SiteId block) {
  for (const std::uint32_t branch : map_.branches_into(block)) {
    if (!branches_[branch]) branches_covered_++;
    branches_[branch] = true;
  }
}

bool CoverageLog::add(std::span<const SiteId> blocks) {
  const std::size_t before = branches_covered_;
  for (const SiteId block : blocks) {
    record_.blocks.at(index(block)) = true;
    count(block);
  }
  if (branches_covered_ == before) return false;
  record_.history.push_back({Seconds(Clock::now() - start_).count(), branches_covered_});
  return true;
}

}  // namespace heddle::workers
