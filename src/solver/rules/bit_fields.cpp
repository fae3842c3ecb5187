// Rules for extract, concat and the extensions. Above all, a value that goes through memory byte by byte
// must come back as the expression that it was.
#include "solver/rules/rule.hpp"

namespace heddle::solver::rules {
namespace {

using enum Op;

/// x[0..32] => x
Term same_width(const Term& term) { return term.width() == term[0].width() ? term[0] : Term{}; }

/// zext(zext(x)) => zext(x), sext(zext(x)) => zext(x)
Term extend_twice(const Term& term) {
  return term[0].is(zext, term.op()) ? term[0][0].extended(term[0].op(), term.width()) : Term{};
}

/// x[8..32][4..12] => x[12..20]
Term extract_twice(const Term& term) {
  return term[0].is(extract) ? term[0][0].bits(term[0].low() + term.low(), term.width()) : Term{};
}

/// concat(x, byte)[4..12] => concat(x[0..4], byte[4..8])
Term extract_of_concat(const Term& term) {
  if (!term[0].is(concat)) return {};
  const Term high = term[0][0];
  const Term low = term[0][1];
  if (term.low() >= low.width()) return high.bits(term.low() - low.width(), term.width());
  const unsigned from_low = low.width() - term.low();
  if (term.width() <= from_low) return low.bits(term.low(), term.width());
  return make(concat, high.bits(0, term.width() - from_low), low.bits(term.low(), from_low));
}

/// zext(byte)[0..4] => byte[0..4]. The upper parts of a `sext` stay as they are, for `join_extracts` to find.
Term extract_of_extension(const Term& term) {
  if (!term[0].is_extension()) return {};
  const Term inner = term[0][0];
  if (term.low() + term.width() <= inner.width()) return inner.bits(term.low(), term.width());
  if (term[0].is(sext) && term.low() > 0) return {};
  if (term.low() >= inner.width()) return term.constant(0);
  return inner.bits(term.low(), inner.width() - term.low()).extended(term[0].op(), term.width());
}

/// (char)((int)x + 1) => x + 1
Term undo_promotion(const Term& term) {
  const Term wide = term[0];
  if (term.low() != 0 || !wide.is(add, sub, mul, bit_and, bit_or, bit_xor)) return {};
  const auto is_promoted = [&](const Term& operand) {
    return operand.is_constant() || (operand.is_extension() && operand[0].width() == term.width());
  };
  if (!is_promoted(wide[0]) || !is_promoted(wide[1])) return {};
  return make(wide.op(), term.with(wide[0]), term.with(wide[1]));
}

/// concat(0, x) => zext(x), concat(zext(x), y) => zext(concat(x, y))
Term leading_zeros(const Term& term) {
  if (term[0].equals(0)) return term[1].extended(zext, term.width());
  return term[0].is(zext) ? make(concat, term[0][0], term[1]).extended(zext, term.width()) : Term{};
}

/// concat(x[8..16], x[0..8]) => x[0..16], whatever the lower extract has been rewritten to
Term join_extracts(const Term& term) {
  if (!term[0].is(extract) || term[0].low() < term[1].width()) return {};
  const Term whole = term[0][0];
  const unsigned low = term[0].low() - term[1].width();
  return whole.bits(low, term[1].width()) == term[1] ? whole.bits(low, term.width()) : Term{};
}

/// concat(concat(a, b), c) => concat(a, concat(b, c))
Term nest_to_the_right(const Term& term) {
  return term[0].is(concat) ? make(concat, term[0][0], make(concat, term[0][1], term[1])) : Term{};
}

/// concat(a, concat(b, c)) => concat(ab, c), where a and b join into one
Term join_neighbours(const Term& term) {
  if (!term[1].is(concat)) return {};
  const Term joined = make(concat, term[0], term[1][0]);
  return joined.is(concat) ? Term{} : make(concat, joined, term[1][1]);
}

}  // namespace

std::vector<Rule> bit_rules() {
  return {
      {"same_width", {zext, sext, extract}, same_width},
      {"extend_twice", {zext, sext}, extend_twice},
      {"extract_twice", {extract}, extract_twice},
      {"extract_of_concat", {extract}, extract_of_concat},
      {"extract_of_extension", {extract}, extract_of_extension},
      {"undo_promotion", {extract}, undo_promotion},
      {"leading_zeros", {concat}, leading_zeros},
      {"join_extracts", {concat}, join_extracts},
      {"nest_to_the_right", {concat}, nest_to_the_right},
      {"join_neighbours", {concat}, join_neighbours},
  };
}

}  // namespace heddle::solver::rules
