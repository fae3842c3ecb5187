// Atomics for a program that runs without heddle. All of them are sequentially consistent.
#pragma once

#include "runtime/abi.hpp"

namespace heddle::rt::inline entry {

/// Does the operation on the machine. Returns whether it stored.
bool perform_natively(void* address, abi::AtomicCall& call);

}  // namespace heddle::rt::inline entry
