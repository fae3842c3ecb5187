#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "solver/flat_map.hpp"
#include "trace/evaluate.hpp"
#include "trace/trace.hpp"

namespace heddle::solver {

class Model;

/// An index into an `ExpressionPool`. It lasts as long as the pool, and operands are below their users.
enum class ExprId : std::uint32_t { none = 0, never = 1, always = 2 };

/// A dense number for each `Variable` that a pool has met.
enum class VariableId : std::uint32_t {};

struct Expr {
  Shape shape;
  /// For a constant or a variable, the first is instead an index into a table of the pool.
  ExprId operands[3] = {};

  [[nodiscard]] Op op() const { return shape.op; }
  [[nodiscard]] unsigned width() const { return shape.width; }
  [[nodiscard]] std::span<const ExprId> children() const { return {operands, arity(shape.op)}; }
};

/// The variables below an expression. Only a few are listed, since the full lists of a running sum's
/// terms would take quadratic time and space.
struct Support {
  /// Sorted.
  std::span<const VariableId> variables;
  /// The list is only a part, though never empty. The operands lead to the rest.
  bool is_partial = false;
};

/// The one owner of the expressions that outlive a run. Each is simplified as it is built and stored
/// once, so two runs that compute the same thing get the same id, and comparing ids compares structure.
/// Building again what was built before costs one hash look-up, whatever rules it went through.
///
/// Expressions can be millions of operations deep, so nothing here recurses over them.
class ExpressionPool {
 public:
  ExpressionPool();

  // Reading a trace.

  /// Makes `trace` the one that `import` reads. Call it again for each new run; it takes constant time.
  void begin_trace(const Trace& trace);
  /// A node of the current trace. Each node is translated once.
  ExprId import(NodeId node);
  /// The truth value that held at a `branch`, `assume` or `concretise` of the current trace.
  ExprId condition_of(const Event& decision);

  // Building.

  ExprId constant(Bits value, unsigned width);
  static ExprId truth(bool value) { return value ? ExprId::always : ExprId::never; }
  ExprId variable(Variable variable);
  /// Any operation that has operands. `Shape::operand_width` is filled in.
  ExprId make(Shape shape, ExprId a, ExprId b = ExprId::none, ExprId c = ExprId::none);
  /// Any operation that has two operands.
  ExprId binary(Op op, ExprId a, ExprId b);
  /// An extension or a conversion.
  ExprId cast(Op op, ExprId a, unsigned width);
  ExprId extract(ExprId a, unsigned low, unsigned width);
  ExprId ite(ExprId condition, ExprId then, ExprId otherwise);
  /// `condition` must be a truth value.
  ExprId negate(ExprId condition);
  ExprId equals(ExprId a, Bits value) { return binary(Op::eq, a, constant(value, width(a))); }
  /// A new expression that is neither simplified nor shared, for comparing with one that is.
  ExprId verbatim(const Expr& expr);

  // Inspecting.

  /// The reference lasts until something is built.
  const Expr& operator[](ExprId id) const { return expressions_[index(id)]; }
  const Variable& operator[](VariableId id) const { return variables_[index(id)]; }
  [[nodiscard]] unsigned width(ExprId id) const { return (*this)[id].width(); }
  [[nodiscard]] bool is_constant(ExprId id) const { return (*this)[id].op() == Op::constant; }
  /// `id` must be a constant.
  [[nodiscard]] Bits value(ExprId id) const { return constants_[index((*this)[id].operands[0])]; }
  /// `id` must be a variable.
  [[nodiscard]] VariableId variable_id(ExprId id) const { return VariableId{index((*this)[id].operands[0])}; }
  /// Takes constant time for each expression below `id` that no earlier call has met. The span lasts until
  /// the next call.
  Support support_of(ExprId id) {
    const Notes& notes = notes_[index(id)];
    if (notes.first_variable == 0) list_supports(id);
    return {{variable_lists_.data() + notes.first_variable, notes.variable_count}, notes.has_more_variables};
  }
  /// Replaces `order` with all that lies below `roots`, each once, operands first.
  void list_below(std::span<const ExprId> roots, std::vector<ExprId>& order);
  /// Where the last `list_below` put an expression.
  [[nodiscard]] std::uint32_t position(ExprId id) const { return notes_[index(id)].position; }
  Bits evaluate(ExprId id, const Model& model);
  /// Such as `(slt in0.1 100)`, for people who debug heddle.
  [[nodiscard]] std::string to_string(ExprId id) const;

  [[nodiscard]] std::size_t size() const { return expressions_.size(); }
  [[nodiscard]] std::size_t variable_count() const { return variables_.size(); }
  [[nodiscard]] std::size_t bytes_used() const;
  /// How often a rewrite rule has fired.
  [[nodiscard]] std::uint64_t rewrites() const { return rewrites_; }

 private:
  /// What the pool has worked out about one expression.
  struct Notes {
    ExprId negation = ExprId::none;
    /// The expression's `Support`, as a part of `variable_lists_`. `first_variable` is 0 until it is listed.
    std::uint32_t first_variable = 0;
    std::uint16_t variable_count = 0;
    bool has_more_variables = false;
    /// The last call of `list_below` that listed the expression, and its position in that list.
    std::uint32_t visited = 0;
    std::uint32_t position = 0;
  };

  /// The translation of a node, which holds only for the trace with that number.
  struct Imported {
    std::uint32_t trace = 0;
    ExprId id = ExprId::none;
  };

  ExprId simplify(const Expr& expr);
  void list_supports(ExprId root);
  /// The operands' supports must be listed.
  void list_support(ExprId id);
  ExprId import_one(const Node& node);

  unsigned rewrite_depth_ = 0;
  std::uint64_t rewrites_ = 0;

  std::vector<Expr> expressions_;
  std::vector<Notes> notes_;
  std::vector<Bits> constants_;
  std::vector<Variable> variables_;
  std::vector<VariableId> variable_lists_ = std::vector<VariableId>(1);
  /// From an operation as it was asked for to its simplest form.
  FlatMap<Key<4>, ExprId> operations_;
  FlatMap<Key<5>, ExprId> leaves_;

  std::span<const Node> nodes_;
  std::span<const Input> inputs_;
  std::uint32_t trace_number_ = 0;
  std::vector<Imported> imported_;

  // Scratch space, kept to save allocations.
  std::uint32_t visit_ = 0;
  std::vector<NodeId> pending_nodes_;
  std::vector<ExprId> pending_;
  std::vector<ExprId> order_;
  std::vector<Bits> values_;
  std::vector<VariableId> merged_;
};

}  // namespace heddle::solver
