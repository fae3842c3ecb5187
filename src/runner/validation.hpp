#pragma once

#include "trace/program_map.hpp"
#include "trace/trace.hpp"

namespace heddle::runner {

/// Whether every index and enum in the trace is in range and every expression is well typed. A trace comes
/// from memory that the program could have scribbled on, so nothing may use it before this says true.
bool is_well_formed(const Trace& trace, const ProgramMap& program);

}  // namespace heddle::runner
