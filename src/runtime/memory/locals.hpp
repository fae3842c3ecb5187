#pragma once

#include "trace/ids.hpp"

namespace heddle::rt {

void begin_locals(ThreadId thread);
/// As the running thread ends: `pthread_exit` may have left some.
void end_all_locals();

}  // namespace heddle::rt
