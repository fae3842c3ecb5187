// What atomic accesses order, by the rules of C11, where each reads the last write. A step on a cell finds
// this in the cell's history instead.
#pragma once

#include "runtime/memory/clocks.hpp"

namespace heddle::rt::inline memory {

struct ReleaseSequences : RunPart<ReleaseSequences> {
  struct Sequence {
    /// The bytes of the widest write so far; 0 before the first.
    Word size = 0;
    /// What a read of the location learns.
    Clock clock;
  };

  /// By the address at which the writes start.
  RunMap<Sequence> sequences;
};

/// The clock of the running thread that learns what a read with this order finds.
inline Clock& learner_for(MemoryOrder order) {
  return acquires(order) ? current_clock() : clocks_of(current()).unfenced;
}

/// The running thread reads the range: it learns now what the writes released, or at its next acquire fence.
void read_release_sequences(Range range, MemoryOrder order);

/// The running thread writes the range. Returns the clock that a later read learns, which lasts until the
/// next call. A store starts a new sequence, while a read-modify-write `continues` the one that it read from.
Clock& write_release_sequence(Range range, bool continues);

}  // namespace heddle::rt::inline memory
