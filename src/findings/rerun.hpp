// Tests that repeat an earlier run, in the same program or in a changed one.
#pragma once

#include <functional>

#include "trace/test.hpp"
#include "trace/trace.hpp"

namespace heddle::findings {

/// A test that repeats the first `events` events of a run, and needs nothing of the strategy that made it: it
/// names each input and each step, and then leaves the rest to `Continue`.
Test test_to_repeat(const Test& test, const Trace& trace, std::size_t events = SIZE_MAX);

/// A lenient test that leads to the failure again.
Test test_to_reach(const Test& test, const Trace& trace, const Failure& failure);

/// Lets the schedule be followed as far as it fits, whatever the threads do at each step.
Test loosened(Test test);

/// Runs a test of another build of the program, where steps may have come and gone, and racing variables may
/// have moved. It tries the loosened test, and then learns the watch set anew until `is_done`.
void run_in_other_build(Test test, const std::function<const Trace&(const Test&)>& run,
                        const std::function<bool()>& is_done);

/// Runs a test that another release made for the same executable. Library calls may have become steps since,
/// or ceased to be, so it adds or drops a move wherever the run diverges, until `is_done`.
void run_in_other_release(Test test, const std::function<const Trace&(const Test&)>& run,
                          const std::function<bool()>& is_done);

/// As `run_in_other_release`, where racing variables may have moved too. It learns the watch set anew.
void run_in_other_layout(Test test, const std::function<const Trace&(const Test&)>& run,
                         const std::function<bool()>& is_done);

/// Makes a test that names threads by the table `from` name them by `to`, which grows as needed.
void rename_threads(Test& test, const std::vector<ThreadName>& from, std::vector<ThreadName>& to);

}  // namespace heddle::findings
