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
//
// Beside such code, the language's atomics and libc's locks count as the instructions that they become: a
// seq_cst load is a `mov`, and a seq_cst store, a read-modify-write and a lock are locked instructions.
#pragma once

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline sync {

struct StoreBuffers : RunPart<StoreBuffers> {
  struct OfThread {
    /// The thread has stored since its last full barrier.
    bool may_hold_stores = false;
    /// It has seq_cst writes before a locked instruction that was no fence, and no load may overtake those.
    bool needs_fence = false;
    /// It has made a non-temporal store since its last barrier.
    bool has_streamed = false;
  };
  PerThread<OfThread> threads;
};

/// As `perform_atomic`, but it chooses the order.
bool perform_x86_atomic(abi::Site site, Word address, abi::AtomicCall& call);

/// Before an atomic operation of the language's, whose order this may weaken.
void fit_beside_assembly(abi::Site site, abi::AtomicCall& call);

/// The running thread has passed a seq_cst fence.
void drain_store_buffer();
/// It has passed a locked instruction that is no fence in C11.
void note_locked_instruction();

/// It has made a non-temporal store, or passed an `sfence`.
void note_streaming(bool stores);
/// It is about to make a store that other threads may wait for, and that is a plain `mov`.
void check_nothing_streams(abi::Site site);

/// A seq_cst fence that heddle takes a library's `operation` to be. Only `MemoryModel::c11` needs one.
void perform_assumed_fence(abi::Site site, const char* operation);

}  // namespace heddle::rt::inline sync
