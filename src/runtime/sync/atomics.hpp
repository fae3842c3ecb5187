// Atomic accesses. Their values are sequentially consistent; what they order follows C11.
#pragma once

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt {

/// For the runtime's own models, on concrete values.
Word atomic_load(abi::Site site, Range range, MemoryOrder order);
void atomic_store(abi::Site site, Range range, Word value, MemoryOrder order);

/// Does the operation on the machine, when heddle is not watching. Returns whether it stored.
bool perform_natively(void* address, abi::AtomicCall& call);

/// What a read-modify-write stores.
Bits combine(abi::Atomic operation, unsigned width, Bits old, Bits operand);

}  // namespace heddle::rt
