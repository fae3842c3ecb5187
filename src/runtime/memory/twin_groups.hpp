// Groups of threads that start alike, and the guess that a run cannot tell them apart (docs/symmetry.md).
//
// While the guess holds, any execution is as good as the one in which two twins have changed places. A run
// that could notice the change asks to watch the group's name. The search then starts over, and the threads
// are twins no more.
#pragma once

#include "runtime/memory/clocks.hpp"
#include "runtime/memory/objects.hpp"
#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline memory {

/// Each new thread is in one, perhaps by itself.
struct TwinGroup {
  const Thread* creator;
  const Thread* eldest;
  const Thread* youngest;
  unsigned size = 1;
  unsigned joined = 0;
  bool is_told_apart = false;
  /// The creator has begun to join the group, and has not finished.
  bool is_being_joined = false;
  /// The creator has used atomics meanwhile.
  bool has_steps_between_joins = false;

  bool has_result = false;
  bool results_differ = false;
  bool results_are_used = false;
  /// Of the first twin to end.
  Value result;
};

struct Twin {
  /// Null for the main thread, and for one that can have no twin.
  TwinGroup* group = nullptr;
  const Thread* creator = nullptr;
  /// The twin that was created just before it.
  const Thread* elder = nullptr;
  /// The creator's tick as it created the thread.
  std::uint32_t birth_tick = 0;
  /// Where `std::thread` has put the thread's function and arguments.
  const Object* state_block = nullptr;
  bool is_joined = false;

  /// As a creator: how many of its groups are being joined, and its clock before it began on them.
  unsigned groups_being_joined = 0;
  Clock before_joins;
};

struct TwinGroups : RunPart<TwinGroups> {
  TwinGroups();

  PerThread<Twin> threads;
  /// Those that have more than one thread.
  RunBuffer<TwinGroup*, max_threads> with_twins;
  /// The race check has to call `rests_on_twin_order`.
  bool checks_accesses = false;
};

inline Twin& twin(const Thread& thread) { return part<TwinGroups>().threads[thread]; }

Range name_of_group(const TwinGroup& group);

/// The guess has failed for the group.
void tell_apart(TwinGroup& group);
/// The same for all the groups that the thread is joining.
void tell_apart_groups_joined_by(const Thread& creator);

/// The program has learnt something that depends on which thread this is, and so on its chain of creators.
void reveal_identity(const Thread& thread);
/// The program has used an address as a number.
void reveal_address(Word address);
/// The program has found out which of two addresses is lower, or by how much.
void reveal_order(Word first, Word second);

/// An access of another thread that happens before the running thread's present one.
struct EarlierAccess {
  const Thread& thread;
  std::uint32_t tick;
  /// The two would race if nothing ordered them.
  bool conflicts;
  const Object* object;
};

/// Whether the two accesses might be unordered if twins changed places. If they also conflict, that tells the
/// twins apart.
bool rests_on_twin_order(const EarlierAccess& earlier);

}  // namespace heddle::rt::inline memory
