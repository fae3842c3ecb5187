#pragma once

#include <memory>
#include <optional>

#include "solver/query.hpp"
#include "solver/solver.hpp"

namespace heddle::solver {

/// One link of the solver chain.
class Stage {
 public:
  virtual ~Stage() = default;

  /// No answer passes the query on to the next stage. With `sat` the circuit holds the solution, and with
  /// `unsat` the query has its core; an empty one stands for all the constraints.
  virtual std::optional<Answer> answer(Query& query) = 0;
  /// Tells a stage that passed a query on what a later one answered.
  virtual void learn(Query& /*query*/, Answer /*answer*/) {}
  [[nodiscard]] virtual std::size_t bytes_used() const { return 0; }
};

std::unique_ptr<Stage> make_core_cache();
std::unique_ptr<Stage> make_model_cache();
std::unique_ptr<Stage> make_orderings();
std::unique_ptr<Stage> make_answer_cache();
std::unique_ptr<Stage> make_intervals();
std::unique_ptr<Stage> make_local_search();
std::unique_ptr<Stage> make_bisection();
std::unique_ptr<Stage> make_smt_stage(const SolverOptions& options);

}  // namespace heddle::solver
