#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "solver/expression_pool.hpp"
#include "solver/model.hpp"

namespace heddle::solver {

enum class Answer : std::uint8_t {
  sat,
  unsat,
  unknown,  ///< the time limit passed or the solver was stopped; a search must report this as a gap
};

struct SolverOptions {
  /// Applies to each call of the SMT solver.
  std::chrono::milliseconds time_limit{10'000};
  /// Called many times a second, within queries and between them, and **from another thread** too. When it
  /// returns true, as at the search's deadline or after Ctrl-C, queries end as `unknown`.
  std::function<bool()> should_stop;
};

struct SolverWork {
  std::uint64_t queries = 0;
  std::uint64_t smt_calls = 0;
  std::uint64_t timeouts = 0;
};

struct SolverStatistics : SolverWork {
  /// All figures by their names in the report: `solver_queries`, `smt_calls`, and what each stage answered
  /// or saved, as `solver_...`. Each is a count, so those of several solvers add up.
  std::map<std::string, std::uint64_t> figures;
};

/// Finds values for variables. A query goes down a chain of stages, cheapest first, until one answers; the
/// last is Z3, which starts only when a query first needs it. Every solution is checked by evaluation, and
/// only exact reasoning says `unsat`. docs/solver.md describes the stages.
///
///     pool.begin_trace(trace);
///     for (const Event& decision : decisions) path.push_back(pool.condition_of(decision));
///     const ExprId other_side = pool.negate(path.back());
///     path.pop_back();
///     if (solver.solve(path, other_side, Model(trace), solution) == Answer::sat) {
///       solution.write_inputs(test.inputs);
///     }
class Solver {
 public:
  explicit Solver(SolverOptions options = {});
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  [[nodiscard]] ExpressionPool& pool() { return pool_; }

  /// Looks for a model of `path` and all of `goals`, which are truth values. `model` must satisfy `path`.
  /// On `sat`, `solution` is `model` with new values for some variables that the goals depend on, directly
  /// or through the path. Otherwise it is left alone. The two may be one object.
  Answer solve(std::span<const ExprId> path, std::span<const ExprId> goals, const Model& model,
               Model& solution);
  Answer solve(std::span<const ExprId> path, ExprId goal, const Model& model, Model& solution) {
    return solve(path, {&goal, 1}, model, solution);
  }

  /// After `unsat`: some of the query's constraints that already contradict each other, not always the
  /// fewest. It lasts until the next query.
  std::span<const ExprId> unsat_core();

  /// What `SolverOptions::should_stop` says, for a client that puts many queries between two runs.
  [[nodiscard]] bool is_stopped() const;

  /// Cheap enough to ask for after each run.
  [[nodiscard]] SolverWork work() const;
  [[nodiscard]] SolverStatistics statistics() const;
  /// The memory of the pool and the caches.
  [[nodiscard]] std::size_t bytes_used() const;
  /// Forgets all answers and closes Z3. Every `ExprId` stays valid.
  void shed_caches();
  /// Forgets the expressions and the statistics too.
  void start_afresh();

 private:
  class Chain;

  ExpressionPool pool_;
  std::unique_ptr<Chain> chain_;
};

}  // namespace heddle::solver
