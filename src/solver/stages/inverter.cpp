#include "solver/stages/inverter.hpp"

#include <cmath>

#include "solver/bits.hpp"

namespace heddle::solver {

void Inverter::drive(Circuit& circuit, GateIndex gate, Bits target) {
  wanted_.assign(1, {gate, target});
  // Shared operands can make the paths through a circuit far outnumber its gates.
  for (std::size_t steps = 0; !wanted_.empty() && steps < 2 * circuit.size(); ++steps) {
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
  if (gate.op() == Op::ite) return descend_choice(circuit, gate, target);
  if (gate.op() == Op::concat) {
    wanted_.insert(wanted_.end(), {{a, target >> circuit[b].width()}, {b, target}});
    return;
  }
  if (gate.width() == 1 && gate.op() == (target != 0 ? Op::bit_and : Op::bit_or)) {
    wanted_.insert(wanted_.end(), {{a, target}, {b, target}});
    return;
  }
  const bool has_choice = arity(gate.op()) == 2 && !circuit.is_constant(a) && !circuit.is_constant(b);
  unsigned side = has_choice ? below(2) : circuit.is_constant(a) && arity(gate.op()) == 2;
  const auto attempt = [&] {
    return invert({gate.shape, side, target, circuit.value(gate.operands[side]),
                   circuit.value(gate.operands[1 - side])});
  };
  std::optional<Bits> value = attempt();
  if (!value && has_choice && below(4) != 0) {
    side = 1 - side;
    value = attempt();
  }
  const unsigned width = gate.shape.operand_width;
  wanted_.emplace_back(gate.operands[side], value                    ? *value
                                            : is_floating(gate.op()) ? any_float(width)
                                                                     : any_value(width));
}

void Inverter::descend_choice(const Circuit& circuit, const Gate& gate, Bits target) {
  const GateIndex condition = gate.operands[0];
  const bool holds = circuit.value(condition) != 0;
  const GateIndex taken = gate.operands[holds ? 1 : 2];
  const GateIndex other = gate.operands[holds ? 2 : 1];
  const bool other_can = circuit.value(other) == target || !circuit.is_constant(other);
  if (circuit.is_constant(taken) || (other_can && below(2) == 0)) {
    wanted_.insert(wanted_.end(), {{condition, !holds}, {other, target}});
  } else {
    wanted_.emplace_back(taken, target);
  }
}

std::optional<Bits> Inverter::invert(const Step& step) {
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
    case Op::mul: {
      if (other == 0) return std::nullopt;
      const unsigned zeros = trailing_zeros(other);
      const Bits value = (target >> zeros) * inverse_of_odd(other >> zeros) & mask_of(width - zeros);
      return only_if(target == 0 || trailing_zeros(target) >= zeros, value);
    }
    case Op::shl:
    case Op::lshr:
    case Op::ashr:
      if (side == 1) return below(width + 1);
      if (other >= width) return std::nullopt;
      return shape.op == Op::shl ? target >> other : target << other | (current & mask_of(other));
    case Op::eq:
    case Op::ne:
      if ((target != 0) == (shape.op == Op::eq)) return other;
      return below(2) == 0 ? other + 1 : any_value(width);
    case Op::zext:
    case Op::sext: return target;
    case Op::extract: return (current & ~(mask_of(shape.width) << shape.low)) | target << shape.low;
    default:
      if (is_floating(shape.op)) return invert_float(step);
      return is_ordering(shape.op) ? invert_ordering(step) : invert_division(step);
  }
}

std::optional<Bits> Inverter::invert_ordering(const Step& step) {
  const unsigned width = step.shape.operand_width;
  const Bits bias = bias_of(step.shape.op, width);
  const Bits limit = step.other ^ bias;
  const bool goes_below = (step.side == 0) == (step.target != 0);
  const Bits gap = is_strict_ordering(step.shape.op) == (step.target != 0) ? 1 : 0;
  const Bits room = goes_below ? limit : mask_of(width) - limit;
  if (room < gap) return std::nullopt;
  const Bits distance = room == gap || below(2) == 0 ? gap : gap + any_value(width) % (room - gap);
  return (goes_below ? limit - distance : limit + distance) ^ bias;
}

std::optional<Bits> Inverter::invert_division(const Step& step) {
  const Op op = step.shape.op;
  const bool is_quotient = op == Op::udiv || op == Op::sdiv;
  if (step.side == 1) {
    if (!is_quotient) return step.other - step.target;
    return evaluate(step.shape, step.other, step.target);
  }
  if (is_quotient) return step.target * step.other;
  const Bits multiple =
      below(2) == 0 ? step.current - evaluate(step.shape, step.current, step.other) : step.other * below(16);
  const bool is_negative = op == Op::srem && to_signed(step.target, step.shape.width) < 0;
  return is_negative && to_signed(multiple, step.shape.width) > 0 ? step.target - multiple
                                                                  : step.target + multiple;
}

std::optional<Bits> Inverter::invert_float(const Step& step) {
  const Shape shape = step.shape;
  const unsigned from = shape.operand_width;
  if (is_comparison(shape.op)) return invert_float_comparison(step);
  const auto convert_back = [&](Op op) {
    return evaluate({op, shape.operand_width, shape.width}, step.target);
  };
  switch (shape.op) {
    case Op::fconvert: return convert_back(Op::fconvert);
    case Op::from_signed: return convert_back(Op::to_signed) + below(3) - 1;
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
  return ieee::encode(value, from) + (below(4) == 0 ? Bits{below(3)} - 1 : 0);
}

std::optional<Bits> Inverter::invert_float_comparison(const Step& step) {
  const unsigned width = step.shape.operand_width;
  const double other = ieee::decode(step.other, width);
  const double distance = std::ldexp(1, below(2) == 0 ? 0 : static_cast<int>(below(64)) - 32);
  const Bits candidates[] = {ieee::encode(other + distance, width),
                             ieee::encode(other - distance, width),
                             step.other,
                             step.other + 1,
                             step.other - 1,
                             any_float(width),
                             ieee::default_nan(width)};
  const unsigned first = below(2) == 0 ? 0 : below(std::size(candidates));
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
  Bits value = 0;
  for (unsigned filled = 0; filled < width; filled += 24) value = value << 24 | below(1 << 24);
  value &= mask_of(1 + below(width));
  return (below(4) == 0 ? ~value : value) & mask_of(width);
}

Bits Inverter::any_float(unsigned width) {
  if (width != 32 && width != 64) return any_value(width);
  const Bits sign = below(4) == 0 ? ieee::sign_bit(width) : 0;
  switch (below(8)) {
    case 0: return sign;
    case 1: return sign | ieee::infinity(width);
    case 2: return any_value(width);
    default: return sign | ieee::encode(std::ldexp(1 + below(16), static_cast<int>(below(64)) - 16), width);
  }
}

}  // namespace heddle::solver
