#include "solver/circuit.hpp"

#include <algorithm>

namespace heddle::solver {

void Circuit::build(ExpressionPool& pool, std::span<const ExprId> constraints, const Model& model) {
  pool.list_below(constraints, order_);
  gates_.resize(order_.size());
  values_.resize(order_.size());
  variables_.clear();
  for (GateIndex i = 0; i < size(); ++i) {
    const ExprId id = order_[i];
    const Expr& expr = pool[id];
    gates_[i] = {expr.shape, id};
    for (unsigned k = 0; k < arity(expr.op()); ++k) gates_[i].operands[k] = pool.position(expr.operands[k]);
    if (expr.op() == Op::constant) values_[i] = pool.value(id);
    if (expr.op() != Op::variable) continue;
    values_[i] = model[pool[pool.variable_id(id)]];
    variables_.push_back(i);
  }
  roots_.clear();
  for (const ExprId constraint : constraints) roots_.push_back(pool.position(constraint));
  first_stale_ = 0;
  evaluate();
  original_values_ = values_;
}

void Circuit::set(GateIndex variable, Bits value) {
  value &= mask_of(gates_[variable].width());
  if (values_[variable] == value) return;
  values_[variable] = value;
  first_stale_ = std::min(first_stale_, variable);
}

bool Circuit::evaluate() {
  for (GateIndex i = first_stale_; i < size(); ++i) {
    const Gate& gate = gates_[i];
    if (gate.op() == Op::constant || gate.op() == Op::variable) continue;
    const auto [a, b, c] = gate.operands;
    values_[i] = heddle::evaluate(gate.shape, values_[a], values_[b], values_[c]);
  }
  first_stale_ = size();
  return std::ranges::all_of(roots_, [this](GateIndex root) { return values_[root] != 0; });
}

void Circuit::restore() {
  values_ = original_values_;
  first_stale_ = size();
}

void Circuit::undo_needless_changes() {
  constexpr std::size_t max_gate_evaluations = 200'000;
  std::size_t work = 0;
  for (const GateIndex variable : variables_) {
    const Bits changed = values_[variable];
    if (changed == original_values_[variable]) continue;
    work += size();
    if (work > max_gate_evaluations) return;
    set(variable, original_values_[variable]);
    const bool still_holds = evaluate();
    if (!still_holds) set(variable, changed);
  }
}

}  // namespace heddle::solver
