// Finds accesses that nothing orders, byte by byte, with the happens-before of C11.
//
// Memory that races becomes *watched*: from the next run on, each access to it is a step. While no run finds
// a race on memory that is not watched, the steps alone account for every behaviour.
#pragma once

#include "runtime/memory/objects.hpp"
#include "runtime/threads/thread.hpp"

namespace heddle::rt {

enum class Touching : std::uint8_t {
  read,
  write,
  atomic_read,
  atomic_write,
  /// An operation on a lock or the like. If it races it is watched, but that is no finding in itself.
  synchronisation,
  /// The end of an object's life. It is checked as a write, and not remembered.
  destruction,
};

void reset_races();

/// By the stable name, which pseudo-objects have too.
bool is_watched_name(Range name);
bool is_watched(Range range);

/// The running thread enters a binary library, whose own atomics might order what it has done so far before
/// what another of the library's callers does next. Such a race is a reason and no finding.
void note_unseen_ordering();
/// The same for all that a thread does, since a library started it.
void note_unseen_ordering_throughout(Thread& thread);

/// Checks an access by the running thread against earlier ones, and remembers it.
void check_for_race(abi::Site site, Range range, Touching how, const Object* object);

}  // namespace heddle::rt
