#pragma once

#include <vector>

#include "findings/program_under_test.hpp"
#include "findings/signature.hpp"

namespace heddle::findings {

/// Looks for the plainest run with the same finding as `test`: the fewest stale reads, then the fewest
/// preemptions, then the fewest context switches, then the smallest inputs. It is greedy: it makes one read
/// fresh at a time, drops, delays or brings forward one turn of a thread, or bisects one input, and keeps
/// each change after which the run still fails.
///
/// Stops at the program's deadline. Returns tests to confirm, best first. The last is `test` itself.
std::vector<Test> shrink(ProgramUnderTest& program, const Test& test, const Signature& signature);

}  // namespace heddle::findings
