#include "solver/stages/inverter.hpp"

#include <cmath>

#include "solver/bits.hpp"

namespace heddle::solver {
namespace {

/// The odds against an unusual move.
constexpr unsigned rarely = 4;
// How many small numbers, and how many binary exponents, a guess is drawn from.
constexpr unsigned small_numbers = 16;
constexpr int exponents = 64;

}  // namespace

void Inverter::drive(Circuit& circuit, GateIndex gate, Bits target) {
  wanted_.assign(1, {gate, target});
  // Shared operands can make the paths through a circuit far outnumber its gates.
  const std::size_t max_steps = 2 * circuit.size();
  for (std::size_t steps = 0; !wanted_.empty() && steps < max_steps; ++steps) {
    auto [next, value] = wanted_.back();
    wanted_.pop_back();
    value &= mask_of(circuit[next].width());
    if (circuit.value(next) == value || circuit.is_constant(next)) continue;
    if (circuit[next].op() == Op::variable) {
      circuit.set(next, value);
    } else {
      descend(circuit, circuit[next], value);
    }
  }
}

void Inverter::descend(const Circuit& circuit, const Gate& gate, Bits target) {
  const auto [a, b, c] = gate.operands;
  const bool needs_both = gate.width() == 1 && gate.op() == (target != 0 ? Op::bit_and : Op::bit_or);
  if (gate.op() == Op::ite) {
    descend_choice(circuit, gate, target);
  } else if (gate.op() == Op::concat) {
    wanted_.insert(wanted_.end(), {{a, target >> circuit[b].width()}, {b, target}});
  } else if (needs_both) {
    wanted_.insert(wanted_.end(), {{a, target}, {b, target}});
  } else {
    descend_one_side(circuit, gate, target);
  }
}

void Inverter::descend_one_side(const Circuit& circuit, const Gate& gate, Bits target) {
  const auto [a, b, c] = gate.operands;
  const bool is_binary = arity(gate.op()) == 2;
  const bool has_choice = is_binary && !circuit.is_constant(a) && !circuit.is_constant(b);
  unsigned side = is_binary && circuit.is_constant(a) ? 1 : 0;
  if (has_choice) side = below(2);
  const auto attempt = [&] {
    return invert({gate.shape, side, target, circuit.value(gate.operands[side]),
                   circuit.value(gate.operands[1 - side])});
  };
  std::optional<Bits> value = attempt();
  if (!value && has_choice && !one_in(rarely)) {
    side = 1 - side;
    value = attempt();
  }
  const unsigned width = gate.shape.operand_width;
  if (!value) value = is_floating(gate.op()) ? any_float(width) : any_value(width);
  wanted_.emplace_back(gate.operands[side], *value);
}

void Inverter::descend_choice(const Circuit& circuit, const Gate& gate, Bits target) {
  const GateIndex condition = gate.operands[0];
  const bool holds = circuit.value(condition) != 0;
  const GateIndex taken = gate.operands[holds ? 1 : 2];
  const GateIndex other = gate.operands[holds ? 2 : 1];
  const bool other_can_fit = circuit.value(other) == target || !circuit.is_constant(other);
  if (circuit.is_constant(taken) || (other_can_fit && one_in(2))) {
    wanted_.insert(wanted_.end(), {{condition, !holds}, {other, target}});
  } else {
    wanted_.emplace_back(taken, target);
  }
}

std::optional<Bits> Inverter::invert(const Inversion& step) {
  const auto [shape, side, target, current, other] = step;
  const unsigned width = shape.operand_width;
  const auto only_if = [](bool possible, Bits value) {
    return possible ? std::optional(value) : std::nullopt;
  };
  switch (shape.op) {
    case Op::add: return target - other;
    case Op::sub: return side == 0 ? target + other : other - target;
    case Op::bit_xor: return target ^ other;
    case Op::bit_and: return only_if((target & ~other) == 0, (current & ~other) | target);
    case Op::bit_or: return only_if((other & ~target) == 0, (current & other) | (target & ~other));
    case Op::mul: return invert_product(step);
    case Op::shl:
    case Op::lshr:
    case Op::ashr:
      if (side == 1) return below(width + 1);
      if (other >= width) return std::nullopt;
      return shape.op == Op::shl ? target >> other : target << other | (current & mask_of(other));
    case Op::eq:
    case Op::ne:
      if ((target != 0) == (shape.op == Op::eq)) return other;
      return one_in(2) ? other + 1 : any_value(width);
    case Op::zext:
    case Op::sext: return target;
    case Op::extract: return (current & ~(mask_of(shape.width) << shape.low)) | target << shape.low;
    default:
      if (is_floating(shape.op)) return invert_float(step);
      return is_ordering(shape.op) ? invert_ordering(step) : invert_division(step);
  }
}

std::optional<Bits> Inverter::invert_product(const Inversion& step) {
  if (step.other == 0) return std::nullopt;
  const unsigned zeros = trailing_zeros(step.other);
  if (step.target != 0 && trailing_zeros(step.target) < zeros) return std::nullopt;
  const Bits factor = (step.target >> zeros) * inverse_of_odd(step.other >> zeros);
  return factor & mask_of(step.shape.operand_width - zeros);
}

std::optional<Bits> Inverter::invert_ordering(const Inversion& step) {
  const unsigned width = step.shape.operand_width;
  const Bits bias = bias_of(step.shape.op, width);
  const Bits limit = step.other ^ bias;
  const bool goes_below = (step.side == 0) == (step.target != 0);
  const Bits gap = is_strict_ordering(step.shape.op) == (step.target != 0) ? 1 : 0;
  const Bits room = goes_below ? limit : mask_of(width) - limit;
  if (room < gap) return std::nullopt;
  Bits distance = gap;
  if (room > gap && !one_in(2)) distance += any_value(width) % (room - gap);
  return (goes_below ? limit - distance : limit + distance) ^ bias;
}

std::optional<Bits> Inverter::invert_division(const Inversion& step) {
  const auto [shape, side, target, current, other] = step;
  const bool is_quotient = shape.op == Op::udiv || shape.op == Op::sdiv;
  if (is_quotient) return side == 0 ? target * other : evaluate(shape, other, target);
  if (side == 1) return other - target;
  // The dividend is the remainder plus a multiple of the divisor: the present one, or a small one.
  const Bits multiple = one_in(2) ? current - evaluate(shape, current, other) : other * below(small_numbers);
  const bool is_negative = shape.op == Op::srem && to_signed(target, shape.width) < 0;
  const bool has_wrong_sign = is_negative && to_signed(multiple, shape.width) > 0;
  return has_wrong_sign ? target - multiple : target + multiple;
}

std::optional<Bits> Inverter::invert_float(const Inversion& step) {
  const Shape shape = step.shape;
  const unsigned from = shape.operand_width;
  if (is_comparison(shape.op)) return invert_float_comparison(step);
  const auto convert_back = [&](Op op) {
    return evaluate({op, shape.operand_width, shape.width}, step.target);
  };
  switch (shape.op) {
    case Op::fconvert: return convert_back(Op::fconvert);
    case Op::from_signed: return nudged(convert_back(Op::to_signed));
    case Op::from_unsigned: return convert_back(Op::to_unsigned) + below(2);
    case Op::to_signed: return convert_back(Op::from_signed);
    case Op::to_unsigned: return convert_back(Op::from_unsigned);
    default: break;
  }
  const double target = ieee::decode(step.target, from);
  const double other = ieee::decode(step.other, from);
  double value = target;
  if (shape.op == Op::fadd) value = target - other;
  if (shape.op == Op::fsub) value = step.side == 0 ? target + other : other - target;
  if (shape.op == Op::fmul) value = target / other;
  if (shape.op == Op::fdiv) value = step.side == 0 ? target * other : other / target;
  if (shape.op == Op::fsqrt) value = target * target;
  if (std::isnan(value) && !std::isnan(target)) return std::nullopt;
  // Rounding can leave the answer one place off.
  const Bits bits = ieee::encode(value, from);
  return one_in(rarely) ? nudged(bits) : bits;
}

std::optional<Bits> Inverter::invert_float_comparison(const Inversion& step) {
  const unsigned width = step.shape.operand_width;
  const double other = ieee::decode(step.other, width);
  const int exponent = one_in(2) ? 0 : static_cast<int>(below(exponents)) - exponents / 2;
  const double distance = std::ldexp(1, exponent);
  const Bits candidates[] = {ieee::encode(other + distance, width),
                             ieee::encode(other - distance, width),
                             step.other,
                             step.other + 1,
                             step.other - 1,
                             any_float(width),
                             ieee::default_nan(width)};
  const unsigned first = one_in(2) ? 0 : below(std::size(candidates));
  for (unsigned i = 0; i < std::size(candidates); ++i) {
    const Bits value = candidates[(first + i) % std::size(candidates)] & mask_of(width);
    const Bits result =
        step.side == 0 ? evaluate(step.shape, value, step.other) : evaluate(step.shape, step.other, value);
    if (result == step.target) return value;
  }
  return std::nullopt;
}

/// Each magnitude is as likely as each other.
Bits Inverter::any_value(unsigned width) {
  constexpr unsigned bits_per_draw = 24;
  Bits value = 0;
  for (unsigned filled = 0; filled < width; filled += bits_per_draw)
    value = value << bits_per_draw | below(1 << bits_per_draw);
  value &= mask_of(1 + below(width));
  if (one_in(rarely)) value = ~value;
  return value & mask_of(width);
}

/// Mostly a small number times a power of two; otherwise zero, infinity or any bits.
Bits Inverter::any_float(unsigned width) {
  constexpr unsigned kinds = 8;
  constexpr int least_exponent = -16;
  if (width != 32 && width != 64) return any_value(width);
  const Bits sign = one_in(rarely) ? ieee::sign_bit(width) : 0;
  switch (below(kinds)) {
    case 0: return sign;
    case 1: return sign | ieee::infinity(width);
    case 2: return any_value(width);
    default: break;
  }
  const double significand = 1 + below(small_numbers);
  const int exponent = least_exponent + static_cast<int>(below(exponents));
  return sign | ieee::encode(std::ldexp(significand, exponent), width);
}

}  // namespace heddle::solver
