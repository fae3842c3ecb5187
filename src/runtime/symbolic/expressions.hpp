// The expressions of the current run. Equal ones are one node, and each knows its concrete value.
//
// With `--check uninitialized-read`, uninitialised data is an expression too, with a mask of the bits that
// are undefined. It travels as symbolic data does, and is reported when a decision depends on it.
#pragma once

#include "runtime/core/recorder.hpp"
#include "trace/evaluate.hpp"

namespace heddle::rt {

void reset_expressions();

inline const Node& node(NodeId id) { return recorded().nodes[index(id)]; }
inline Bits value_of(NodeId id) { return node(id).value; }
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
NodeId negation(NodeId truth);
NodeId choice(NodeId condition, NodeId if_true, NodeId if_false);
NodeId extract(NodeId from, unsigned low, unsigned width);
NodeId concat(NodeId high, NodeId low);
/// Cuts or zero-extends.
NodeId resize(NodeId value, unsigned width);

/// The shadow of an argument of the interposed function `self`, if instrumented code called it.
template <class Function>
Shadow argument_shadow(Function* self, unsigned position) {
  return __heddle_calls.callee == reinterpret_cast<const void*>(self) ? __heddle_calls.arguments[position]
                                                                      : 0;
}

/// Makes the runtime's next call look like one from instrumented code, whose later arguments are concrete.
void prepare_call(const void* callee, Shadow first_argument);

}  // namespace heddle::rt
