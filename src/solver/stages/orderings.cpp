#include <algorithm>
#include <array>

#include "solver/bits.hpp"
#include "solver/stages/difference_graph.hpp"
#include "solver/stages/inverter.hpp"
#include "solver/stages/stage.hpp"

namespace heddle::solver {
namespace {

using Number = DifferenceGraph::Number;
using Vertex = DifferenceGraph::Vertex;
using Reason = DifferenceGraph::Reason;
using Edge = DifferenceGraph::Edge;

/// Decides equalities, disequalities and orderings between terms that differ by constants: what sorting,
/// searching, counting loops and pointer comparisons ask.
///
/// Each compared term is a vertex of a difference graph, a signed one shifted to count from 0. What is not
/// one difference constraint is a choice between two: `x != y` is `x < y` or `y < x`, and `x + 5` has wrapped
/// around or has not, as has the signed reading of an unsigned term. A choice is made only once the
/// solution violates it, and is taken back if it leads to a cycle.
///
/// Any other term counts as an unknown and any other constraint is left out. That only loosens the query,
/// so `unsat` is exact, and a solution is a guess that evaluation confirms.
class Orderings final : public Stage {
 public:
  std::optional<Answer> answer(Query& query) override {
    circuit_ = &query.circuit();
    read_constraints();
    const std::optional<Answer> answer = decide();
    if (answer == Answer::unsat) write_core(query);
    if (answer != Answer::sat) return answer;
    const bool is_solution = write_solution();
    return is_solution ? answer : std::nullopt;
  }

 private:
  // How many choices a query may make before the stage gives up.
  static constexpr std::size_t base_choices = 64;
  static constexpr std::size_t tries_per_choice = 8;
  static constexpr std::size_t max_choices = 1000;

  /// A vertex plus a constant.
  struct Point {
    Vertex vertex = DifferenceGraph::zero;
    Number offset = 0;
  };

  /// The term that a vertex stands for.
  struct Unknown {
    GateIndex gate = 0;
    bool is_signed = false;
    /// Whether other terms decide its value.
    bool is_defined = false;
  };

  /// With a `modulus`, `a` equals `b` or `b - modulus`. Without, `a` differs from `b`.
  struct Choice {
    Point a;
    Point b;
    Number modulus = 0;
    Reason reason = DifferenceGraph::no_reason;
  };

  static Edge at_most(Point low, Point high, Reason reason, Number gap = 0) {
    return {low.vertex, high.vertex, low.offset + gap - high.offset, reason};
  }
  [[nodiscard]] Number value_of(Point point) const { return graph_[point.vertex] + point.offset; }
  [[nodiscard]] static Bits bias(const Gate& gate, bool is_signed) {
    return is_signed ? top_bit(gate.width()) : 0;
  }

  void read_constraints() {
    const Circuit& circuit = *circuit_;
    graph_.clear();
    vertices_.assign(circuit.size(), {});
    terms_.assign(1, {});
    violated_.clear();
    choices_.clear();
    conflict_.clear();
    const bool is_mostly_signed = std::ranges::none_of(
        circuit.roots(), [&](GateIndex root) { return is_unsigned_ordering(circuit[root].op()); });
    for (Reason reason = 0; reason < circuit.roots().size(); ++reason) {
      const Gate& gate = circuit[circuit.roots()[reason]];
      const bool compares_integers = is_ordering(gate.op()) || is_equality(gate.op());
      if (!compares_integers || gate.shape.operand_width > word_width) continue;
      const bool is_signed = is_equality(gate.op()) ? is_mostly_signed : is_signed_ordering(gate.op());
      const Point a = point_of(gate.operands[0], is_signed);
      const Point b = point_of(gate.operands[1], is_signed);
      if (gate.op() == Op::ne) {
        choices_.push_back({a, b, 0, reason});
        continue;
      }
      require(at_most(a, b, reason, is_strict_ordering(gate.op())));
      if (gate.op() == Op::eq) require(at_most(b, a, reason));
    }
    for (Vertex vertex = 1; vertex < terms_.size(); ++vertex) define(vertex);
  }

  Point point_of(GateIndex index, bool is_signed) {
    const Gate& gate = (*circuit_)[index];
    const auto value = static_cast<Number>(circuit_->value(index) ^ bias(gate, is_signed));
    if (gate.op() == Op::constant) return {DifferenceGraph::zero, value};
    Vertex& vertex = vertices_[index][is_signed];
    if (vertex == DifferenceGraph::zero) {
      vertex = graph_.add_vertex(value, mask_of(gate.width()));
      terms_.push_back({index, is_signed});
    }
    return {vertex};
  }

