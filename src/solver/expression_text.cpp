#include "solver/expression_pool.hpp"
#include "trace/dump.hpp"

namespace heddle::solver {
namespace {

constexpr unsigned max_printed_depth = 8;

std::string text_of(const ExpressionPool& pool, ExprId id, unsigned depth) {
  const Expr& expr = pool[id];
  if (expr.op() == Op::constant) return decimal(pool.value(id));
  if (expr.op() == Op::variable) return name_of(pool[pool.variable_id(id)]);
  if (depth == max_printed_depth) return "...";
  std::string text = "(" + operator_text(expr.op(), expr.width(), expr.shape.low);
  for (const ExprId operand : expr.children()) text += " " + text_of(pool, operand, depth + 1);
  return text + ")";
}

}  // namespace

std::string ExpressionPool::to_string(ExprId id) const { return text_of(*this, id, 0); }

}  // namespace heddle::solver
