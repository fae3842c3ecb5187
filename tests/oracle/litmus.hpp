// Litmus tests: the small programs that tell memory models apart.
#pragma once

#include <string_view>
#include <vector>

#include "program.hpp"

namespace oracle {

/// Threads in the usual notation, such as "Wx.rel Ry | Wy F.ar Ux.rlx". `R` loads, `W` stores, `U` adds, and
/// `F` is a fence. The cells are `x`, `y`, `z` and `w`. The orders are `na`, `rlx`, `acq`, `rel` and `ar`,
/// and with none an operation is `seq_cst`. The stores to a cell have different values, as far as there are
/// enough.
std::vector<Block> parse_litmus(std::string_view text);

/// Makes the threads observe each value that they read.
void observe_reads(Block& thread);

/// `main` starts these threads and then joins them.
Program in_parallel(std::vector<Block> workers);

}  // namespace oracle
