#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "solver/rules/term.hpp"

namespace heddle::solver::rules {

/// Turns an operation on simplified operands into an equal expression that is simpler or more canonical.
/// The tests have Z3 confirm each rule, and fail if one never fires.
///
/// In canonical form a constant is the second operand where the order is free, a comparison with a
/// constant is strict, and `concat` nests to the right.
struct Rule {
  std::string_view name;
  /// The operations that the rule looks at; all of them if empty.
  std::vector<Op> ops;
  /// Returns `Term{}` if the rule does not apply.
  Term (*apply)(const Term& term);
};

std::vector<Rule> arithmetic_rules();
std::vector<Rule> bit_rules();
std::vector<Rule> comparison_rules();
std::vector<Rule> choice_rules();

/// In the order in which they are tried.
std::span<const Rule> all_rules();

struct Rewrite {
  const Rule* rule = nullptr;
  ExprId result = ExprId::none;
};

/// Applies the first rule that fits, if any does.
Rewrite rewrite(ExpressionPool& pool, const Expr& expr);

}  // namespace heddle::solver::rules
