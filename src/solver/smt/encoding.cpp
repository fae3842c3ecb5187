#include "solver/smt/encoding.hpp"

#include "solver/bits.hpp"

namespace heddle::solver::smt {
namespace {

using z3::expr;

unsigned width_of(const expr& bits) { return bits.get_sort().bv_size(); }
expr constant_like(const expr& bits, Bits value) {
  return encode_constant(bits.ctx(), value, width_of(bits));
}
expr as_bit(const expr& truth) { return z3::ite(truth, truth.ctx().bv_val(1, 1), truth.ctx().bv_val(0, 1)); }

expr resized(const expr& bits, unsigned width) {
  return width <= width_of(bits) ? bits.extract(width - 1, 0) : z3::zext(bits, width - width_of(bits));
}

/// Calls a function of Z3's C interface that the C++ one lacks.
template <class Function, class... Arguments>
expr call(Function function, const expr& first, const Arguments&... rest) {
  return z3::to_expr(first.ctx(), function(first.ctx(), first, rest...));
}

// Z3's floats have one NaN, and ours have payloads. So a float stays a bit-vector, NaNs are handled on the
// bits, and Z3's theory is asked only for results that are numbers.

unsigned exponent_bits(unsigned width) { return width - 1 - ieee::fraction_bits(width); }

z3::sort float_sort(z3::context& context, unsigned width) {
  // Z3 counts the hidden bit as part of the significand.
  return context.fpa_sort(exponent_bits(width), ieee::fraction_bits(width) + 1);
}

expr as_float(const expr& bits) {
  return call(Z3_mk_fpa_to_fp_bv, bits, float_sort(bits.ctx(), width_of(bits)));
}

expr as_bits(const expr& number) { return call(Z3_mk_fpa_to_ieee_bv, number); }
expr sign_of(const expr& bits) { return bits.extract(width_of(bits) - 1, width_of(bits) - 1); }
expr magnitude_of(const expr& bits) { return bits & constant_like(bits, mask_of(width_of(bits) - 1)); }

expr is_nan(const expr& bits) {
  return z3::ugt(magnitude_of(bits), constant_like(bits, ieee::infinity(width_of(bits))));
}

expr quieted(const expr& bits) { return bits | constant_like(bits, ieee::quiet_bit(width_of(bits))); }

expr rounding_mode(z3::context& context, Rounding rounding = Rounding::nearest_even) {
  switch (rounding) {
    case Rounding::nearest_even: return z3::to_expr(context, Z3_mk_fpa_rne(context));
    case Rounding::nearest_away: return z3::to_expr(context, Z3_mk_fpa_rna(context));
    case Rounding::up: return z3::to_expr(context, Z3_mk_fpa_rtp(context));
    case Rounding::down: return z3::to_expr(context, Z3_mk_fpa_rtn(context));
    default: return z3::to_expr(context, Z3_mk_fpa_rtz(context));
  }
}

expr float_result(Shape shape, const expr& a, const expr& b) {
  const expr nearest = rounding_mode(a.ctx());
  switch (shape.op) {
    case Op::fadd: return call(Z3_mk_fpa_add, nearest, as_float(a), as_float(b));
    case Op::fsub: return call(Z3_mk_fpa_sub, nearest, as_float(a), as_float(b));
    case Op::fmul: return call(Z3_mk_fpa_mul, nearest, as_float(a), as_float(b));
    case Op::fdiv: return call(Z3_mk_fpa_div, nearest, as_float(a), as_float(b));
    case Op::fsqrt: return call(Z3_mk_fpa_sqrt, nearest, as_float(a));
    default:
      return call(Z3_mk_fpa_round_to_integral, rounding_mode(a.ctx(), static_cast<Rounding>(shape.low)),
                  as_float(a));
  }
}

expr float_arithmetic(Shape shape, const expr& a, const expr& b) {
  const expr number = float_result(shape, a, b);
  expr result = z3::ite(call(Z3_mk_fpa_is_nan, number), constant_like(a, ieee::default_nan(shape.width)),
                        as_bits(number));
  if (arity(shape.op) == 2) result = z3::ite(is_nan(b), quieted(b), result);
  return z3::ite(is_nan(a), quieted(a), result);
}

expr float_comparison(Op op, const expr& a, const expr& b) {
  switch (op) {
    case Op::feq: return call(Z3_mk_fpa_eq, as_float(a), as_float(b));
    case Op::flt: return call(Z3_mk_fpa_lt, as_float(a), as_float(b));
    case Op::fle: return call(Z3_mk_fpa_leq, as_float(a), as_float(b));
    default: return is_nan(a) || is_nan(b);
  }
}

/// A NaN keeps its sign and the top of its payload.
expr convert_float(const expr& a, unsigned width) {
  z3::context& context = a.ctx();
  constexpr unsigned narrow = ieee::fraction_bits(32);
  constexpr unsigned wide = ieee::fraction_bits(64);
  const expr payload = width == 32 ? a.extract(wide - 1, wide - narrow)
                                   : z3::concat(a.extract(narrow - 1, 0), context.bv_val(0, wide - narrow));
  const expr exponent = encode_constant(context, ~Bits{0}, exponent_bits(width));
  const expr number =
      call(Z3_mk_fpa_to_fp_float, rounding_mode(context), as_float(a), float_sort(context, width));
  return z3::ite(is_nan(a), quieted(z3::concat(sign_of(a), z3::concat(exponent, payload))), as_bits(number));
}

expr from_integer(const expr& a, unsigned width, bool is_signed) {
  z3::context& context = a.ctx();
  const expr negative = is_signed ? is_set(sign_of(a)) : context.bool_val(false);
  const expr magnitude = resized(z3::ite(negative, -a, a), std::max(width_of(a), width));
  const expr bits =
      as_bits(call(Z3_mk_fpa_to_fp_unsigned, rounding_mode(context), magnitude, float_sort(context, width)));
  return z3::concat(as_bit(negative), bits.extract(width - 2, 0));
}

/// Shifts the significand into place, since Z3's own conversions leave the values out of range open.
expr to_integer(const expr& a, unsigned width, bool is_signed) {
  z3::context& context = a.ctx();
  const unsigned fraction = ieee::fraction_bits(width_of(a));
  const Bits bias = mask_of(exponent_bits(width_of(a)) - 1);
  const unsigned wide = width + fraction + 1;
  const auto number = [&](Bits value) { return encode_constant(context, value, wide); };

  const expr exponent = resized(a.extract(width_of(a) - 2, fraction), wide);
  const expr significand = resized(z3::concat(context.bv_val(1, 1), a.extract(fraction - 1, 0)), wide);
  const expr magnitude =
      z3::shl(significand, exponent - number(bias)).extract(width + fraction - 1, fraction);
  const unsigned value_bits = is_signed ? width - 1 : width;
  const expr is_large = z3::uge(exponent, number(bias + value_bits));
  const expr zero = constant_like(magnitude, 0);

  const expr positive = z3::ite(is_large, constant_like(zero, mask_of(value_bits)), magnitude);
  const expr negative = is_signed ? z3::ite(is_large, constant_like(zero, top_bit(width)), -magnitude) : zero;
  return z3::ite(is_nan(a) || z3::ult(exponent, number(bias)), zero,
                 z3::ite(is_set(sign_of(a)), negative, positive));
}

}  // namespace

expr encode_constant(z3::context& context, Bits value, unsigned width) {
  if (width <= word_width) return context.bv_val(static_cast<std::uint64_t>(value & mask_of(width)), width);
  return z3::concat(encode_constant(context, value >> word_width, width - word_width),
                    encode_constant(context, value, word_width));
}

Bits decode_constant(const expr& numeral) {
  Bits value = 0;
  for (const char* digit = Z3_get_numeral_string(numeral.ctx(), numeral); *digit != '\0'; ++digit) {
    value = value * 10 + (*digit - '0');
  }
  return value;
}

expr is_set(const expr& bit) { return bit == bit.ctx().bv_val(1, 1); }

expr encode(Shape shape, const expr& a, const expr& b, const expr& c) {
  switch (shape.op) {
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::udiv: return z3::udiv(a, b);
    case Op::sdiv: return a / b;
    case Op::urem: return z3::urem(a, b);
    case Op::srem: return z3::srem(a, b);
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::shl: return z3::shl(a, b);
    case Op::lshr: return z3::lshr(a, b);
    case Op::ashr: return z3::ashr(a, b);
    case Op::eq: return as_bit(a == b);
    case Op::ne: return as_bit(!(a == b));
    case Op::ult: return as_bit(z3::ult(a, b));
    case Op::ule: return as_bit(z3::ule(a, b));
    case Op::slt: return as_bit(a < b);
    case Op::sle: return as_bit(a <= b);
    case Op::zext: return z3::zext(a, shape.width - shape.operand_width);
    case Op::sext: return z3::sext(a, shape.width - shape.operand_width);
    case Op::extract: return a.extract(shape.low + shape.width - 1, shape.low);
    case Op::concat: return z3::concat(a, b);
    case Op::ite: return z3::ite(is_set(a), b, c);
    case Op::feq:
    case Op::flt:
    case Op::fle:
    case Op::funordered: return as_bit(float_comparison(shape.op, a, b));
    case Op::fconvert: return convert_float(a, shape.width);
    case Op::from_signed:
    case Op::from_unsigned: return from_integer(a, shape.width, shape.op == Op::from_signed);
    case Op::to_signed:
    case Op::to_unsigned: return to_integer(a, shape.width, shape.op == Op::to_signed);
    default: return float_arithmetic(shape, a, b);
  }
}

}  // namespace heddle::solver::smt
