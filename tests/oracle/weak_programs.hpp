#pragma once

#include <cstdint>

#include "program.hpp"

namespace oracle {

/// A program in which the memory model is likely to matter, and which `fits_axioms`. It starts as a litmus
/// test: a famous one, or a random cycle of program order and communication, as in the tool diy (Alglave et
/// al., CAV 2010). It then gets other orders, fences, updates, loops, inputs, locks and arrangements of its
/// threads.
Program generate_weak(std::uint64_t seed);

}  // namespace oracle
