// The last stage, which gives the query to Z3.
#include <algorithm>
#include <unordered_map>

#include "solver/bits.hpp"
#include "solver/smt/encoding.hpp"
#include "solver/smt/watchdog.hpp"
#include "solver/stages/stage.hpp"

namespace heddle::solver::smt {
namespace {

enum class Difficulty : std::uint8_t { linear, non_linear, floating };

Difficulty difficulty_of(const Circuit& circuit) {
  Difficulty difficulty = Difficulty::linear;
  for (GateIndex i = 0; i < circuit.size(); ++i) {
    const Gate& gate = circuit[i];
    if (is_floating(gate.op())) return Difficulty::floating;
    const bool multiplies = gate.op() == Op::mul && !circuit.is_constant(gate.operands[1]);
    if (multiplies || is_division(gate.op())) difficulty = Difficulty::non_linear;
  }
  return difficulty;
}

/// One Z3 context. Linear queries share an incremental solver, in which each constraint is asserted once
/// behind a literal that a query assumes; that keeps what Z3 has learnt and yields cores. Any other query
/// has so many clauses that it would slow down the later ones. It gets a solver of its own, which may
/// simplify the whole problem before bit-blasting.
class Session {
 public:
  explicit Session(const SolverOptions& options)
      : time_limit_(options.time_limit), watchdog_(options.should_stop, [this] { context_.interrupt(); }) {}

  /// After `unknown` the context may still be cancelled, and must not be used again.
  Answer solve(Query& query) {
    watchdog_.arm(time_limit_);
    Answer answer = Answer::unknown;
    try {
      const Difficulty difficulty = difficulty_of(query.circuit());
      answer = difficulty == Difficulty::linear ? solve_incrementally(query) : solve_alone(query, difficulty);
    } catch (const z3::exception&) {
      answer = Answer::unknown;  // Z3 throws when it is interrupted outside its search or runs out of memory.
    }
    const bool was_interrupted = watchdog_.disarm();
    return was_interrupted ? Answer::unknown : answer;
  }

 private:
  using Terms = std::unordered_map<ExprId, z3::expr>;

  /// Z3 decides every bit that it knows, so a solver full of old constraints is replaced.
  static constexpr std::size_t max_stale_gates = 400;

  /// Z3 heeds an interrupt while it searches, but not while it is given terms.
  void leave_if_interrupted() const {
    if (watchdog_.has_fired()) throw z3::exception("interrupted");
  }

  Answer solve_incrementally(Query& query) {
    const Circuit& circuit = query.circuit();
    if (!incremental_ || terms_.size() > 2 * circuit.size() + max_stale_gates) {
      terms_.clear();
      literals_.clear();
      incremental_ = configured(z3::solver(context_, "QF_BV"));
    }
    translate(circuit, query.pool(), terms_);
    z3::expr_vector assumptions(context_);
    for (const ExprId constraint : query.constraints()) {
      leave_if_interrupted();
      assumptions.push_back(literal_of(constraint));
    }
    const z3::check_result result = incremental_->check(assumptions);
    if (result == z3::unsat) {
      for (const z3::expr& literal : incremental_->unsat_core()) {
        query.core.push_back(static_cast<ExprId>(literal.decl().name().to_int()));
      }
    }
    return conclude(result, *incremental_, terms_, query.circuit());
  }

  Answer solve_alone(Query& query, Difficulty difficulty) {
    Terms terms;
    translate(query.circuit(), query.pool(), terms);
    z3::solver solver = configured(tactic_for(difficulty).mk_solver());
    for (const ExprId constraint : query.constraints()) {
      leave_if_interrupted();
      solver.add(is_set(terms.at(constraint)));
    }
    const z3::check_result result = solver.check();
    return conclude(result, solver, terms, query.circuit());
  }

  /// The word-level passes of `qfbv` find nothing in the circuits that floats become, and only take time.
  z3::tactic tactic_for(Difficulty difficulty) {
    if (difficulty != Difficulty::floating) return {context_, "qfbv"};
    z3::tactic steps(context_, "simplify");
    for (const char* name : {"fpa2bv", "propagate-values", "solve-eqs", "simplify", "bit-blast", "sat"}) {
      steps = steps & z3::tactic(context_, name);
    }
    return steps;
  }

  static z3::solver configured(z3::solver solver) {
    solver.set("ctrl_c", false);  // Or Z3 would replace heddle's signal handler while it searches.
    return solver;
  }

  z3::expr literal_of(ExprId constraint) {
    if (const auto known = literals_.find(constraint); known != literals_.end()) return known->second;
    z3::expr literal = context_.constant(context_.int_symbol(index(constraint)), context_.bool_sort());
    incremental_->add(z3::implies(literal, is_set(terms_.at(constraint))));
    literals_.emplace(constraint, literal);
    return literal;
  }

  void translate(const Circuit& circuit, const ExpressionPool& pool, Terms& terms) {
    for (GateIndex i = 0; i < circuit.size(); ++i) {
      const Gate& gate = circuit[i];
      if (terms.contains(gate.id)) continue;
      leave_if_interrupted();
      const auto operand = [&](unsigned k) { return terms.at(circuit[gate.operands[k]].id); };
      if (gate.op() == Op::constant) {
        terms.emplace(gate.id, encode_constant(context_, pool.value(gate.id), gate.width()));
      } else if (gate.op() == Op::variable) {
        terms.emplace(gate.id, context_.bv_const(pool.to_string(gate.id).c_str(), gate.width()));
      } else {
        terms.emplace(gate.id, encode(gate.shape, operand(0), operand(1), operand(2)));
      }
    }
  }

  static Answer conclude(z3::check_result result, const z3::solver& solver, const Terms& terms,
                         Circuit& circuit) {
    if (result == z3::unsat) return Answer::unsat;
    if (result != z3::sat) return Answer::unknown;
    const z3::model model = solver.get_model();
    for (const GateIndex variable : circuit.variables()) {
      circuit.set(variable, decode_constant(model.eval(terms.at(circuit[variable].id), true)));
    }
    if (!circuit.evaluate()) return Answer::unknown;
    circuit.undo_needless_changes();
    return Answer::sat;
  }

  z3::context context_;
  std::optional<z3::solver> incremental_;
  Terms terms_;
  Terms literals_;
  std::chrono::milliseconds time_limit_;
  Watchdog watchdog_;
};

class SmtStage final : public Stage {
 public:
  explicit SmtStage(SolverOptions options) : options_(std::move(options)) {}

  std::optional<Answer> answer(Query& query) override {
    if (options_.should_stop && options_.should_stop()) return Answer::unknown;
    if (!session_) {
      // The encoding never uses the bits of Z3's NaN. Fixing them keeps free functions out of the problem.
      z3::set_param("rewriter.hi_fp_unspecified", true);
      session_.emplace(options_);
    }
    const Answer answer = session_->solve(query);
    if (answer == Answer::unknown) session_.reset();
    return answer;
  }

  [[nodiscard]] std::size_t bytes_used() const override {
    return session_ ? Z3_get_estimated_alloc_size() : 0;
  }

 private:
  SolverOptions options_;
  std::optional<Session> session_;
};

}  // namespace
}  // namespace heddle::solver::smt

namespace heddle::solver {

std::unique_ptr<Stage> make_smt_stage(const SolverOptions& options) {
  return std::make_unique<smt::SmtStage>(options);
}

}  // namespace heddle::solver
