#include "solver/rules/rule.hpp"

#include <algorithm>
#include <array>

namespace heddle::solver::rules {
namespace {

Term fold_constants(const Term& term) {
  Bits values[3] = {};
  for (unsigned i = 0; i < arity(term.op()); ++i) {
    if (!term[i].is_constant()) return {};
    values[i] = term[i].value();
  }
  return term.constant(evaluate(term.shape(), values[0], values[1], values[2]));
}

/// 1 + x => x + 1, y + x => x + y
Term order_operands(const Term& term) {
  const auto rank = [](const Term& operand) { return std::pair(operand.is_constant(), operand.id()); };
  return rank(term[1]) < rank(term[0]) ? term.with(term[1], term[0]) : Term{};
}

std::vector<Rule> gather_rules() {
  using enum Op;
  std::vector<Rule> rules = {
      {"fold_constants", {}, fold_constants},
      {"order_operands", {add, mul, bit_and, bit_or, bit_xor, eq, ne, feq, funordered}, order_operands},
  };
  for (const auto group : {arithmetic_rules, bit_rules, comparison_rules, choice_rules}) {
    std::ranges::move(group(), std::back_inserter(rules));
  }
  return rules;
}

std::array<std::vector<const Rule*>, op_count> index_rules() {
  std::array<std::vector<const Rule*>, op_count> by_op;
  for (const Rule& rule : all_rules()) {
    for (unsigned op = 0; op < op_count; ++op) {
      if (rule.ops.empty() || std::ranges::count(rule.ops, static_cast<Op>(op)) > 0)
        by_op[op].push_back(&rule);
    }
  }
  return by_op;
}

}  // namespace

std::span<const Rule> all_rules() {
  static const std::vector<Rule> rules = gather_rules();
  return rules;
}

Rewrite rewrite(ExpressionPool& pool, const Expr& expr) {
  static const auto by_op = index_rules();
  const Term term(pool, expr);
  for (const Rule* rule : by_op[index(expr.op())]) {
    if (const Term result = rule->apply(term)) return {rule, result.id()};
  }
  return {};
}

}  // namespace heddle::solver::rules
