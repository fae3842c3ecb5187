// The fault in which an allocation gets the address of a block that has been freed, as in an ABA bug.
//
// Which blocks are on offer must not depend on the schedule. So they are those whose `free` happens before
// the allocation: the thread's own, latest first, and then those of the other threads.
#pragma once

#include <optional>

#include "runtime/base/threads.hpp"
#include "runtime/memory/objects.hpp"

namespace heddle::rt::inline access {

struct FreedBlocks : RunPart<FreedBlocks> {
  /// A moment in one thread's history.
  struct Epoch {
    std::uint16_t rank = 0;
    std::uint32_t tick = 0;
  };

  struct Entry {
    Object* block;
    Epoch freed;
    std::optional<Epoch> reused;
    Entry* earlier;
  };

  /// By the block's size and the rank of the thread that freed it.
  RunMap<Entry*> latest;
};

/// The running thread has freed the block.
void note_freed(Object& block);

/// A dead block of that size, if the allocation is to have this fault. Otherwise null.
Object* block_to_reuse(Word size, Word alignment);

}  // namespace heddle::rt::inline access
