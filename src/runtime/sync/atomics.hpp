// Atomic accesses and fences.
#pragma once

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline sync {

constexpr bool compares(abi::Atomic operation) {
  return operation == abi::Atomic::compare_exchange || operation == abi::Atomic::compare_exchange_weak;
}

/// Returns whether the operation stored.
bool perform_atomic(abi::Site site, Word address, abi::AtomicCall& call);
void perform_fence(abi::Site site, MemoryOrder order);

/// For the runtime's own models, on concrete values.
Word atomic_load(abi::Site site, Range range, MemoryOrder order);
void atomic_store(abi::Site site, Range range, Word value, MemoryOrder order);

/// What a read-modify-write stores.
Bits combine(abi::Atomic operation, unsigned width, Bits old, Bits operand);

}  // namespace heddle::rt::inline sync
