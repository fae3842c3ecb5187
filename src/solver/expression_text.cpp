#include <algorithm>
#include <array>
#include <string_view>

#include "solver/expression_pool.hpp"

namespace heddle::solver {
namespace {

constexpr auto op_names = std::to_array<std::string_view>(
    {"constant",   "variable", "add",  "sub",        "mul",      "udiv",        "sdiv",          "urem",
     "srem",       "and",      "or",   "xor",        "shl",      "lshr",        "ashr",          "eq",
     "ne",         "ult",      "ule",  "slt",        "sle",      "zext",        "sext",          "extract",
     "concat",     "ite",      "fadd", "fsub",       "fmul",     "fdiv",        "fsqrt",         "fround",
     "feq",        "flt",      "fle",  "funordered", "fconvert", "from_signed", "from_unsigned", "to_signed",
     "to_unsigned"});
static_assert(op_names.size() == op_count);

constexpr unsigned max_printed_depth = 8;

std::string decimal(Bits value) {
  std::string digits;
  do {
    digits.push_back(static_cast<char>('0' + value % 10));
    value /= 10;
  } while (value != 0);
  std::ranges::reverse(digits);
  return digits;
}

std::string text_of(const ExpressionPool& pool, ExprId id, unsigned depth) {
  const Expr& expr = pool[id];
  if (expr.op() == Op::constant) return decimal(pool.value(id));
  if (expr.op() == Op::variable) {
    const Variable& variable = pool[pool.variable_id(id)];
    return (variable.kind == Variable::Kind::input ? "in" : "read") + decimal(index(variable.thread)) + "." +
           decimal(variable.ordinal);
  }
  if (depth == max_printed_depth) return "...";
  std::string text = "(" + std::string(op_names[index(expr.op())]);
  if (arity(expr.op()) == 1) text += ":" + decimal(expr.width());
  if (expr.shape.low != 0) text += "@" + decimal(expr.shape.low);
  for (const ExprId operand : expr.children()) text += " " + text_of(pool, operand, depth + 1);
  return text + ")";
}

}  // namespace

std::string ExpressionPool::to_string(ExprId id) const { return text_of(*this, id, 0); }

}  // namespace heddle::solver
