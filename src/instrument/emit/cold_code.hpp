#pragma once

#include "instrument/ir.hpp"

namespace heddle::instrument {

/// Makes an instrumented function quick to compile, whatever the -O.
void leave_unoptimised(Function& function);

}  // namespace heddle::instrument
