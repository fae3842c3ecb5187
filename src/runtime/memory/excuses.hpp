// The races that the user has accepted: by a suppression, by `no_sanitize("thread")`, or by one of
// ThreadSanitizer's annotations. An *excuse* is the text that names which.
//
// An excuse only turns a race from a finding into an assumption. The memory is watched all the same, so the
// search tries both orders of the accesses. For that reason an annotation that claims an ordering moves no
// real clock: it is no step, and the search would never find out that the claim is false.
#pragma once

#include "runtime/memory/clocks.hpp"
#include "runtime/memory/objects.hpp"

namespace heddle::rt::inline memory {

struct Excuses : RunPart<Excuses> {
  Excuses();

  /// What annotations have said about one address.
  struct Annotated {
    Clock released;
    /// By those who held it as a lock for reading. Only a writer acquires it.
    Clock released_by_readers;
    /// How many times over it is held as a lock for writing.
    int holds = 0;
  };

  struct BenignMemory {
    Range range;
    /// Of the object that held the range, since a local's memory is used again.
    SiteId object;
    const BenignMemory* next;
  };

  struct OfThread {
    /// How many regions of ignored accesses it is in.
    int ignoring = 0;
  };

  /// False while `excuse_for_access` would find none.
  bool has_excused_accesses;
  const BenignMemory* benign_memory = nullptr;
  RunMap<Annotated*> annotated;
  PerThread<OfThread> threads;
};

// Each of these returns null if there is no excuse.

/// For each race of the access that the running thread makes at the site.
const char* excuse_for_access(abi::Site site);
/// For a race on these bytes. `object` may be null.
const char* excuse_for_memory(Range bytes, const Object* object);
/// For a race of the running thread with what another did at that tick.
const char* excuse_for_order(unsigned rank, std::uint32_t tick);

/// Records the assumption, once for each pair of sites.
void count_excused_race(const char* excuse, SiteId site, SiteId other_site);

// What annotations say. Only `declare_benign` may be called outside a run.

void declare_benign(Range range);
/// Adds to the number of regions of ignored accesses that the running thread is in.
void change_ignoring(int change);
Excuses::Annotated& annotated_at(Word address);
void annotate_release(Clock& clock);
void annotate_acquire(const Clock& clock);

}  // namespace heddle::rt::inline memory
