// Rules for `ite` and truth values. They turn flags and three-way comparisons back into conditions.
#include <optional>

#include "solver/rules/rule.hpp"

namespace heddle::solver::rules {
namespace {

using enum Op;

/// true ? x : y => x
Term known_condition(const Term& term) {
  if (!term[0].is_constant()) return {};
  return term[0].equals(1) ? term[1] : term[2];
}

/// p ? x : x => x
Term same_arms(const Term& term) { return term[1] == term[2] ? term[1] : Term{}; }

/// !p ? x : y => p ? y : x
Term negated_condition(const Term& term) {
  return term[0].is_negation() ? choose(term[0][0], term[2], term[1]) : Term{};
}

/// p ? (p ? x : y) : z => p ? x : z
Term repeated_condition(const Term& term) {
  if (term[1].is(ite) && term[1][0] == term[0]) return choose(term[0], term[1][1], term[2]);
  if (term[2].is(ite) && term[2][0] == term[0]) return choose(term[0], term[1], term[2][2]);
  return {};
}

/// p ? q : false => p & q
Term choice_of_truth_values(const Term& term) {
  if (term.width() != 1) return {};
  if (term[1].equals(1)) return make(bit_or, term[0], term[2]);
  if (term[1].equals(0)) return make(bit_and, !term[0], term[2]);
  if (term[2].equals(1)) return make(bit_or, !term[0], term[1]);
  return term[2].equals(0) ? make(bit_and, term[0], term[1]) : Term{};
}

/// p ? 1 : 0 => zext(p)
Term choice_of_flag(const Term& term) {
  if (term[1].equals(1) && term[2].equals(0)) return term[0].extended(zext, term.width());
  return term[1].equals(0) && term[2].equals(1) ? (!term[0]).extended(zext, term.width()) : Term{};
}

/// p & !p => false
Term opposite_operands(const Term& term) {
  if (term.width() != 1 || term[1].is_constant()) return {};
  const Term negation = !term[0];
  return negation == term[1] ? term.truth(term.is(bit_or)) : Term{};
}

/// An `ite`, or an extended truth value seen as one.
struct Choice {
  Term condition;
  Term then;
  Term otherwise;

  [[nodiscard]] unsigned constant_arms() const { return then.is_constant() + otherwise.is_constant(); }
};

std::optional<Choice> as_choice(const Term& term) {
  if (term.is(ite)) return Choice{term[0], term[1], term[2]};
  if (!term.is_extension() || term[0].width() != 1) return std::nullopt;
  return Choice{term[0], term.constant(term.is(zext) ? 1 : ~Bits{0}), term.constant(0)};
}

/// (p ? 3 : x) == 3 => p ? true : x == 3, (p ? 3 : 4) + 1 => p ? 4 : 5
Term apply_to_arms(const Term& term) {
  for (unsigned side = 0; side < 2; ++side) {
    const Term other = term[1 - side];
    if (!other.is_constant()) continue;
    const std::optional<Choice> choice = as_choice(term[side]);
    const unsigned constant_arms_needed = is_comparison(term.op()) ? 1 : 2;
    if (!choice || choice->constant_arms() < constant_arms_needed) continue;
    const auto apply = [&](const Term& arm) {
      return side == 0 ? term.with(arm, other) : term.with(other, arm);
    };
    return choose(choice->condition, apply(choice->then), apply(choice->otherwise));
  }
  return {};
}

/// (long)(p ? 3 : 4) => p ? 3L : 4L
Term extend_arms(const Term& term) {
  const Term choice = term[0];
  if (!choice.is(ite) || !choice[1].is_constant() || !choice[2].is_constant()) return {};
  return choose(choice[0], term.with(choice[1]), term.with(choice[2]));
}

/// (x > y) - (x < y) < 0 => x > y ? 1 - (x < y) < 0 : 0 - (x < y) < 0
Term compare_difference_of_flags(const Term& term) {
  for (unsigned side = 0; side < 2; ++side) {
    const Term difference = term[side];
    const Term other = term[1 - side];
    if (!other.is_constant() || !difference.is(sub, add)) continue;
    const std::optional<Choice> first = as_choice(difference[0]);
    const std::optional<Choice> second = as_choice(difference[1]);
    if (!first || !second || first->constant_arms() < 2 || second->constant_arms() < 2) continue;
    const auto apply = [&](const Term& arm) {
      const Term rest = difference.with(arm, difference[1]);
      return side == 0 ? term.with(rest, other) : term.with(other, rest);
    };
    return choose(first->condition, apply(first->then), apply(first->otherwise));
  }
  return {};
}

}  // namespace

std::vector<Rule> choice_rules() {
  return {
      {"known_condition", {ite}, known_condition},
      {"same_arms", {ite}, same_arms},
      {"negated_condition", {ite}, negated_condition},
      {"repeated_condition", {ite}, repeated_condition},
      {"choice_of_truth_values", {ite}, choice_of_truth_values},
      {"choice_of_flag", {ite}, choice_of_flag},
      {"opposite_operands", {bit_and, bit_or}, opposite_operands},
      {"apply_to_arms", {add, sub, mul, bit_and, bit_or, bit_xor, shl, eq, ne, ult, slt}, apply_to_arms},
      {"extend_arms", {zext, sext}, extend_arms},
      {"compare_difference_of_flags", {eq, ne, ult, slt}, compare_difference_of_flags},
  };
}

}  // namespace heddle::solver::rules
