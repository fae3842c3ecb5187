#include "runtime/symbolic/expressions.hpp"

#include <algorithm>

#include "runtime/base/containers.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/symbolic/float_mode.hpp"

heddle::abi::Shadow __heddle_undefined;
std::uint8_t __heddle_checks_overflow;

namespace heddle::rt::inline symbolic {
namespace {

/// The value of a symbolic node changes when a run is resumed with other inputs.
Bits fixed_value(const Node& item) { return item.symbolic ? 0 : item.value; }

bool same(const Node& a, const Node& b) {
  return a.op == b.op && a.width == b.width && a.low == b.low && fixed_value(a) == fixed_value(b) &&
         std::ranges::equal(a.operands, b.operands);
}

Word hash_of(const Node& item) {
  const Word shape = Word{index(item.op)} | Word{item.width} << 8 | Word{item.low} << 16;
  const Word operands = Word{index(item.operands[0])} << 32 | index(item.operands[1]);
  return mix(mix(shape | Word{index(item.operands[2])} << 32) + operands) +
         static_cast<Word>(fixed_value(item)) + mix(static_cast<Word>(fixed_value(item) >> 64));
}

NodeId intern(const Node& item, Bits undefined = 0) {
  for (Word key = hash_of(item);; key++) {
    NodeId& id = part<Expressions>().interned[key];
    if (id != NodeId::none) {
      if (same(node(id), item)) return id;
      continue;
    }
    auto& nodes = recorded().nodes;
    if (nodes.full()) cut_run(calling_site(), GapKind::expression_limit);
    id = static_cast<NodeId>(nodes.size);
    nodes.push(item);
    if (checks_uninitialised_reads()) part<Expressions>().undefined_masks.push(undefined);
    return id;
  }
}

/// An uninitialised value. `low` sets it apart from the defined constant of the same value.
NodeId undefined(unsigned width) {
  const Node item = {
      .width = static_cast<std::uint8_t>(width), .low = 1, .value = uninitialised<Bits> & mask_of(width)};
  return intern(item, mask_of(width));
}

/// Exact for the operations that pack and unpack bit-fields, and cautious for the others.
Bits undefined_result(Shape shape, NodeId a, NodeId b, NodeId c) {
  const Bits in_a = undefined_bits(a);
  const Bits in_b = undefined_bits(b);
  if ((in_a | in_b | undefined_bits(c)) == 0) return 0;
  const Bits all = mask_of(shape.width);
  const Bits either = in_a | in_b;
  switch (shape.op) {
    case Op::bit_and: return either & (in_a | value_of(a)) & (in_b | value_of(b));
    case Op::bit_or: return either & (in_a | ~value_of(a)) & (in_b | ~value_of(b));
    case Op::bit_xor: return either;
    case Op::add:
    case Op::sub:
    case Op::mul: return (either | -either) & all;
    case Op::shl:
    case Op::lshr:
    case Op::ashr: return in_b != 0 ? all : evaluate(shape, in_a, value_of(b));
    case Op::zext:
    case Op::sext:
    case Op::extract:
    case Op::concat: return evaluate(shape, in_a, in_b);
    case Op::eq:
    case Op::ne: return ((value_of(a) ^ value_of(b)) & ~either) != 0 ? 0 : 1;
    case Op::ite: return in_a != 0 ? all : undefined_bits(value_of(a) != 0 ? b : c);
    default: return all;
  }
}

Shape shape_of(Op op, unsigned width, NodeId first, unsigned low = 0) {
  return {op, static_cast<std::uint8_t>(width), node(first).width, static_cast<std::uint8_t>(low)};
}

}  // namespace

Expressions::Expressions() {
  __heddle_undefined = 0;
  __heddle_checks_overflow = looks_for(FindingKind::signed_overflow) ? 1 : 0;
  if (!looks_for(FindingKind::uninitialized_read)) return;
  // This node stands for every width, so it is not interned.
  __heddle_undefined = recorded().nodes.size;
  recorded().nodes.push({.width = 8, .value = abi::fill});
  undefined_masks.push(0);
  undefined_masks.push(UINT8_MAX);
}

Bits undefined_bits(NodeId id) {
  return checks_uninitialised_reads() ? part<Expressions>().undefined_masks[index(id)] : 0;
}

Shadow shadow_of(NodeId id) { return is_symbolic(id) || undefined_bits(id) != 0 ? index(id) : 0; }

NodeId constant(Bits value, unsigned width) {
  return intern({.width = static_cast<std::uint8_t>(width), .value = value & mask_of(width)});
}

NodeId variable(std::uint32_t input, Bits value, unsigned width) {
  return intern({.op = Op::variable,
                 .width = static_cast<std::uint8_t>(width),
                 .symbolic = true,
                 .operands = {static_cast<NodeId>(input)},
                 .value = value});
}

NodeId operand(Shadow shadow, Bits value, unsigned width) {
  if (shadow == 0 || shadow >= recorded().nodes.size) return constant(value, width);
  if (shadow == __heddle_undefined) return undefined(width);
  // The widths differ where old C calls a function with other types than it was defined with.
  return resize(static_cast<NodeId>(shadow), width);
}

NodeId make(Shape shape, NodeId a, NodeId b, NodeId c) {
  const Bits value = evaluate(shape, value_of(a), value_of(b), value_of(c));
  const bool symbolic = is_symbolic(a) || is_symbolic(b) || is_symbolic(c);
  const Bits undefined = checks_uninitialised_reads() ? undefined_result(shape, a, b, c) : 0;
  if (!symbolic && undefined == 0) return constant(value, shape.width);
  if (symbolic && is_float_operation(shape.op)) check_float_mode(shape.op, static_cast<Rounding>(shape.low));
  return intern({shape.op, shape.width, shape.low, symbolic, {a, b, c}, value}, undefined);
}

NodeId make(Op op, NodeId a, NodeId b) {
  return make(shape_of(op, is_comparison(op) ? 1 : width_of(a), a), a, b);
}

NodeId equals(NodeId subject, Bits value) {
  return make(Op::eq, subject, constant(value, width_of(subject)));
}

NodeId negation(NodeId truth) { return equals(truth, 0); }

NodeId choice(NodeId condition, NodeId if_true, NodeId if_false) {
  if (shadow_of(condition) == 0) return value_of(condition) != 0 ? if_true : if_false;
  if (if_true == if_false) return if_true;
  return make(shape_of(Op::ite, width_of(if_true), condition), condition, if_true, if_false);
}

NodeId extract(NodeId from, unsigned low, unsigned width) {
  return width == width_of(from) ? from : make(shape_of(Op::extract, width, from, low), from);
}

NodeId concat(NodeId high, NodeId low) {
  return make(shape_of(Op::concat, width_of(high) + width_of(low), high), high, low);
}

NodeId resize(NodeId value, unsigned width) {
  return width <= width_of(value) ? extract(value, 0, width) : make(shape_of(Op::zext, width, value), value);
}

void prepare_call(const void* callee, Shadow first_argument) {
  __heddle_calls.arguments[0] = first_argument;
  __heddle_calls.arguments[1] = 0;
  __heddle_calls.arguments[2] = 0;
  __heddle_calls.results[0] = 0;
  __heddle_calls.callee = callee;
}

}  // namespace heddle::rt::inline symbolic
