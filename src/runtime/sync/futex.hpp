// The futex, on which the C++ library builds futures, latches, semaphores and atomic waits.
#pragma once

#include "runtime/base/system.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline sync {

/// Each returns what the system call does.
long wait_on_futex(Word address, std::uint32_t expected, Time deadline);
long wake_from_futex(Word address, std::uint32_t count);

}  // namespace heddle::rt::inline sync
