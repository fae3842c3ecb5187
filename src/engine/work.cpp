#include "engine/work.hpp"

#include <algorithm>

namespace heddle {

void Tally::add(const Tally& other) {
  // All figures are counts, but for the degree of interference.
  for (const auto& [name, figure] : other.figures)
    figures[name] = name == "k" ? std::max(figures[name], figure) : figures[name] + figure;
  reasons.insert(other.reasons.begin(), other.reasons.end());
  if (!other.remarks.empty()) remarks = other.remarks;
  has_gaps = has_gaps || other.has_gaps;
}

std::uint64_t Tally::runs() const {
  const auto found = figures.find("runs");
  return found == figures.end() ? 0 : found->second;
}

}  // namespace heddle
