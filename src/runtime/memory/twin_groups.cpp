#include "runtime/memory/twin_groups.hpp"

#include "runtime/base/recorder.hpp"

std::uint8_t __heddle_seeks_twins;

namespace heddle::rt::inline memory {
namespace {

static_assert(layout::mappings_of_thread % abi::thread_memory_unit == 0);
static_assert(layout::region_size % abi::thread_memory_unit == 0);

/// The thread, other than the main one, whose region or mappings hold the address. All else lies on the same
/// side of every such thread's memory.
const Thread* owner_of(Word address) {
  const Word number = layout::in_regions(address) ? layout::region_of(address)
                                                  : (address - layout::mappings) / layout::mappings_of_thread;
  return number != 0 && number < max_threads ? thread_named(static_cast<ThreadId>(number)) : nullptr;
}

bool has_state_block(const Thread& thread, const Object* object) {
  return object != nullptr && twin(thread).state_block == object;
}

/// The creator made the access between two `create`s, so only the younger twins start after it.
bool is_between_creations(const TwinGroup& group, const EarlierAccess& earlier) {
  if (group.creator != &earlier.thread) return false;
  const std::uint32_t last_tick = twin(*group.youngest).birth_tick;
  const bool is_ordered_anyway = current_clock()[earlier.thread.rank] > last_tick;
  return earlier.tick > twin(*group.eldest).birth_tick && !is_ordered_anyway;
}

bool rests_on_creations(const EarlierAccess& earlier) {
  if (earlier.thread.child_count == 0) return false;
  bool is_in_doubt = false;
  for (TwinGroup* group : part<TwinGroups>().with_twins) {
    if (!is_between_creations(*group, earlier)) continue;
    is_in_doubt = true;
    if (earlier.conflicts) tell_apart(*group);
  }
  return is_in_doubt;
}

/// The running thread has joined some twins of a group, and which of them those are may matter.
bool rests_on_joins(const EarlierAccess& earlier) {
  const Twin& self = twin(current());
  if (self.groups_being_joined == 0 || earlier.tick <= self.before_joins[earlier.thread.rank]) return false;
  if (earlier.conflicts) tell_apart_groups_joined_by(current());
  return true;
}

}  // namespace

TwinGroups::TwinGroups() { __heddle_seeks_twins = semantics().symmetry ? 1 : 0; }

Range name_of_group(const TwinGroup& group) {
  return layout::pseudo_object(layout::Pseudo::twins, index(group.eldest->id));
}

void tell_apart(TwinGroup& group) {
  group.is_told_apart = true;
  if (group.size > 1) ask_to_watch(name_of_group(group));
}

void tell_apart_groups_joined_by(const Thread& creator) {
  for (TwinGroup* group : part<TwinGroups>().with_twins)
    if (group->creator == &creator && group->is_being_joined) tell_apart(*group);
}

void reveal_identity(const Thread& thread) {
  if (!semantics().symmetry) return;
  for (const Thread* each = &thread; each != nullptr; each = twin(*each).creator)
    if (TwinGroup* group = twin(*each).group) tell_apart(*group);
}

void reveal_address(Word address) {
  if (const Thread* owner = owner_of(address)) reveal_identity(*owner);
  if (!part<TwinGroups>().checks_accesses) return;
  const Object* object = object_meant_by(address);
  if (object == nullptr || !object->on_heap()) return;
  for (const Thread* thread : live_threads())
    if (has_state_block(*thread, object)) reveal_identity(*thread);
}

void reveal_order(Word first, Word second) {
  const Thread* first_owner = owner_of(first);
  const Thread* second_owner = owner_of(second);
  if (first_owner == nullptr || second_owner == nullptr || first_owner == second_owner) return;
  reveal_identity(*first_owner);
  reveal_identity(*second_owner);
}

bool rests_on_twin_order(const EarlierAccess& earlier) {
  // A state block belongs to one twin, so nobody else may use it once that twin exists.
  if (has_state_block(current(), earlier.object)) {
    const Twin& self = twin(current());
    if (&earlier.thread == self.creator && earlier.tick <= self.birth_tick) return false;
    if (earlier.conflicts) reveal_identity(current());
  }
  if (earlier.conflicts && has_state_block(earlier.thread, earlier.object)) reveal_identity(earlier.thread);

  const bool is_after_creations = rests_on_creations(earlier);
  const bool is_after_joins = rests_on_joins(earlier);
  return is_after_creations || is_after_joins;
}

}  // namespace heddle::rt::inline memory
