// Code that is not instrumented may catch an exception that the program's code has thrown, as a test
// framework does. Nothing there would take the calls that have ended off the list of those in progress.
#include <unwind.h>

#include "runtime/base/interpose.hpp"
#include "runtime/base/layout.hpp"
#include "runtime/base/process.hpp"

using namespace heddle::rt;

/// The C++ library calls this just before it jumps to a handler, while the frames that end are still intact.
HEDDLE_EXPORT void _Unwind_SetIP(_Unwind_Context* context, _Unwind_Word address) {
  if (running()) {
    const Word here = address_of(__builtin_frame_address(0));
    const heddle::Range ending = {here, _Unwind_GetCFA(context) - here};
    auto& frame = __heddle_calls.frame;
    while (frame != nullptr && layout::holds(ending, address_of(frame))) frame = frame->caller;
  }
  HEDDLE_REAL(_Unwind_SetIP)(context, address);
}
