#pragma once

#include "instrument/ir.hpp"

namespace heddle::instrument {

/// The iterations of an OpenMP `simd` loop run one at a time, so heddle cannot see that they depend on each
/// other. A function that has such a loop lists that as an assumption.
void note_simd_loops(Function& function);

}  // namespace heddle::instrument
