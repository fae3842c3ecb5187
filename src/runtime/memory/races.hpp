// Finds accesses that nothing orders, byte by byte, with the happens-before of C11.
//
// Memory that races becomes *watched*: from the next run on, each access to it is a step. While no run finds
// a race on memory that is not watched, the steps alone account for every behaviour.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/memory/explanations.hpp"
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
  /// The start of a heap block's life, which every access must come after. It is remembered by the object.
  allocation,
  /// By a library that may leave the bytes alone. If it races, that is a gap.
  possible_write,
  /// The same, to all of an object that an unknown call reaches. It is remembered by the object.
  unseen,
  /// The kernel's load of a futex. If it races, the memory is watched, but that is no finding.
  futex_load,
  /// A woken thread's last use of a barrier or condition variable. It races only with the end of the memory,
  /// and not even with that once the object has been destroyed, which waits for it.
  leaving,
};

struct AccessRecord;

/// What is known of an access only in some runs.
struct AccessDetails {
  /// See excuses.hpp.
  const char* excuse = nullptr;
  /// Only under `Recording::explain`.
  SavedStack stack = nullptr;

  bool operator==(const AccessDetails&) const = default;
};

struct Races : RunPart<Races> {
  /// A thread's own epochs, from `first` to before `end`.
  struct Epochs {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    [[nodiscard]] bool has(std::uint32_t tick) const { return first <= tick && tick < end; }
  };

  /// What a thread did that could have been interleaved with what it does now. To conflict with that is no
  /// race, but makes the memory watched.
  struct Overlaps {
    /// The work that a signal handler, which has not returned, came after.
    Epochs interrupted;
    /// The handlers that last returned.
    Epochs handlers;
  };

  struct OfThread {
    Overlaps overlaps;
    /// The thread's latest call out of instrumented code was to something other than a model.
    bool in_library = false;
    /// The unknown call that it last made among other threads, which may still be in progress.
    const abi::Frame* unknown_frame = nullptr;
    abi::Site unknown_site = nullptr;
    /// Its tick at its last access from inside such a call. The library may release that access as it goes
    /// on.
    std::uint32_t callback_tick = 0;
  };

  PerThread<OfThread> threads;
  AccessRecord* spare_records = nullptr;
  /// By the address of a record that has them.
  RunMap<AccessDetails> details;
  /// What has become of the races between two sites.
  struct Pair {
    bool is_reported = false;
    const char* last_excuse = nullptr;
  };
  RunMap<Pair> pairs;

  /// The last unknown call that could reach some memory.
  struct UnseenAccess {
    Range range;
    std::uint32_t tick;
    std::uint16_t rank;
  };

  /// An unknown call has been made among other threads, so there may be orderings that heddle did not see.
  bool has_unseen_ordering = false;
  bool has_overlaps = false;
  bool has_unseen_accesses = false;
  /// By the object's address, and for the data of loaded files.
  RunMap<UnseenAccess> unseen_in_objects;
  RunBuffer<UnseenAccess, 1 << 12> unseen_in_files;
  /// How often `check_unseen_access` has found a race.
  std::uint32_t unseen_races = 0;
};

inline bool& in_library() { return part<Races>().threads[current()].in_library; }

inline Races::Overlaps overlaps_of_handlers() { return part<Races>().threads[current()].overlaps; }

inline void set_overlaps_of_handlers(Races::Overlaps overlaps) {
  part<Races>().has_overlaps = true;
  part<Races>().threads[current()].overlaps = overlaps;
}

/// The running thread makes an unknown call, whose own atomics could acquire whatever any thread has
/// released, and release what this thread has done. From now on, a race is a finding only if the earlier
/// access's thread has released nothing since. Otherwise it is a gap; the memory is then watched, and the
/// search goes on to the order in which the two accesses meet.
void note_unseen_ordering();
/// The same for all that a thread does, since a library started it.
void note_unseen_ordering_throughout(const Thread& thread);

/// Whether threads have met in unknown calls, which is a gap already.
inline bool may_have_synchronised_unseen() {
  const Races& races = part<Races>();
  return races.unseen_races != 0 || races.threads[current()].callback_tick != 0;
}

/// An unknown call of the running thread may read or write any of the range, which is an object or a file's
/// data.
void check_unseen_access(abi::Site site, Range range);

/// Checks an access by the running thread against earlier ones, and remembers it. Returns whether it raced on
/// memory that is not watched.
bool check_for_race(abi::Site site, Range range, Touching how, const Object* object);

}  // namespace heddle::rt::inline memory
