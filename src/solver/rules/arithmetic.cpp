// Rules for arithmetic and bitwise operations.
#include "solver/bits.hpp"
#include "solver/rules/rule.hpp"

namespace heddle::solver::rules {
namespace {

using enum Op;

constexpr Bits all_ones = ~Bits{0};

/// x + 0, x * 1, x & -1 => x
Term neutral_operand(const Term& term) {
  Bits neutral = 0;
  if (term.is(bit_and)) neutral = all_ones;
  if (term.is(mul, udiv, sdiv)) neutral = 1;
  return term[1].equals(neutral) ? term[0] : Term{};
}

/// x * 0 => 0, x | -1 => -1
Term absorbing_operand(const Term& term) {
  return term[1].equals(term.is(bit_or) ? all_ones : 0) ? term[1] : Term{};
}

/// x - x => 0, x & x => x
Term same_operands(const Term& term) {
  if (term[0] != term[1]) return {};
  return term.is(bit_and, bit_or) ? term[0] : term.constant(0);
}

/// x - 3 => x + -3
Term subtract_constant(const Term& term) {
  return term[1].is_constant() ? make(add, term[0], term.constant(-term[1].value())) : Term{};
}

/// (x + 1) + 2 => x + 3
Term merge_constants(const Term& term) {
  if (!term[1].is_constant() || !term[0].is_with_constant(term.op())) return {};
  return term.with(term[0][0], term.with(term[0][1], term[1]));
}

/// (x + 1) + y => (x + y) + 1, x - (y + 1) => (x - y) - 1
Term hoist_offset(const Term& term) {
  if (term[0].is_with_constant(add)) return make(add, term.with(term[0][0], term[1]), term[0][1]);
  if (term[1].is_with_constant(add)) return term.with(term.with(term[0], term[1][0]), term[1][1]);
  return {};
}

/// (x + y) - y => x, (x - y) + y => x, (x ^ y) ^ y => x
Term cancel_operand(const Term& term) {
  Op inverse = bit_xor;
  if (term.is(add)) inverse = sub;
  if (term.is(sub)) inverse = add;
  const unsigned sides_to_try = term.is(sub) ? 1 : 2;
  for (unsigned side = 0; side < sides_to_try; ++side) {
    const Term inner = term[side];
    if (!inner.is(inverse)) continue;
    if (inner[1] == term[1 - side]) return inner[0];
    if (inner[0] == term[1 - side] && inverse != sub) return inner[1];
  }
  return {};
}

/// x * 8 => x << 3, x / 8 => x >> 3, x % 8 => x & 7
Term power_of_two(const Term& term) {
  if (!term[1].is_constant() || !is_power_of_two(term[1].value())) return {};
  if (term.is(urem)) return make(bit_and, term[0], term.constant(term[1].value() - 1));
  return make(term.is(mul) ? shl : lshr, term[0], term.constant(trailing_zeros(term[1].value())));
}

/// x << 40 => 0
Term shift_out(const Term& term) {
  if (!term[1].is_constant() || term[1].value() < term.width()) return {};
  return term.is(ashr) ? term.with(term[0], term.constant(term.width() - 1)) : term.constant(0);
}

/// x >> 8 => zext(x[8..32])
Term shift_to_extract(const Term& term) {
  if (!term[1].is_constant()) return {};
  const auto distance = static_cast<unsigned>(term[1].value());
  return term[0].bits(distance, term.width() - distance).extended(term.is(ashr) ? sext : zext, term.width());
}

/// x & 255 => zext(x[0..8])
Term mask_to_extract(const Term& term) {
  if (!term[1].is_constant() || !is_power_of_two(term[1].value() + 1)) return {};
  return term[0].bits(0, trailing_zeros(term[1].value() + 1)).extended(zext, term.width());
}

/// zext(x) & zext(y) => zext(x & y). Z3 also divides much faster at the narrow width.
Term narrow_operation(const Term& term) {
  if (!term[0].is(zext)) return {};
  const Term narrow = term[0][0];
  const Term other = term[1];
  if (other.is_constant()) {
    const bool fits = other.value() != 0 && other.value() <= mask_of(narrow.width());
    if (!fits && !term.is(bit_and)) return {};
  } else if (is_division(term.op()) || !other.is(zext) || other[0].width() != narrow.width()) {
    // A divisor could be 0, and the result of that depends on the width.
    return {};
  }
  Op op = term.op();
  if (term.is(sdiv)) op = udiv;
  if (term.is(srem)) op = urem;
  return make(op, narrow, other.bits(0, narrow.width())).extended(zext, term.width());
}

/// x << 8 | zext(byte) => concat(x[0..24], byte)
Term join_fields(const Term& term) {
  for (unsigned side = 0; side < 2; ++side) {
    const Term high = term[side];
    const Term low = term[1 - side];
    if (!high.is_with_constant(shl) || !low.is(zext)) continue;
    if (high[1].value() < low[0].width() || high[1].value() >= term.width()) continue;
    const auto distance = static_cast<unsigned>(high[1].value());
    return make(concat, high[0].bits(0, term.width() - distance), low[0].extended(zext, distance));
  }
  return {};
}

}  // namespace

std::vector<Rule> arithmetic_rules() {
  return {
      {"neutral_operand",
       {add, sub, mul, udiv, sdiv, bit_and, bit_or, bit_xor, shl, lshr, ashr},
       neutral_operand},
      {"absorbing_operand", {mul, bit_and, bit_or}, absorbing_operand},
      {"same_operands", {sub, bit_and, bit_or, bit_xor}, same_operands},
      {"subtract_constant", {sub}, subtract_constant},
      {"merge_constants", {add, mul, bit_and, bit_or, bit_xor}, merge_constants},
      {"cancel_operand", {add, sub, bit_xor}, cancel_operand},
      {"hoist_offset", {add, sub}, hoist_offset},
      {"power_of_two", {mul, udiv, urem}, power_of_two},
      {"shift_out", {shl, lshr, ashr}, shift_out},
      {"shift_to_extract", {lshr, ashr}, shift_to_extract},
      {"mask_to_extract", {bit_and}, mask_to_extract},
      {"narrow_operation", {bit_and, bit_or, bit_xor, udiv, sdiv, urem, srem}, narrow_operation},
      {"join_fields", {bit_or, bit_xor, add}, join_fields},
  };
}

}  // namespace heddle::solver::rules
