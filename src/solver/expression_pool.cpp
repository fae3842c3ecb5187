#include "solver/expression_pool.hpp"

#include <algorithm>
#include <climits>

#include "solver/model.hpp"
#include "solver/rules/rule.hpp"
#include "support/check.hpp"

namespace heddle::solver {
namespace {

/// Rules build through the pool, and so call each other. Past this depth an expression stays as it is.
constexpr unsigned max_rewrite_depth = 48;

/// The most that a `Support` lists.
constexpr std::size_t max_listed_variables = 16;

constexpr Shape shape_of(Op op, unsigned width, unsigned low = 0) {
  return {.op = op, .width = static_cast<std::uint8_t>(width), .low = static_cast<std::uint8_t>(low)};
}

/// One byte each for the operation, the width and the lowest bit.
constexpr std::uint32_t key_word(Shape shape) {
  return (shape.low << CHAR_BIT | shape.width) << CHAR_BIT | index(shape.op);
}

constexpr Key<5> leaf_key(Op op, unsigned width, Bits value) {
  const auto words = std::bit_cast<Key<4>>(value);
  return {words[0], words[1], words[2], words[3], key_word(shape_of(op, width))};
}

template <class T>
std::size_t bytes_of(const std::vector<T>& items) {
  return items.size() * sizeof(T);
}

}  // namespace

ExpressionPool::ExpressionPool() {
  verbatim({});
  const ExprId never = constant(0, 1);
  const ExprId always = constant(1, 1);
  HEDDLE_CHECK(never == ExprId::never && always == ExprId::always);
}

void ExpressionPool::begin_trace(const Trace& trace) {
  nodes_ = trace.nodes;
  inputs_ = trace.inputs;
  ++trace_number_;
  // After a wrap-around, old entries would seem to be current.
  if (trace_number_ == 0) {
    imported_.clear();
    trace_number_ = 1;
  }
  if (imported_.size() < nodes_.size()) imported_.resize(nodes_.size());
}

ExprId ExpressionPool::import(NodeId node) {
  HEDDLE_CHECK(node != NodeId::none && index(node) < nodes_.size());
  const auto is_done = [this](NodeId id) { return imported_[index(id)].trace == trace_number_; };
  if (!is_done(node)) pending_nodes_.assign(1, node);
  while (!is_done(node)) {
    const NodeId id = pending_nodes_.back();
    const Node& next = nodes_[index(id)];
    const std::size_t waiting = pending_nodes_.size();
    for (const NodeId operand : std::span(next.operands, arity(next.op))) {
      HEDDLE_CHECK(operand != NodeId::none && operand < id);
      if (!is_done(operand)) pending_nodes_.push_back(operand);
    }
    if (pending_nodes_.size() > waiting) continue;
    imported_[index(id)] = {trace_number_, import_one(next)};
    pending_nodes_.pop_back();
  }
  return imported_[index(node)].id;
}

ExprId ExpressionPool::import_one(const Node& node) {
  if (node.op == Op::constant) return constant(node.value, node.width);
  if (node.op == Op::variable) return variable(inputs_[index(node.operands[0])].variable);
  const auto operand = [&](unsigned i) {
    return i < arity(node.op) ? imported_[index(node.operands[i])].id : ExprId::none;
  };
  return make(shape_of(node.op, node.width, node.low), operand(0), operand(1), operand(2));
}

ExprId ExpressionPool::condition_of(const Event& decision) {
  const ExprId subject = import(decision.expression);
  if (decision.kind == EventKind::branch) return decision.before != 0 ? subject : negate(subject);
  if (decision.kind == EventKind::concretise)
    return equals(subject, nodes_[index(decision.expression)].value);
  HEDDLE_CHECK(decision.kind == EventKind::assume);
  return subject;
}

ExprId ExpressionPool::verbatim(const Expr& expr) {
  HEDDLE_CHECK(expressions_.size() < UINT32_MAX);
  expressions_.push_back(expr);
  notes_.emplace_back();
  return static_cast<ExprId>(expressions_.size() - 1);
}

ExprId ExpressionPool::constant(Bits value, unsigned width) {
  value &= mask_of(width);
  const Key<5> key = leaf_key(Op::constant, width, value);
  if (const ExprId known = leaves_.find(key); known != ExprId::none) return known;
  const ExprId id = verbatim({shape_of(Op::constant, width), {static_cast<ExprId>(constants_.size())}});
  constants_.push_back(value);
  leaves_.set(key, id);
  return id;
}

ExprId ExpressionPool::variable(Variable variable) {
  const Key<5> key = leaf_key(Op::variable, variable.width, variable.key());
  if (const ExprId known = leaves_.find(key); known != ExprId::none) return known;
  const ExprId id =
      verbatim({shape_of(Op::variable, variable.width), {static_cast<ExprId>(variables_.size())}});
  variables_.push_back(variable);
  leaves_.set(key, id);
  return id;
}

ExprId ExpressionPool::make(Shape shape, ExprId a, ExprId b, ExprId c) {
  const Key<4> key = {key_word(shape), index(a), index(b), index(c)};
  if (const ExprId known = operations_.find(key); known != ExprId::none) return known;
  shape.operand_width = width(a);
  const ExprId id = simplify({shape, {a, b, c}});
  operations_.set(key, id);
  return id;
}

ExprId ExpressionPool::simplify(const Expr& expr) {
  if (rewrite_depth_ == max_rewrite_depth) return verbatim(expr);
  ++rewrite_depth_;
  const ExprId result = rules::rewrite(*this, expr).result;
  --rewrite_depth_;
  if (result == ExprId::none) return verbatim(expr);
  HEDDLE_CHECK(width(result) == expr.width());
  ++rewrites_;
  return result;
}

ExprId ExpressionPool::binary(Op op, ExprId a, ExprId b) {
  if (op == Op::concat) return make(shape_of(op, width(a) + width(b)), a, b);
  HEDDLE_CHECK(width(a) == width(b));
  return make(shape_of(op, is_comparison(op) ? 1 : width(a)), a, b);
}

ExprId ExpressionPool::cast(Op op, ExprId a, unsigned width) { return make(shape_of(op, width), a); }

ExprId ExpressionPool::extract(ExprId a, unsigned low, unsigned width) {
  HEDDLE_CHECK(width > 0 && low + width <= this->width(a));
  return make(shape_of(Op::extract, width, low), a);
}

ExprId ExpressionPool::ite(ExprId condition, ExprId then, ExprId otherwise) {
  HEDDLE_CHECK(width(condition) == 1 && width(then) == width(otherwise));
  return make(shape_of(Op::ite, width(then)), condition, then, otherwise);
}

ExprId ExpressionPool::negate(ExprId condition) {
  if (const ExprId known = notes_[index(condition)].negation; known != ExprId::none) return known;
  const ExprId negation = binary(Op::bit_xor, condition, ExprId::always);
  notes_[index(condition)].negation = negation;
  return negation;
}

void ExpressionPool::list_below(std::span<const ExprId> roots, std::vector<ExprId>& order) {
  ++visit_;
  if (visit_ == 0) {
    for (Notes& notes : notes_) notes.visited = 0;
    visit_ = 1;
  }
  const auto is_listed = [this](ExprId id) { return notes_[index(id)].visited == visit_; };
  order.clear();
  pending_.assign(roots.rbegin(), roots.rend());
  while (!pending_.empty()) {
    const ExprId id = pending_.back();
    const std::size_t waiting = pending_.size();
    for (const ExprId operand : (*this)[id].children()) {
      if (!is_listed(operand)) pending_.push_back(operand);
    }
    if (pending_.size() > waiting) continue;
    pending_.pop_back();
    if (is_listed(id)) continue;
    notes_[index(id)].visited = visit_;
    notes_[index(id)].position = order.size();
    order.push_back(id);
  }
}

void ExpressionPool::list_supports(ExprId root) {
  const auto is_listed = [this](ExprId id) { return notes_[index(id)].first_variable != 0; };
  pending_.assign(1, root);
  while (!pending_.empty()) {
    const ExprId id = pending_.back();
    const std::size_t waiting = pending_.size();
    for (const ExprId operand : (*this)[id].children()) {
      if (!is_listed(operand)) pending_.push_back(operand);
    }
    if (pending_.size() > waiting) continue;
    pending_.pop_back();
    if (!is_listed(id)) list_support(id);
  }
}

void ExpressionPool::list_support(ExprId id) {
  const Expr& expr = (*this)[id];
  Notes& notes = notes_[index(id)];
  merged_.clear();
  if (expr.op() == Op::variable) merged_.push_back(variable_id(id));
  const Notes* widest = nullptr;
  for (const ExprId operand : expr.children()) {
    const Support support = support_of(operand);
    merged_.insert(merged_.end(), support.variables.begin(), support.variables.end());
    if (support.is_partial) notes.has_more_variables = true;
    if (widest == nullptr || support.variables.size() > widest->variable_count)
      widest = &notes_[index(operand)];
  }
  std::ranges::sort(merged_);
  merged_.erase(std::ranges::unique(merged_).begin(), merged_.end());
  if (merged_.size() > max_listed_variables) notes.has_more_variables = true;

  // Most operations add no variable, and share the list of an operand.
  if (widest != nullptr && (notes.has_more_variables || merged_.size() == widest->variable_count)) {
    notes.first_variable = widest->first_variable;
    notes.variable_count = notes.has_more_variables ? 1 : widest->variable_count;
    return;
  }
  notes.first_variable = variable_lists_.size();
  notes.variable_count = merged_.size();
  variable_lists_.insert(variable_lists_.end(), merged_.begin(), merged_.end());
  HEDDLE_CHECK(variable_lists_.size() < UINT32_MAX);
}

Bits ExpressionPool::evaluate(ExprId id, const Model& model) {
  list_below({&id, 1}, order_);
  values_.clear();
  for (const ExprId below : order_) {
    const Expr& expr = (*this)[below];
    const auto operand = [&](unsigned i) {
      return i < arity(expr.op()) ? values_[position(expr.operands[i])] : 0;
    };
    switch (expr.op()) {
      case Op::constant: values_.push_back(value(below)); break;
      case Op::variable: values_.push_back(model[(*this)[variable_id(below)]]); break;
      default: values_.push_back(heddle::evaluate(expr.shape, operand(0), operand(1), operand(2)));
    }
  }
  return values_.back();
}

std::size_t ExpressionPool::bytes_used() const {
  return bytes_of(expressions_) + bytes_of(notes_) + bytes_of(constants_) + bytes_of(variables_) +
         bytes_of(variable_lists_) + bytes_of(imported_) + operations_.bytes_used() + leaves_.bytes_used();
}

}  // namespace heddle::solver
