#include "search/interference/worklist.hpp"

#include <algorithm>

#include "support/check.hpp"

namespace heddle::search::interference {

void Worklist::push(const Candidate& candidate, unsigned rank, bool is_urgent) {
  if (rank >= ranks_.size()) ranks_.resize(rank + 1);
  std::deque<Candidate>& queue = ranks_[rank][is_urgent ? urgent : ordinary];
  if (candidate.is_inherited) {
    queue.push_front(candidate);
  } else {
    queue.push_back(candidate);
  }
  lowest_ = std::min(lowest_, rank);
}

std::optional<unsigned> Worklist::lowest_rank() {
  while (lowest_ < ranks_.size() && ranks_[lowest_][urgent].empty() && ranks_[lowest_][ordinary].empty())
    ++lowest_;
  return lowest_ < ranks_.size() ? std::optional(lowest_) : std::nullopt;
}

Worklist::Entry Worklist::pop() {
  const std::optional<unsigned> rank = lowest_rank();
  HEDDLE_CHECK(rank.has_value());
  auto& queues = ranks_[*rank];
  const bool was_urgent = !queues[urgent].empty();
  std::deque<Candidate>& queue = queues[was_urgent ? urgent : ordinary];
  const Candidate candidate = queue.front();
  queue.pop_front();
  return {candidate, was_urgent};
}

std::optional<Candidate> Worklist::pop_ahead() {
  for (std::size_t tried = lowest_ + 1; tried < ranks_.size(); ++tried) {
    turn_ = turn_ > lowest_ && turn_ + 1 < ranks_.size() ? turn_ + 1 : lowest_ + 1;
    std::deque<Candidate>& queue = ranks_[turn_][urgent];
    if (queue.empty()) continue;
    const Candidate candidate = queue.back();
    queue.pop_back();
    return candidate;
  }
  return std::nullopt;
}

}  // namespace heddle::search::interference
