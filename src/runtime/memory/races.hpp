// Finds accesses that nothing orders, byte by byte, with the happens-before of C11.
//
// Memory that races becomes *watched*: from the next run on, each access to it is a step. While no run finds
// a race on memory that is not watched, the steps alone account for every behaviour.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/memory/objects.hpp"

namespace heddle::rt::inline memory {

enum class Touching : std::uint8_t {
  read,
  write,
  atomic_read,
  atomic_write,
  /// An operation on a lock or the like. If it races, the memory is watched, but that is no finding.
  synchronisation,
  /// The end of an object's life. It is checked as a write, and not remembered.
  destruction,
};

struct AccessRecord;

struct Races : RunPart<Races> {
  struct OfThread {
    /// The thread's latest call out of instrumented code was to something other than a model.
    bool in_library = false;
    /// Its tick when it last entered a binary library, which may have ordered its accesses unseen; else 0.
    std::uint32_t library_tick = 0;
  };

  PerThread<OfThread> threads;
  AccessRecord* spare_records = nullptr;
  /// By the two sites.
  RunMap<bool> reported_pairs;
};

inline bool& in_library() { return part<Races>().threads[current()].in_library; }

/// The running thread enters a binary library, whose own atomics might order what the thread has done so far
/// before what another of the library's callers does next. Such a race is a gap and no finding.
void note_unseen_ordering();
/// The same for all that a thread does, since a library started it.
void note_unseen_ordering_throughout(const Thread& thread);

/// Checks an access by the running thread against earlier ones, and remembers it. Returns whether it raced on
/// memory that is not watched.
bool check_for_race(abi::Site site, Range range, Touching how, const Object* object);

}  // namespace heddle::rt::inline memory
