#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "search/interference/scenario.hpp"

namespace heddle::search::interference {

/// The paper's W: candidates by degree, and within a degree first those that aim at code not yet covered.
class Worklist {
 public:
  void push(const Candidate& candidate, unsigned rank, bool is_urgent);
  /// The least rank that has a candidate.
  [[nodiscard]] std::optional<unsigned> lowest_rank();
  struct Entry {
    Candidate candidate;
    bool was_urgent = false;
  };
  /// Takes from the lowest rank, which must exist.
  Entry pop();
  /// The newest urgent candidate of one of the higher ranks, which take turns.
  std::optional<Candidate> pop_ahead();

 private:
  enum Class : std::uint8_t { urgent, ordinary };

  std::vector<std::array<std::deque<Candidate>, 2>> ranks_;
  /// No lower rank has candidates.
  unsigned lowest_ = 0;
  unsigned turn_ = 0;
};

}  // namespace heddle::search::interference
