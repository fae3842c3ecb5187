#pragma once

#include <vector>

#include "support/deadline.hpp"
#include "findings/rerun.hpp"
#include "findings/signature.hpp"

namespace heddle::findings {

/// A lenient test that leads to the failure again.
Test test_to_reach(const Test& test, const Trace& trace, const Failure& failure);

/// Looks for the plainest run with the same finding as `test`: the fewest preemptions, then the fewest
/// context switches, then the smallest inputs. It is greedy: it drops, delays or brings forward one turn of a
/// thread at a time, or bisects one input, and keeps each change after which the run still fails.
///
/// Returns tests to confirm, best first. The last is `test` itself.
std::vector<Test> shrink(const Test& test, const Signature& signature, const ProgramMap& program,
                         const RunFunction& run, const Deadline& deadline);

}  // namespace heddle::findings
