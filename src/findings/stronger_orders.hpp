#pragma once

#include <vector>

#include "report/report.hpp"
#include "trace/trace.hpp"

namespace heddle::findings {

/// The fewest operations of the source, each with the weakest order that is enough, that together rule out
/// the run up to the failure, or order the accesses of a race. Another run may still fail in the same way.
///
/// Empty if the failure needs no weak order, or the run is too long to tell. Where there are too many sets to
/// try, the result is one from which no operation can be left out.
std::vector<report::StrongerOrder> stronger_orders(const ProgramMap& program, const Trace& trace,
                                                   const Failure& failure);

}  // namespace heddle::findings
