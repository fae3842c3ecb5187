// What each operation means. The runtime and the solver share this one definition.
#pragma once

#include <bit>
#include <cstdint>

#include "trace/expression.hpp"

namespace heddle::inline trace {

/// An operation without its operands' values.
struct Shape {
  Op op = Op::constant;
  std::uint8_t width = 0;
  /// The width of the first operand.
  std::uint8_t operand_width = 0;
  std::uint8_t low = 0;
};

namespace ieee {

constexpr unsigned fraction_bits(unsigned width) { return width == 32 ? 23 : 52; }
constexpr Bits sign_bit(unsigned width) { return Bits{1} << (width - 1); }
constexpr Bits quiet_bit(unsigned width) { return Bits{1} << (fraction_bits(width) - 1); }
constexpr Bits infinity(unsigned width) { return mask_of(width - 1) & ~mask_of(fraction_bits(width)); }
constexpr Bits default_nan(unsigned width) { return sign_bit(width) | infinity(width) | quiet_bit(width); }
constexpr bool is_nan(Bits bits, unsigned width) { return (bits & ~sign_bit(width)) > infinity(width); }

inline double decode(Bits bits, unsigned width) {
  return width == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                     : std::bit_cast<double>(static_cast<std::uint64_t>(bits));
}

template <class Number>
Bits encode(Number number, unsigned width) {
  return width == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                     : std::bit_cast<std::uint64_t>(static_cast<double>(number));
}

inline double round(double x, Rounding rounding) {
  switch (rounding) {
    case Rounding::nearest_even: return __builtin_nearbyint(x);
    case Rounding::nearest_away: return __builtin_round(x);
    case Rounding::up: return __builtin_ceil(x);
    case Rounding::down: return __builtin_floor(x);
    default: return __builtin_trunc(x);
  }
}

// A double has over twice a float's precision, so rounding through it changes none of these results.
inline Bits arithmetic(Shape shape, Bits a, Bits b) {
  const unsigned width = shape.width;
  if (is_nan(a, width)) return a | quiet_bit(width);
  if (arity(shape.op) == 2 && is_nan(b, width)) return b | quiet_bit(width);
  const double x = decode(a, width);
  const double y = decode(b, width);
  double result = 0;
  switch (shape.op) {
    case Op::fadd: result = x + y; break;
    case Op::fsub: result = x - y; break;
    case Op::fmul: result = x * y; break;
    case Op::fdiv: result = x / y; break;
    case Op::fsqrt: result = x < 0 ? __builtin_nan("") : __builtin_sqrt(x); break;
    default: result = round(x, static_cast<Rounding>(shape.low));
  }
  return __builtin_isnan(result) ? default_nan(width) : encode(result, width);
}

inline Bits to_integer(double x, unsigned width, bool is_signed) {
  if (__builtin_isnan(x)) return 0;
  const unsigned magnitude = is_signed ? width - 1 : width;
  const double limit = std::bit_cast<double>(std::uint64_t{1023 + magnitude} << 52);
  if (x >= limit) return mask_of(magnitude);
  if (!is_signed) return x <= 0 ? 0 : static_cast<Bits>(x);
  return x <= -limit ? sign_bit(width) : static_cast<Bits>(static_cast<__int128>(x));
}

inline Bits evaluate(Shape shape, Bits a, Bits b) {
  const unsigned from = shape.operand_width;
  switch (shape.op) {
    case Op::feq: return decode(a, from) == decode(b, from);
    case Op::flt: return decode(a, from) < decode(b, from);
    case Op::fle: return decode(a, from) <= decode(b, from);
    case Op::funordered: return is_nan(a, from) || is_nan(b, from);
    case Op::fconvert: return encode(decode(a, from), shape.width);
    case Op::from_signed: return encode(to_signed(a, from), shape.width);
    case Op::from_unsigned: return encode(a, shape.width);
    case Op::to_signed: return to_integer(decode(a, from), shape.width, true);
    case Op::to_unsigned: return to_integer(decode(a, from), shape.width, false);
    default: return arithmetic(shape, a, b);
  }
}

}  // namespace ieee

/// The value of any operation that has operands.
inline Bits evaluate(Shape shape, Bits a, Bits b = 0, Bits c = 0) {
  const unsigned from = shape.operand_width;
  const auto negative = [from](Bits x) { return to_signed(x, from) < 0; };
  const auto magnitude = [&](Bits x) { return negative(x) ? -x & mask_of(from) : x; };
  const auto quotient = [](Bits x, Bits y) { return y == 0 ? ~Bits{0} : x / y; };
  const auto remainder = [](Bits x, Bits y) { return y == 0 ? x : x % y; };
  const auto negated_if = [](bool negate, Bits x) { return negate ? -x : x; };
  const auto unmasked = [&]() -> Bits {
    switch (shape.op) {
      case Op::add: return a + b;
      case Op::sub: return a - b;
      case Op::mul: return a * b;
      case Op::udiv: return quotient(a, b);
      case Op::sdiv: return negated_if(negative(a) != negative(b), quotient(magnitude(a), magnitude(b)));
      case Op::urem: return remainder(a, b);
      case Op::srem: return negated_if(negative(a), remainder(magnitude(a), magnitude(b)));
      case Op::bit_and: return a & b;
      case Op::bit_or: return a | b;
      case Op::bit_xor: return a ^ b;
      case Op::shl: return b >= from ? 0 : a << b;
      case Op::lshr: return b >= from ? 0 : a >> b;
      case Op::ashr: return to_signed(a, from) >> (b >= from ? from - 1 : b);
      case Op::eq: return a == b;
      case Op::ne: return a != b;
      case Op::ult: return a < b;
      case Op::ule: return a <= b;
      case Op::slt: return to_signed(a, from) < to_signed(b, from);
      case Op::sle: return to_signed(a, from) <= to_signed(b, from);
      case Op::zext: return a;
      case Op::sext: return to_signed(a, from);
      case Op::extract: return a >> shape.low;
      case Op::concat: return a << (shape.width - from) | b;
      case Op::ite: return a != 0 ? b : c;
      default: return ieee::evaluate(shape, a, b);
    }
  };
  return unmasked() & mask_of(shape.width);
}

}  // namespace heddle::inline trace
