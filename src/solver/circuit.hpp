#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solver/expression_pool.hpp"
#include "solver/model.hpp"

namespace heddle::solver {

/// A position in a `Circuit`.
using GateIndex = std::uint32_t;

struct Gate {
  Shape shape;
  ExprId id = ExprId::none;
  /// An operand that the operation lacks is 0.
  GateIndex operands[3] = {};

  [[nodiscard]] Op op() const { return shape.op; }
  [[nodiscard]] unsigned width() const { return shape.width; }
  [[nodiscard]] std::span<const GateIndex> children() const { return {operands, arity(shape.op)}; }
};

/// The expressions of one query, copied into a dense array with operands first, and a value for each.
/// A stage proposes a solution by setting the variables' values.
class Circuit {
 public:
  /// The values start as those under `model`.
  void build(ExpressionPool& pool, std::span<const ExprId> constraints, const Model& model);

  [[nodiscard]] GateIndex size() const { return gates_.size(); }
  const Gate& operator[](GateIndex gate) const { return gates_[gate]; }
  [[nodiscard]] bool is_constant(GateIndex gate) const { return gates_[gate].op() == Op::constant; }
  /// The gate of each constraint, in the order given.
  [[nodiscard]] std::span<const GateIndex> roots() const { return roots_; }
  [[nodiscard]] std::span<const GateIndex> variables() const { return variables_; }

  /// An operation's value is that of the last `evaluate`.
  [[nodiscard]] Bits value(GateIndex gate) const { return values_[gate]; }
  [[nodiscard]] Bits original_value(GateIndex gate) const { return original_values_[gate]; }
  void set(GateIndex variable, Bits value);
  /// Brings all values up to date, and says whether every constraint holds.
  bool evaluate();
  /// Goes back to the model's values.
  void restore();
  /// From a solution, gives each variable its original value again if the constraints then still hold.
  void undo_needless_changes();

 private:
  std::vector<ExprId> order_;
  std::vector<Gate> gates_;
  std::vector<GateIndex> roots_;
  std::vector<GateIndex> variables_;
  std::vector<Bits> values_;
  std::vector<Bits> original_values_;
  /// The gates before this one are up to date.
  GateIndex first_stale_ = 0;
};

}  // namespace heddle::solver
