// The atomics of x86 assembly and the `__sync` built-ins, in the orders of C11.
//
// x86 keeps one order of all stores, and lets only a load overtake its own thread's earlier stores (x86-TSO).
// Release and acquire are weaker: with them, Peterson's lock fails in spite of its `mfence`. So:
//
//   a store                is seq_cst, which does not keep an acquire load from overtaking it
//   a load                 is acquire if it has a store to overtake, and else seq_cst
//   a locked instruction   is seq_cst, between two seq_cst fences
//
// This allows all that x86 does. It allows more only where two threads with stores to overtake disagree on
// the order of other threads' stores.
#pragma once

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline sync {

struct StoreBuffers : RunPart<StoreBuffers> {
  struct OfThread {
    /// The thread has stored since its last full barrier.
    bool may_hold_stores = false;
  };
  PerThread<OfThread> threads;
};

/// As `perform_atomic`, but it chooses the order.
bool perform_x86_atomic(abi::Site site, Word address, abi::AtomicCall& call);

/// The running thread has passed a seq_cst fence.
void drain_store_buffer();

/// A seq_cst fence that heddle takes a library's `operation` to be. Only `MemoryModel::c11` needs one.
void perform_assumed_fence(abi::Site site, const char* operation);

}  // namespace heddle::rt::inline sync
