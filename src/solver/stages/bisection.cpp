#include <algorithm>

#include "solver/stages/allowance.hpp"
#include "solver/stages/narrowing.hpp"
#include "solver/stages/stage.hpp"

namespace heddle::solver {
namespace {

/// Halves a variable's range, narrows the domains in each half, and goes on in the halves that are left.
/// It is complete, and quick where inputs have small ranges, however hard the arithmetic is for Z3.
class Bisection final : public Stage {
 public:
  std::optional<Answer> answer(Query& query) override {
    Circuit& circuit = query.circuit();
    const auto is_too_wide = [&](GateIndex variable) { return circuit[variable].width() > Domain::widest; };
    if (std::ranges::any_of(circuit.variables(), is_too_wide)) return std::nullopt;

    start_domains(circuit, boxes_[0]);
    allowance_.start();
    std::size_t open = 1;
    while (open > 0) {
      if (!allowance_.spend(circuit.size())) return std::nullopt;
      --open;
      Domains& box = boxes_[open];
      if (!narrow_domains(circuit, box)) continue;
      circuit.restore();
      move_into_domains(circuit, box);
      if (circuit.evaluate()) {
        allowance_.reward();
        return Answer::sat;
      }
      if (const std::optional<GateIndex> variable = variable_to_split(circuit, box)) {
        split(open, *variable, circuit.value(*variable));
        open += 2;
      }
    }
    allowance_.reward();
    return Answer::unsat;
  }

 private:
  /// The variable with the smallest range below a violated constraint. If all of those are fixed, the
  /// constraint fails in the whole box.
  std::optional<GateIndex> variable_to_split(const Circuit& circuit, const Domains& box) {
    const GateIndex root =
        *std::ranges::find_if(circuit.roots(), [&](GateIndex gate) { return circuit.value(gate) == 0; });
    is_below_.assign(root + 1, false);
    is_below_[root] = true;
    std::optional<GateIndex> best;
    for (GateIndex end = root + 1; end > 0; --end) {
      const GateIndex gate = end - 1;
      if (!is_below_[gate]) continue;
      for (const GateIndex operand : circuit[gate].children()) is_below_[operand] = true;
      if (circuit[gate].op() != Op::variable || box[gate].is_fixed()) continue;
      if (!best || box[gate].tightest_arc().span < box[*best].tightest_arc().span) best = gate;
    }
    return best;
  }

  /// Replaces a box with its two halves, the one that holds `preferred` on top.
  void split(std::size_t box, GateIndex variable, Domain::Word preferred) {
    if (boxes_.size() == box + 1) boxes_.emplace_back();
    boxes_[box + 1] = boxes_[box];
    const Domain whole = boxes_[box][variable];
    const Domain::Arc arc = whole.tightest_arc();
    const Domain::Arc lower{arc.first, arc.span / 2};
    const Domain::Arc upper{lower.last() + 1, arc.span - lower.span - 1};
    const bool prefers_lower = ((preferred - arc.first) & whole.mask()) <= lower.span;
    boxes_[box][variable].keep(prefers_lower ? upper : lower);
    boxes_[box + 1][variable].keep(prefers_lower ? lower : upper);
  }

  static constexpr std::size_t usual_gates = 8000;

  Allowance allowance_{usual_gates};
  /// A box is a domain for each gate. This is a stack of them, which keeps the memory of its popped entries.
  std::vector<Domains> boxes_ = std::vector<Domains>(1);
  std::vector<bool> is_below_;
};

}  // namespace

std::unique_ptr<Stage> make_bisection() { return std::make_unique<Bisection>(); }

}  // namespace heddle::solver
