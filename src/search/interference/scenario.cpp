#include "search/interference/scenario.hpp"

#include <algorithm>

namespace heddle::search::interference {

std::uint64_t Scenario::hash_of(Extension extension) {
  // SplitMix64's finaliser. Hashes are added up, so each must look random in all its bits.
  std::uint64_t hash = std::uint64_t{index(extension.action)} << 32 | index(extension.read);
  hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
  return hash ^ hash >> 31;
}

bool Scenario::load(const Candidate& candidate) {
  candidate_ = candidate;
  hash_ = hash_of({candidate.sink});
  strands_.clear();
  strand_numbers_.clear();
  interferences_.clear();
  include(candidate.sink);
  bool is_compatible = true;
  histories_.for_each(candidate.history, [&](Extension extension) {
    is_compatible = is_compatible && admits(extension.action);
    if (!is_compatible) return;
    include(extension.action);
    hash_ += hash_of(extension);
    if (extension.read == AccessId::none) return;
    interferences_.set(extension.read, forest_.access_of(extension.action, forest_[extension.read].cell));
  });
  return is_compatible;
}

const Scenario::Strand* Scenario::strand_of(ThreadId thread) const {
  const std::uint32_t* number = strand_numbers_.find(thread);
  return number != nullptr ? &strands_[*number] : nullptr;
}

void Scenario::include(ActionId action) {
  for (; action != ActionId::none; action = forest_[forest_[action].start].parent) {
    const ThreadId thread = forest_[action].thread;
    if (const std::uint32_t* number = strand_numbers_.find(thread)) {
      ActionId& tip = strands_[*number].tip;
      if (forest_[action].depth > forest_[tip].depth) tip = action;
      return;
    }
    strand_numbers_.set(thread, strands_.size());
    strands_.push_back({thread, action});
  }
}

bool Scenario::admits(ActionId action) const {
  const Strand* strand = nullptr;
  while ((strand = strand_of(forest_[action].thread)) == nullptr)
    action = forest_[forest_[action].start].parent;
  if (forest_[action].depth <= forest_[strand->tip].depth) return forest_.is_ancestor(action, strand->tip);
  return strand != strands_.data() && forest_.is_ancestor(strand->tip, action);
}

bool Scenario::contains(ActionId action) const {
  const Strand* strand = strand_of(forest_[action].thread);
  return strand != nullptr && forest_.is_ancestor(action, strand->tip);
}

void Scenario::list_actions() {
  actions_.clear();
  for (Strand& strand : strands_) {
    const Action& tip = forest_[strand.tip];
    const std::uint32_t first_depth = std::max(1U, forest_[tip.start].depth);
    strand.first = actions_.size();
    strand.end = strand.first + tip.depth + 1 - first_depth;
    actions_.resize(strand.end);
    ActionId action = strand.tip;
    for (std::uint32_t i = strand.end; i > strand.first; action = forest_[action].parent)
      actions_[--i] = action;
  }
}

bool Scenario::widens_interference(Extension extension) const {
  return std::ranges::any_of(forest_[forest_[extension.read].action].accesses(), [&](AccessId part) {
    const AccessId write = interference_at(part);
    return write != AccessId::none && forest_[write].action == extension.action;
  });
}

}  // namespace heddle::search::interference
