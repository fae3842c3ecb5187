#include "solver/solver.hpp"

#include <algorithm>

#include "solver/stages/stage.hpp"
#include "support/check.hpp"

namespace heddle::solver {

class Solver::Chain {
 public:
  Chain(ExpressionPool& pool, SolverOptions options) : options_(std::move(options)), query_(pool) {
    links_.push_back({"solver_by_core_cache", make_core_cache});
    links_.push_back({"solver_by_model_cache", make_model_cache});
    links_.push_back({"solver_by_orderings", make_orderings});
    links_.push_back({"solver_by_answer_cache", make_answer_cache});
    links_.push_back({"solver_by_intervals", make_intervals});
    links_.push_back({"solver_by_local_search", make_local_search});
    links_.push_back({"solver_by_bisection", make_bisection});
    links_.push_back({"smt_calls", [this] { return make_smt_stage(options_); }});
    renew_stages();
  }

  Answer solve(std::span<const ExprId> path, std::span<const ExprId> goals, const Model& model,
               Model& solution) {
    if (must_give_up(path.size() + goals.size())) return Answer::unknown;
    ++queries_;
    const bool is_plausible = query_.gather(path, goals, model);
    repeats_ += query_.repeats();
    if (!is_plausible) {
      ++by_syntax_;
      return Answer::unsat;
    }
    if (query_.goals().empty()) {
      ++by_syntax_;
      solution = model;
      return Answer::sat;
    }
    const std::size_t gathered = query_.constraints().size();
    query_.slice();
    sliced_ += gathered - query_.constraints().size();

    const Answer answer = ask_stages();
    if (answer == Answer::sat) write_solution(model, solution);
    return answer;
  }

  std::span<const ExprId> unsat_core() {
    core_.clear();
    for (const ExprId member : query_.core) core_.push_back(query_.origin_of(member));
    std::ranges::sort(core_);
    core_.erase(std::ranges::unique(core_).begin(), core_.end());
    return core_;
  }

  [[nodiscard]] SolverWork work() const { return {queries_, links_.back().answers, timeouts_}; }

  [[nodiscard]] SolverStatistics statistics() const {
    SolverStatistics statistics{work(), {}};
    statistics.figures = {{"solver_queries", queries_},
                          {"solver_timeouts", timeouts_},
                          {"solver_rewrites", query_.pool().rewrites()},
                          {"solver_constraints_repeated", repeats_},
                          {"solver_constraints_sliced", sliced_},
                          {"solver_by_syntax", by_syntax_}};
    for (const Link& link : links_) statistics.figures[link.figure] = link.answers;
    return statistics;
  }

  [[nodiscard]] std::size_t bytes_used() const {
    std::size_t bytes = 0;
    for (const Link& link : links_) bytes += link.stage->bytes_used();
    return bytes;
  }

  [[nodiscard]] bool is_stopped() const { return options_.should_stop && options_.should_stop(); }

  [[nodiscard]] const SolverOptions& options() const { return options_; }

  void renew_stages() {
    for (Link& link : links_) link.stage = link.make();
  }

 private:
  struct Link {
    /// The name of `answers` in the report.
    const char* figure;
    std::function<std::unique_ptr<Stage>()> make;
    std::unique_ptr<Stage> stage = nullptr;
    std::uint64_t answers = 0;
  };

  /// Counts constraints or gates that are about to be gone through. `should_stop` costs as much as a small
  /// query, so it is asked only after enough of them.
  bool must_give_up(std::size_t work) {
    constexpr std::size_t work_between_looks = 4096;
    work_since_look_ += work;
    if (work_since_look_ < work_between_looks) return false;
    if (is_stopped()) return true;
    work_since_look_ = 0;
    return false;
  }

  Answer ask_stages() {
    auto link = links_.begin();
    std::optional<Answer> answer = link->stage->answer(query_);
    while (!answer) {
      query_.restore();
      if (must_give_up(query_.gates())) return Answer::unknown;
      ++link;
      HEDDLE_CHECK(link != links_.end());
      answer = link->stage->answer(query_);
    }
    ++link->answers;
    if (answer == Answer::sat) {
      const bool is_solution = query_.circuit().evaluate();
      HEDDLE_CHECK(is_solution);
    }
    if (answer == Answer::unsat && query_.core.empty()) {
      query_.core.assign(query_.constraints().rbegin(), query_.constraints().rend());
    }
    if (answer == Answer::unknown) {
      // A query that was stopped may be easy, so nothing is learnt from it.
      if (is_stopped()) return *answer;
      ++timeouts_;
    }
    for (auto earlier = links_.begin(); earlier != link; ++earlier) earlier->stage->learn(query_, *answer);
    return *answer;
  }

  void write_solution(const Model& model, Model& solution) {
    const ExpressionPool& pool = query_.pool();
    const Circuit& circuit = query_.circuit();
    solution = model;
    for (const GateIndex gate : circuit.variables()) {
      if (circuit.value(gate) == circuit.original_value(gate)) continue;
      solution.set(pool[pool.variable_id(circuit[gate].id)], circuit.value(gate));
    }
  }

  SolverOptions options_;
  Query query_;
  std::vector<Link> links_;
  std::vector<ExprId> core_;
  std::size_t work_since_look_ = 0;
  std::uint64_t queries_ = 0;
  std::uint64_t timeouts_ = 0;
  std::uint64_t by_syntax_ = 0;
  std::uint64_t repeats_ = 0;
  std::uint64_t sliced_ = 0;
};

Solver::Solver(SolverOptions options) : chain_(std::make_unique<Chain>(pool_, std::move(options))) {}
Solver::~Solver() = default;

Answer Solver::solve(std::span<const ExprId> path, std::span<const ExprId> goals, const Model& model,
                     Model& solution) {
  return chain_->solve(path, goals, model, solution);
}

std::span<const ExprId> Solver::unsat_core() { return chain_->unsat_core(); }
bool Solver::is_stopped() const { return chain_->is_stopped(); }
SolverWork Solver::work() const { return chain_->work(); }
SolverStatistics Solver::statistics() const { return chain_->statistics(); }
std::size_t Solver::bytes_used() const { return pool_.bytes_used() + chain_->bytes_used(); }
void Solver::shed_caches() { chain_->renew_stages(); }

void Solver::start_afresh() {
  SolverOptions options = chain_->options();
  chain_.reset();
  pool_ = ExpressionPool();
  chain_ = std::make_unique<Chain>(pool_, std::move(options));
}

}  // namespace heddle::solver
