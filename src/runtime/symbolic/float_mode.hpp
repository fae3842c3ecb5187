// Expressions know one floating-point mode: round to nearest, keep subnormal numbers, and never trap.
#pragma once

#include "trace/expression.hpp"

namespace heddle::rt::inline symbolic {

constexpr bool is_float_operation(Op op) { return op >= Op::fadd && op <= Op::to_unsigned; }

/// Notes a gap if the running thread's mode could give a floating-point operation another outcome.
void check_float_mode(Op op, Rounding rounding);

}  // namespace heddle::rt::inline symbolic
