// Small facts about bit-vectors that several parts of the solver need.
#pragma once

#include <bit>
#include <cstdint>

#include "trace/expression.hpp"

namespace heddle::solver {

inline constexpr unsigned word_width = 64;

constexpr Bits top_bit(unsigned width) { return Bits{1} << (width - 1); }
constexpr bool is_power_of_two(Bits value) { return value != 0 && (value & (value - 1)) == 0; }

constexpr unsigned trailing_zeros(Bits value) {
  const auto low = static_cast<std::uint64_t>(value);
  const auto high = static_cast<std::uint64_t>(value >> word_width);
  return low != 0 ? std::countr_zero(low) : word_width + std::countr_zero(high);
}

/// The number whose product with `odd` is 1 at every width. An odd number is its own inverse in the lowest
/// three bits, and each of Newton's steps doubles the number of correct bits.
constexpr Bits inverse_of_odd(Bits odd) {
  Bits inverse = odd;
  for (unsigned correct = 3; correct < max_width; correct *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

constexpr bool is_equality(Op op) { return op == Op::eq || op == Op::ne; }
constexpr bool is_ordering(Op op) { return op >= Op::ult && op <= Op::sle; }
constexpr bool is_signed_ordering(Op op) { return op == Op::slt || op == Op::sle; }
constexpr bool is_strict_ordering(Op op) { return op == Op::ult || op == Op::slt; }
constexpr bool is_unsigned_ordering(Op op) { return op == Op::ult || op == Op::ule; }
constexpr bool is_division(Op op) { return op >= Op::udiv && op <= Op::srem; }
constexpr bool is_floating(Op op) { return op >= Op::fadd; }

constexpr Op ordering(bool is_signed, bool is_strict) {
  if (is_signed) return is_strict ? Op::slt : Op::sle;
  return is_strict ? Op::ult : Op::ule;
}

/// What to xor with the operands of an ordering so that they compare as unsigned numbers.
constexpr Bits bias_of(Op op, unsigned width) { return is_signed_ordering(op) ? top_bit(width) : 0; }

}  // namespace heddle::solver
