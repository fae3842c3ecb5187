// How the life of a heap block or a local begins and ends.
#pragma once

#include "runtime/memory/objects.hpp"
#include "runtime/schedule/perform.hpp"
#include "trace/end_of_life.hpp"

namespace heddle::rt::inline access {

/// Gives a local the content of new memory.
void make_fresh(const Object& local);

/// A heap block of the running thread. It holds `abi::fill`, or zeros if `zeroed`.
Object& allocate(Word size, Word alignment, Origin origin, bool zeroed = false);

/// The same in the memory of a block that has been freed.
Object& allocate_again(Object& block, bool zeroed);

/// The end of an object's life writes all of it, so it is a step if any of it is watched.
inline Effect destruction_of(const Object& object) {
  return {.kind = EventKind::write,
          .visibility = Visibility::if_watched,
          .accesses = {Use{{Space::memory, object.range()}, Mode::destroy}},
          .expected = end_of_life};
}

/// After its destruction has been performed.
void mark_ended(abi::Site site, Object& object, Life life);

}  // namespace heddle::rt::inline access
