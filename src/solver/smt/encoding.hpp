#pragma once

#include <z3++.h>

#include "trace/evaluate.hpp"

namespace heddle::solver::smt {

z3::expr encode_constant(z3::context& context, Bits value, unsigned width);
Bits decode_constant(const z3::expr& numeral);

/// A bit-vector that equals `evaluate(shape, a, b, c)` in every bit. Truth values and floats are
/// bit-vectors too. Operands that the operation lacks are ignored.
z3::expr encode(Shape shape, const z3::expr& a, const z3::expr& b, const z3::expr& c);

/// Turns a truth value of one bit into one of Z3's Booleans.
z3::expr is_set(const z3::expr& bit);

}  // namespace heddle::solver::smt
