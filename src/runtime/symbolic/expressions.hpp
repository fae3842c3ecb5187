// The expressions of the current run. Equal ones are one node, and each knows its concrete value.
//
// With `--check uninitialized-read`, uninitialised data is an expression too, with a mask of the bits that
// are undefined. It travels as symbolic data does, and is reported when a decision depends on it.
#pragma once

#include "runtime/base/recorder.hpp"
#include "trace/evaluate.hpp"

namespace heddle::rt::inline symbolic {

inline constexpr unsigned word_width = 64;

/// An unsigned number that has never been initialised.
template <class T>
inline constexpr T uninitialised = static_cast<T>(~T{0}) / UINT8_MAX * abi::fill;

struct Expressions : RunPart<Expressions> {
  /// Tells instrumented code which checks are on.
  Expressions();

  /// By a hash of the node, or the next free key after it.
  RunMap<NodeId> interned;
  /// Beside the nodes, and only while uninitialised reads are checked.
  RunBuffer<Bits, decltype(wire::TraceBlock::nodes)::capacity> undefined_masks;
};

inline bool checks_uninitialised_reads() { return __heddle_undefined != 0; }

inline const Node& node(NodeId id) { return recorded().nodes[index(id)]; }
inline Bits value_of(NodeId id) { return node(id).value; }
/// The low 64 bits of the value.
inline Word word_of(NodeId id) { return static_cast<Word>(value_of(id)); }
inline unsigned width_of(NodeId id) { return node(id).width; }
inline bool is_symbolic(NodeId id) { return node(id).symbolic; }

Bits undefined_bits(NodeId id);

/// 0 for an expression that is only a constant.
Shadow shadow_of(NodeId id);

NodeId constant(Bits value, unsigned width);
/// `input` is its index in the trace's inputs.
NodeId variable(std::uint32_t input, Bits value, unsigned width);
/// The expression of a value that may or may not have a shadow.
NodeId operand(Shadow shadow, Bits value, unsigned width);

NodeId make(Shape shape, NodeId a, NodeId b = NodeId::none, NodeId c = NodeId::none);
/// For operations on two operands of one width.
NodeId make(Op op, NodeId a, NodeId b);
NodeId equals(NodeId subject, Bits value);
NodeId negation(NodeId truth);
NodeId choice(NodeId condition, NodeId if_true, NodeId if_false);
NodeId extract(NodeId from, unsigned low, unsigned width);
NodeId concat(NodeId high, NodeId low);
/// Cuts or zero-extends.
NodeId resize(NodeId value, unsigned width);

/// A value with its shadow.
struct Value {
  Bits bits = 0;
  Shadow shadow = 0;

  static Value of(NodeId id) { return {value_of(id), shadow_of(id)}; }
  /// From a register, whose bits may be stale if it has a shadow (see abi.hpp).
  static Value from_register(Bits bits, Shadow shadow, unsigned width) {
    return shadow == 0 ? Value{bits & mask_of(width)} : of(operand(shadow, bits, width));
  }

  [[nodiscard]] NodeId expression(unsigned width) const { return operand(shadow, bits, width); }
  [[nodiscard]] Word word() const { return static_cast<Word>(bits); }
  bool operator==(const Value&) const = default;
};

constexpr Bits bits_of(abi::Wide wide) { return Bits{wide.high} << word_width | wide.low; }
constexpr abi::Wide halves_of(Bits bits) {
  return {static_cast<Word>(bits), static_cast<Word>(bits >> word_width)};
}

/// Whether instrumented code has just called the interposed function `self`.
template <class Function>
bool is_called_by_program(Function* self) {
  return __heddle_calls.callee == reinterpret_cast<const void*>(self);
}

/// The shadow of an argument of the interposed function `self`, if instrumented code called it.
template <class Function>
Shadow argument_shadow(Function* self, unsigned position) {
  return is_called_by_program(self) ? __heddle_calls.arguments[position] : 0;
}

/// Makes the runtime's next call look like one from instrumented code, whose later arguments are concrete.
void prepare_call(const void* callee, Shadow first_argument);

}  // namespace heddle::rt::inline symbolic
