// The one place that decides a verdict.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "verdict/evidence.hpp"

namespace heddle::verdict {

/// What stands between a search and `verified`, in the order in which a report lists it.
struct Gaps {
  /// The search is one shard of several.
  std::optional<Gap> shard;
  /// Why the search stopped with work left.
  std::optional<Gap> stop;
  std::vector<Gap> others;

  [[nodiscard]] bool empty() const { return !shard && !stop && others.empty(); }
};

/// The program has a bug. The gaps tell where further bugs could hide.
struct Findings {
  Gaps gaps;
};

class Proof;

/// From the best to the worst: `verified`, `inconclusive` and `bug`.
using Verdict = std::variant<Proof, Gaps, Findings>;

/// No behaviour of the program fails, under the assumptions of the evidence. Only `prove` can make one.
class Proof {
  Proof() = default;
  friend Verdict prove(const Evidence& evidence);
};

/// Gives a `Proof` if there is no finding and the evidence passes every rule in proof.cpp.
Verdict prove(const Evidence& evidence);

/// The verdict of a program with several tests. There must be at least one.
const Verdict& worst_of(std::span<const Verdict> verdicts);

/// Whether the gap says that a test of a framework was skipped, never ran, or gave no result.
bool leaves_test_undone(const Gap& gap);

/// Empty for a proof.
Gaps gaps_of(const Verdict& verdict);

}  // namespace heddle::verdict
