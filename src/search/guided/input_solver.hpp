#pragma once

#include <random>

#include "search/guided/divergence.hpp"
#include "solver/solver.hpp"

namespace heddle::search::guided {

/// Finds the inputs for the paper's data non-determinism. The paper's executor simply takes the wanted side
/// of a symbolic branch; a concolic one runs again with solved inputs. As the policy repeats its choices, the
/// new run gets to the same branch.
///
/// The decision at an obstacle comes first, with a choice of class that puts an input object's method on the
/// trace. Then come the other decisions with an outcome that is new, since an input can also reach a branch
/// through control flow that no analysis here has seen.
class InputSolver {
 public:
  struct Run {
    const Goal& goal;
    const Trial& trial;
    const RankedTraces& ranked_traces;
    const Divergence& divergence;
    const Trace& trace;
  };

  /// The same segments with other inputs.
  std::vector<Trial> solve_for_inputs(const Run& run, const ProgramMap& map, solver::Solver& solver,
                                      std::mt19937_64& random);

 private:
  /// By the position of a decision, what it costs to flip that decision.
  using Flips = std::map<std::size_t, std::uint32_t>;

  void add_new_outcomes(const Run& run, Flips& flips);
  std::vector<Trial> solve(const Run& run, const Flips& flips, solver::Solver& solver);

  /// How often each outcome of a decision has been asked for, or more than enough if it has been seen.
  std::unordered_map<std::uint64_t, unsigned> outcomes_;
  /// For the subject of a `concretise`: conditions that it has none of the values that it has had.
  std::unordered_map<solver::ExprId, std::vector<solver::ExprId>> exclusions_;
};

}  // namespace heddle::search::guided
