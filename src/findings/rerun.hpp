#pragma once

#include <functional>

#include "trace/test.hpp"
#include "trace/trace.hpp"

namespace heddle::findings {

using RunFunction = std::function<const Trace&(const Test&)>;

/// A test that repeats the first `events` events of a run, and needs nothing of the strategy that made it: it
/// names each input and each step, and then leaves the rest to the standard policy.
Test test_to_repeat(const Test& test, const Trace& trace, std::size_t events = SIZE_MAX);

/// Lets the schedule be followed as far as it fits, whatever the threads do at each step.
Test loosened(Test test);

/// Makes a test that names threads by the table `from` name them by `to`, which grows as needed.
void rename_threads(Test& test, const std::vector<ThreadName>& from, std::vector<ThreadName>& to);

}  // namespace heddle::findings
