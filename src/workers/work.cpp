#include "workers/work.hpp"

#include <algorithm>

#include "workers/pursuits.hpp"
#include "search/figures.hpp"

namespace heddle::workers {

void Tally::add(const Tally& other) {
  for (const auto& [name, figure] : other.figures)
    figures[name] = is_level(name) ? std::max(figures[name], figure) : figures[name] + figure;
  reasons.insert(other.reasons.begin(), other.reasons.end());
  if (!other.remarks.empty()) remarks = other.remarks;
  merge_pursuits(pursuits, other.pursuits);
  has_gaps = has_gaps || other.has_gaps;
}

void Tally::void_results() {
  figures.erase(exhaustive_executions);
  *this = {.figures = std::move(figures)};
}

std::uint64_t Tally::runs() const {
  const auto found = figures.find("runs");
  return found == figures.end() ? 0 : found->second;
}

}  // namespace heddle::workers