  /// Ties a term to its operand, or to the other reading of the same bits.
  void define(Vertex vertex) {
    const Unknown term = terms_[vertex];
    const Gate& gate = (*circuit_)[term.gate];
    const Vertex twin = vertices_[term.gate][!term.is_signed];
    const auto wraps_from = [&](Vertex source, Bits offset) {
      const Reason reason = circuit_->roots().size() + vertex;
      choices_.push_back(
          {{vertex}, {source, static_cast<Number>(offset)}, Number{1} << gate.width(), reason});
    };
    if (twin != DifferenceGraph::zero && twin < vertex) {
      wraps_from(twin, top_bit(gate.width()));
    } else if (gate.op() == Op::add && circuit_->is_constant(gate.operands[1]) &&
               !circuit_->is_constant(gate.operands[0])) {
      wraps_from(point_of(gate.operands[0], term.is_signed).vertex, circuit_->value(gate.operands[1]));
    } else if (gate.op() == Op::zext || gate.op() == Op::sext) {
      const bool is_signed = gate.op() == Op::sext;
      // Defined on the reading that the extension keeps. The other reading follows as its twin.
      const Point wide = point_of(term.gate, is_signed);
      Point narrow = point_of(gate.operands[0], is_signed);
      narrow.offset += bias(gate, is_signed) - bias((*circuit_)[gate.operands[0]], is_signed);
      require(at_most(wide, narrow, DifferenceGraph::no_reason));
      require(at_most(narrow, wide, DifferenceGraph::no_reason));
    } else {
      return;
    }
    terms_[vertex].is_defined = true;
  }

  /// The edges that the model satisfies go in first, so that the others disturb it least.
  void require(const Edge& edge) {
    if (graph_.holds(edge)) {
      graph_.add(edge, conflict_);
    } else {
      violated_.push_back(edge);
    }
  }

  std::optional<Answer> decide() {
    for (const Edge& edge : violated_) {
      if (!graph_.add(edge, conflict_)) return Answer::unsat;
    }
    choices_left_ = std::min(max_choices, base_choices + tries_per_choice * choices_.size());
    return make_choices();
  }

  [[nodiscard]] bool is_violated(const Choice& choice) const {
    const Number excess = value_of(choice.b) - value_of(choice.a);
    return choice.modulus == 0 ? excess == 0 : excess != 0 && excess != choice.modulus;
  }

  std::optional<Answer> make_choices() {
    const auto choice =
        std::ranges::find_if(choices_, [this](const Choice& each) { return is_violated(each); });
    if (choice == choices_.end()) return Answer::sat;
    if (choices_left_ == 0) return std::nullopt;
    --choices_left_;
    const std::size_t edge_count = graph_.edge_count();
    const bool is_wrapped = choice->modulus != 0 && value_of(choice->b) >= choice->modulus;
    for (const bool second : {is_wrapped, !is_wrapped}) {
      const std::size_t conflict_size = conflict_.size();
      const bool is_consistent = take(*choice, second);
      if (is_consistent) {
        const std::optional<Answer> answer = make_choices();
        if (answer != Answer::unsat) return answer;
      }
      graph_.remove_edges_after(edge_count);
      // If the conflict does not involve this choice, its other side would meet the same conflict.
      const bool mattered =
          std::find(conflict_.begin() + conflict_size, conflict_.end(), choice->reason) != conflict_.end();
      if (!mattered) break;
    }
    return Answer::unsat;
  }

  /// The first side of a choice is `b < a`, or `a == b`. The second is `a < b`, or `a == b - modulus`.
  bool take(const Choice& choice, bool second) {
    Point a = choice.a;
    Point b = choice.b;
    if (choice.modulus == 0) {
      if (!second) std::swap(a, b);
      return graph_.add(at_most(a, b, choice.reason, 1), conflict_);
    }
    if (second) b.offset -= choice.modulus;
    if (!graph_.add(at_most(a, b, choice.reason), conflict_)) return false;
    return graph_.add(at_most(b, a, choice.reason), conflict_);
  }

  bool write_solution() {
    // Variables go first, so that the compound terms are fitted around them.
    for (const bool variables : {true, false}) {
      for (Vertex vertex = 1; vertex < terms_.size(); ++vertex) {
        const Unknown& term = terms_[vertex];
        const Gate& gate = (*circuit_)[term.gate];
        if (term.is_defined || (gate.op() == Op::variable) != variables) continue;
        const Bits value = static_cast<Bits>(graph_[vertex]) ^ bias(gate, term.is_signed);
        if (variables) {
          circuit_->set(term.gate, value);
        } else if (value != circuit_->value(term.gate)) {
          inverter_.drive(*circuit_, term.gate, value);
        }
      }
      if (circuit_->evaluate()) return true;
    }
    return false;
  }

  void write_core(Query& query) {
    std::ranges::sort(conflict_, std::greater{});
    conflict_.erase(std::ranges::unique(conflict_).begin(), conflict_.end());
    for (const Reason reason : conflict_) {
      if (reason < query.constraints().size()) query.core.push_back(query.constraints()[reason]);
    }
  }

  Circuit* circuit_ = nullptr;
  DifferenceGraph graph_;
  /// By gate: its unsigned and its signed vertex.
  std::vector<std::array<Vertex, 2>> vertices_;
  /// By vertex.
  std::vector<Unknown> terms_;
  std::vector<Edge> violated_;
  std::vector<Choice> choices_;
  std::size_t choices_left_ = 0;
  /// A reason is the position of a constraint, or beyond those, a term that wraps around.
  std::vector<Reason> conflict_;
  Inverter inverter_;
};

}  // namespace

std::unique_ptr<Stage> make_orderings() { return std::make_unique<Orderings>(); }

}  // namespace heddle::solver
