#include "solver/stages/narrowing.hpp"

#include <algorithm>
#include <bit>

#include "solver/bits.hpp"

namespace heddle::solver {
namespace {

using Word = Domain::Word;
using Wide = __int128;

/// A gate's domain and its operands'. Operands that the gate lacks are the circuit's first gate.
struct Ports {
  Shape shape;
  Domain& result;
  Domain& a;
  Domain& b;
  Domain& c;
};

Word low_bits(unsigned count) { return static_cast<Word>(mask_of(count)); }
Wide floor_div(Wide x, Wide positive) { return x / positive - (x % positive < 0); }

void keep_sum_or_difference(Domain& sum, const Domain& a, const Domain& b, bool subtracts) {
  const Domain::Arc x = a.tightest_arc();
  const Domain::Arc y = b.tightest_arc();
  const Wide first = subtracts ? Wide{x.first} - y.first - y.span : Wide{x.first} + y.first;
  sum.keep_congruent(first, first + x.span + y.span);
  const Word known = low_bits(std::countr_one(a.known() & b.known()));
  const Word bits = subtracts ? a.ones() - b.ones() : a.ones() + b.ones();
  sum.keep_bits(~bits & known, bits & known);
}

void keep_sum(Domain& sum, const Domain& a, const Domain& b) { keep_sum_or_difference(sum, a, b, false); }
void keep_difference(Domain& difference, const Domain& a, const Domain& b) {
  keep_sum_or_difference(difference, a, b, true);
}

void keep_xor(Domain& result, const Domain& a, const Domain& b) {
  const Word known = a.known() & b.known();
  result.keep_bits(~(a.ones() ^ b.ones()) & known, (a.ones() ^ b.ones()) & known);
}

void keep_product(Domain& product, const Domain& a, const Domain& b) {
  if (Bits{a.high()} * b.high() <= product.mask())
    product.keep_between(false, a.min(false) * b.min(false), a.max(false) * b.max(false));
  const auto [least, most] = std::minmax({a.min(true) * b.min(true), a.min(true) * b.max(true),
                                          a.max(true) * b.min(true), a.max(true) * b.max(true)});
  if (least >= -Wide{product.mask()} && most <= product.mask()) product.keep_congruent(least, most);
  const Word known = low_bits(std::countr_one(a.known() & b.known())) |
                     low_bits(std::countr_one(a.zeros()) + std::countr_one(b.zeros()));
  product.keep_bits(~(a.ones() * b.ones()) & known, a.ones() * b.ones() & known);
}

/// Divides the bounds, in each reading in which the product cannot overflow.
void keep_factor(Domain& factor, const Domain& product, const Domain& other) {
  if (!other.is_fixed() || other.min(true) <= 0) return;
  const Wide by = other.low();
  for (const bool is_signed : {false, true}) {
    const Wide bias = product.bias(is_signed);
    if (factor.min(is_signed) * by < -bias || factor.max(is_signed) * by > product.mask() - bias) continue;
    factor.keep_between(is_signed, -floor_div(-product.min(is_signed), by),
                        floor_div(product.max(is_signed), by));
  }
}

/// What a shift to the left by a known distance multiplies by.
Domain shift_factor(const Ports& gate) {
  Domain factor(gate.shape.width);
  factor.fix(gate.b.low() < gate.shape.width ? Word{1} << gate.b.low() : 0);
  return factor;
}

void forward_division(const Ports& gate) {
  const auto& [shape, result, a, b, c] = gate;
  const bool is_signed = shape.op == Op::sdiv || shape.op == Op::srem;
  if (b.min(is_signed) <= 0) return;
  const Wide least = a.min(is_signed);
  const Wide most = a.max(is_signed);
  const Wide small = b.min(is_signed);
  const Wide large = b.max(is_signed);
  if (shape.op == Op::udiv || shape.op == Op::sdiv) {
    result.keep_between(is_signed, least / (least < 0 ? small : large), most / (most < 0 ? large : small));
  } else if (small == large && least / small == most / small) {
    result.keep_between(is_signed, least % small, most % small);
  } else {
    result.keep_between(is_signed, std::clamp<Wide>(least, 1 - large, 0),
                        std::clamp<Wide>(most, 0, large - 1));
  }
}

void forward_comparison(const Ports& gate) {
  const auto& [shape, result, a, b, c] = gate;
  if (is_equality(shape.op)) {
    Domain both = a;
    both.keep(b);
    if (both.is_empty()) result.fix(shape.op == Op::ne);
    return;
  }
  const bool is_signed = is_signed_ordering(shape.op);
  const int gap = is_strict_ordering(shape.op);
  if (a.max(is_signed) + gap <= b.min(is_signed)) result.fix(1);
  if (a.min(is_signed) + gap > b.max(is_signed)) result.fix(0);
}

void forward_choice(const Ports& gate) {
  const auto& [shape, result, condition, then, otherwise] = gate;
  if (condition.is_fixed()) {
    result.keep(condition.low() != 0 ? then : otherwise);
  } else {
    result.keep(Domain::hull(then, otherwise));
  }
}

/// Narrows the result's domain from those of the operands.
void forward(const Ports& gate) {
  const auto& [shape, result, a, b, c] = gate;
  const unsigned low_width = shape.width - shape.operand_width;
  switch (shape.op) {
    case Op::add: keep_sum(result, a, b); break;
    case Op::sub: keep_difference(result, a, b); break;
    case Op::mul: keep_product(result, a, b); break;
    case Op::bit_and:
      result.keep_between(false, 0, std::min(a.high(), b.high()));
      result.keep_bits(a.zeros() | b.zeros(), a.ones() & b.ones());
      break;
    case Op::bit_or: result.keep_bits(a.zeros() & b.zeros(), a.ones() | b.ones()); break;
    case Op::bit_xor: keep_xor(result, a, b); break;
    case Op::shl:
      if (!b.is_fixed() || b.low() >= shape.width) break;
      result.keep_bits(a.zeros() << b.low(), a.ones() << b.low());
      keep_product(result, a, shift_factor(gate));
      break;
    case Op::lshr: result.keep_between(false, 0, a.high()); break;
    case Op::zext:
    case Op::sext:
      result.keep_congruent(a.min(shape.op == Op::sext), a.max(shape.op == Op::sext));
      result.keep_bits(a.zeros(), a.ones());
      break;
    case Op::extract:
      for (const bool is_signed : {false, true})
        result.keep_congruent(a.min(is_signed) >> shape.low, a.max(is_signed) >> shape.low);
      result.keep_bits(a.zeros() >> shape.low, a.ones() >> shape.low);
      break;
    case Op::concat:
      result.keep_between(false, a.low() << low_width | b.low(), a.high() << low_width | b.high());
      result.keep_bits(a.zeros() << low_width | b.zeros(), a.ones() << low_width | b.ones());
      break;
    case Op::ite: forward_choice(gate); break;
    default:
      if (is_division(shape.op)) forward_division(gate);
      if (is_equality(shape.op) || is_ordering(shape.op)) forward_comparison(gate);
  }
}

void backward_comparison(const Ports& gate) {
  const auto& [shape, result, a, b, c] = gate;
  if (!result.is_fixed()) return;
  const bool holds = result.low() != 0;
  if (is_ordering(shape.op)) {
    const bool is_signed = is_signed_ordering(shape.op);
    const int gap = is_strict_ordering(shape.op) == holds;
    Domain& lesser = holds ? a : b;
    Domain& greater = holds ? b : a;
    lesser.keep_between(is_signed, lesser.min(is_signed), greater.max(is_signed) - gap);
    greater.keep_between(is_signed, lesser.min(is_signed) + gap, greater.max(is_signed));
  } else if (holds == (shape.op == Op::eq)) {
    a.keep(b);
    b.keep(a);
  } else {
    if (b.is_fixed()) a.exclude(b.low());
    if (a.is_fixed()) b.exclude(a.low());
  }
}

void backward_choice(const Ports& gate) {
  const auto& [shape, result, condition, then, otherwise] = gate;
  const auto can_give_result = [&](Domain arm) {
    arm.keep(result);
    return !arm.is_empty();
  };
  if (!can_give_result(then)) condition.fix(0);
  if (!can_give_result(otherwise)) condition.fix(1);
  if (!condition.is_fixed()) return;
  Domain& taken = condition.low() != 0 ? then : otherwise;
  taken.keep(result);
}

/// The operand's bounds follow from those of its highest bits.
void backward_extract(const Ports& gate) {
  const auto& [shape, result, a, b, c] = gate;
  a.keep_bits(result.zeros() << shape.low, result.ones() << shape.low);
  const Wide unit = Wide{1} << shape.low;
  const unsigned top = shape.low + shape.width;
  const bool has_no_higher_bits = a.max(false) >> top == 0;
  if (has_no_higher_bits) a.keep_between(false, result.min(false) * unit, (result.max(false) + 1) * unit - 1);
  const bool has_only_sign_above = a.min(true) >> (top - 1) >= -1 && a.max(true) >> (top - 1) <= 0;
  if (has_only_sign_above) a.keep_between(true, result.min(true) * unit, (result.max(true) + 1) * unit - 1);
}

/// Narrows the operands' domains from that of the result.
void backward(const Ports& gate) {
  const auto& [shape, result, a, b, c] = gate;
  const unsigned low_width = shape.width - shape.operand_width;
  switch (shape.op) {
    case Op::add:
      keep_difference(a, result, b);
      keep_difference(b, result, a);
      break;
    case Op::sub:
      keep_sum(a, result, b);
      keep_difference(b, a, result);
      break;
    case Op::mul:
      keep_factor(a, result, b);
      keep_factor(b, result, a);
      break;
    case Op::bit_xor:
      keep_xor(a, result, b);
      keep_xor(b, result, a);
      break;
    case Op::bit_and:
      a.keep_bits(result.zeros() & b.ones(), result.ones());
      b.keep_bits(result.zeros() & a.ones(), result.ones());
      break;
    case Op::bit_or:
      a.keep_bits(result.zeros(), result.ones() & b.zeros());
      b.keep_bits(result.zeros(), result.ones() & a.zeros());
      break;
    case Op::shl:
      if (!b.is_fixed() || b.low() >= shape.width) break;
      a.keep_bits(result.zeros() >> b.low(), result.ones() >> b.low());
      keep_factor(a, result, shift_factor(gate));
      break;
    case Op::zext:
    case Op::sext: {
      const bool is_signed = shape.op == Op::sext;
      a.keep_between(is_signed, result.min(is_signed), result.max(is_signed));
      a.keep_bits(result.zeros(), result.ones());
      break;
    }
    case Op::extract: backward_extract(gate); break;
    case Op::concat:
      a.keep_between(false, result.low() >> low_width, result.high() >> low_width);
      a.keep_bits(result.zeros() >> low_width, result.ones() >> low_width);
      b.keep_congruent(result.low(), result.high());
      b.keep_bits(result.zeros(), result.ones());
      break;
    case Op::ite: backward_choice(gate); break;
    default:
      if (is_equality(shape.op) || is_ordering(shape.op)) backward_comparison(gate);
  }
}

bool has_inferences(const Gate& gate) {
  return arity(gate.op()) > 0 && gate.width() <= Domain::widest && gate.shape.operand_width <= Domain::widest;
}

Ports ports_of(const Circuit& circuit, GateIndex gate, Domains& domains) {
  const auto [a, b, c] = circuit[gate].operands;
  return {circuit[gate].shape, domains[gate], domains[a], domains[b], domains[c]};
}

bool narrow_results(const Circuit& circuit, Domains& domains) {
  for (GateIndex i = 0; i < circuit.size(); ++i) {
    if (!has_inferences(circuit[i])) continue;
    const Ports gate = ports_of(circuit, i, domains);
    const auto is_fixed = [&](GateIndex operand) { return domains[operand].is_fixed(); };
    if (std::ranges::all_of(circuit[i].children(), is_fixed)) {
      gate.result.fix(evaluate(gate.shape, gate.a.low(), gate.b.low(), gate.c.low()));
    } else {
      forward(gate);
    }
    if (gate.result.is_empty()) return false;
  }
  return true;
}

bool narrow_operands(const Circuit& circuit, Domains& domains) {
  for (GateIndex end = circuit.size(); end > 0; --end) {
    const GateIndex i = end - 1;
    if (!has_inferences(circuit[i])) continue;
    const Ports gate = ports_of(circuit, i, domains);
    backward(gate);
    if (gate.a.is_empty() || gate.b.is_empty() || gate.c.is_empty()) return false;
  }
  return true;
}

/// Grows whenever a variable's domain shrinks.
Bits progress_of(const Circuit& circuit, const Domains& domains) {
  Bits progress = 0;
  for (const GateIndex variable : circuit.variables()) {
    const Domain& domain = domains[variable];
    progress += Bits{domain.known()} + ~domain.arc(false).span + ~domain.arc(true).span;
  }
  return progress;
}

}  // namespace

void start_domains(const Circuit& circuit, Domains& domains) {
  domains.clear();
  for (GateIndex gate = 0; gate < circuit.size(); ++gate) {
    domains.emplace_back(circuit[gate].width());
    if (circuit.is_constant(gate)) domains.back().fix(circuit.value(gate));
  }
  for (const GateIndex root : circuit.roots()) domains[root].fix(1);
}

bool narrow_domains(const Circuit& circuit, Domains& domains) {
  // A cycle such as `x < y && y < x` would go on shrinking by one in each round.
  constexpr unsigned max_rounds = 6;
  if (!narrow_results(circuit, domains)) return false;
  for (unsigned round = 0; round < max_rounds; ++round) {
    const Bits before = progress_of(circuit, domains);
    if (!narrow_operands(circuit, domains)) return false;
    if (progress_of(circuit, domains) == before) break;
    if (!narrow_results(circuit, domains)) return false;
  }
  return true;
}

void move_into_domains(Circuit& circuit, const Domains& domains) {
  for (const GateIndex variable : circuit.variables()) {
    if (circuit[variable].width() > Domain::widest) continue;
    circuit.set(variable, domains[variable].nearest(circuit.value(variable)));
  }
}

}  // namespace heddle::solver
