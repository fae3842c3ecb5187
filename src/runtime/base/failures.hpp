#pragma once

#include "runtime/base/recorder.hpp"

namespace heddle::rt::inline base {

/// Records a failure of the running thread, and returns it for more detail. If its kind is ignored, the
/// result goes nowhere.
HEDDLE_PRINTF(3) Failure& report(FindingKind kind, abi::Site site, const char* format, ...);

/// After a fatal failure has been reported: ends the run, or only the thread if the search keeps going.
[[noreturn]] void stop_after(const Failure& failure);

template <class... Arguments>
[[noreturn]] void fail(FindingKind kind, abi::Site site, const char* format, Arguments... arguments) {
  if constexpr (sizeof...(arguments) == 0)
    stop_after(report(kind, site, "%s", format));
  else
    stop_after(report(kind, site, format, arguments...));
}

}  // namespace heddle::rt::inline base

/// Does nothing. A debugger breaks here to stop at a failure, on the failing thread.
extern "C" __attribute__((visibility("default"))) void heddle_failure_breakpoint();
