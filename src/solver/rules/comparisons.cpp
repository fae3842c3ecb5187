// Rules for comparisons. They undo C's promotions and move constants to one side, so that the later stages
// see variables compared with each other or with bounds.
#include <algorithm>

#include "solver/bits.hpp"
#include "solver/rules/rule.hpp"

namespace heddle::solver::rules {
namespace {

using enum Op;

/// x <= x => true
Term compare_with_itself(const Term& term) {
  return term[0] == term[1] ? term.truth(term.is(eq, ule, sle)) : Term{};
}

/// !(x < y) => y <= x
Term negate_comparison(const Term& term) {
  if (!term.is_negation()) return {};
  const Term inner = term[0];
  if (is_equality(inner.op())) return make(inner.is(eq) ? ne : eq, inner[0], inner[1]);
  if (!is_ordering(inner.op())) return {};
  return make(ordering(is_signed_ordering(inner.op()), !is_strict_ordering(inner.op())), inner[1], inner[0]);
}

/// p != 0 => p
Term compare_truth_value(const Term& term) {
  if (term[0].width() != 1 || !term[1].is_constant()) return {};
  return term[1].equals(1) == term.is(eq) ? term[0] : !term[0];
}

/// An ordering, seen as a bound on its `subject`. The rule must check that `limit` is a constant.
struct Bound {
  explicit Bound(const Term& term)
      : is_upper(term[1].is_constant()), subject(term[is_upper ? 0 : 1]), limit(term[is_upper ? 1 : 0]) {}

  /// As the bound is loosened, the value of the subject that passes first, and the one that passes last.
  [[nodiscard]] Bits easiest(Op op) const { return bias_of(op, subject.width()) - (is_upper ? 0 : 1); }
  [[nodiscard]] Bits hardest(Op op) const { return bias_of(op, subject.width()) - (is_upper ? 1 : 0); }
  /// One step toward letting more values pass.
  [[nodiscard]] Bits looser() const { return is_upper ? 1 : ~Bits{0}; }
  [[nodiscard]] Term rebuilt(Op op, const Term& new_subject, Bits new_limit) const {
    const Term bound = new_subject.constant(new_limit);
    return is_upper ? make(op, new_subject, bound) : make(op, bound, new_subject);
  }

  bool is_upper;
  Term subject;
  Term limit;
};

/// x <= 4 => x < 5
Term make_bound_strict(const Term& term) {
  const Bound bound(term);
  if (!bound.limit.is_constant()) return {};
  if (bound.limit.equals(bound.hardest(term.op()))) return term.truth(true);
  return bound.rebuilt(term.is(sle) ? slt : ult, bound.subject, bound.limit.value() + bound.looser());
}

/// x < 0 => false, x < 1 => x == 0, 0 < x => x != 0, where x is unsigned
Term extreme_bound(const Term& term) {
  const Bound bound(term);
  const Bits easiest = bound.easiest(term.op());
  if (bound.limit.equals(easiest)) return term.truth(false);
  if (bound.limit.equals(easiest + bound.looser()))
    return make(eq, bound.subject, bound.subject.constant(easiest));
  return bound.limit.equals(bound.hardest(term.op())) ? make(ne, bound.subject, bound.limit) : Term{};
}

/// The comparison that orders narrow values as `op` orders their extensions.
Op before_extension(Op op, Op extension) {
  return extension == zext && is_ordering(op) ? ordering(false, is_strict_ordering(op)) : op;
}

/// (int)x < (int)y => x < y
Term compare_extensions(const Term& term) {
  const Op extension = term[0].op();
  if (!term[0].is_extension() || !term[1].is(extension)) return {};
  const unsigned width = std::max(term[0][0].width(), term[1][0].width());
  return make(before_extension(term.op(), extension), term[0][0].extended(extension, width),
              term[1][0].extended(extension, width));
}

/// (int)c == 65 => c == 65, (int)c < 300 => true
Term compare_extension_with_constant(const Term& term) {
  const Bound bound(term);
  if (!bound.limit.is_constant() || !bound.subject.is_extension()) return {};
  const Term narrow = bound.subject[0];
  const Bits limit = bound.limit.value();
  const bool can_reach_limit = evaluate(bound.subject.shape(), limit & mask_of(narrow.width())) == limit;
  if (can_reach_limit) {
    return bound.rebuilt(before_extension(term.op(), bound.subject.op()), narrow, limit);
  }
  // An unsigned limit that no `sext` reaches lies between the positive values and the negative ones.
  if (bound.subject.is(sext) && term.is(ult)) {
    return bound.is_upper ? make(sle, narrow.constant(0), narrow) : make(slt, narrow, narrow.constant(0));
  }
  // All values of the subject lie on one side of the limit, so 0 can stand for them.
  const Bits result = bound.is_upper ? evaluate(term.shape(), 0, limit) : evaluate(term.shape(), limit, 0);
  return term.truth(result != 0);
}

/// x + 1 == 5 => x == 4, and so for each operation that can be undone
Term isolate_operand(const Term& term) {
  const Term left = term[0];
  if (!term[1].is_constant()) return {};
  if (left.is_with_constant(add)) return term.with(left[0], make(sub, term[1], left[1]));
  if (left.is_with_constant(bit_xor)) return term.with(left[0], make(bit_xor, term[1], left[1]));
  if (left.is(sub) && left[0].is_constant()) return term.with(left[1], make(sub, left[0], term[1]));
  if (left.is_with_constant(mul) && left[1].value() % 2 == 1) {
    return term.with(left[0], left.constant(term[1].value() * inverse_of_odd(left[1].value())));
  }
  return {};
}

/// x - y == 0 => x == y
Term difference_is_zero(const Term& term) {
  return term[0].is(sub, bit_xor) && term[1].equals(0) ? term.with(term[0][0], term[0][1]) : Term{};
}

/// x + y == x + z => y == z, x + y == x => y == 0
Term cancel_summand(const Term& term) {
  for (unsigned side = 0; side < 2; ++side) {
    const Term sum = term[side];
    const Term other = term[1 - side];
    if (!sum.is(add)) continue;
    for (unsigned i = 0; i < 2; ++i) {
      if (sum[i] == other) return term.with(sum[1 - i], sum.constant(0));
      if (!other.is(add)) continue;
      for (unsigned j = 0; j < 2; ++j) {
        if (sum[i] == other[j]) return term.with(sum[1 - i], other[1 - j]);
      }
    }
  }
  return {};
}

}  // namespace

std::vector<Rule> comparison_rules() {
  return {
      {"compare_with_itself", {eq, ne, ult, ule, slt, sle}, compare_with_itself},
      {"negate_comparison", {bit_xor}, negate_comparison},
      {"compare_truth_value", {eq, ne}, compare_truth_value},
      {"make_bound_strict", {ule, sle}, make_bound_strict},
      {"extreme_bound", {ult, slt}, extreme_bound},
      {"compare_extensions", {eq, ne, ult, ule, slt, sle}, compare_extensions},
      {"compare_extension_with_constant", {eq, ne, ult, slt}, compare_extension_with_constant},
      {"isolate_operand", {eq, ne}, isolate_operand},
      {"difference_is_zero", {eq, ne}, difference_is_zero},
      {"cancel_summand", {eq, ne}, cancel_summand},
  };
}

}  // namespace heddle::solver::rules
