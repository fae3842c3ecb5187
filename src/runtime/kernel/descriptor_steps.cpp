#include "runtime/kernel/descriptor_steps.hpp"

#include <algorithm>

#include "runtime/base/recorder.hpp"
#include "runtime/schedule/scheduler.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr Range name_of_link(unsigned low, unsigned high) {
  return layout::pseudo_object(layout::Pseudo::descriptor_link, low * slot_count + high);
}

std::span<Slot> read_links() {
  const std::span lowest(run_arena().make_uninitialized<Slot>(slot_count), slot_count);
  for (unsigned i = 0; i < slot_count; i++) lowest[i] = static_cast<Slot>(i);
  constexpr Word first = name_of_link(0, 0).address;
  constexpr Word spacing = name_of_link(0, 1).address - first;
  const auto& watched = channel->test.watched;
  for (const Range* link = std::ranges::lower_bound(watched, first, {}, &Range::address);
       link != watched.end() && link->address < name_of_link(slot_count, 0).address; ++link) {
    const Word number = (link->address - first) / spacing;
    const Slot a = lowest[number / slot_count];
    const Slot b = lowest[number % slot_count];
    std::ranges::replace(lowest, std::max(a, b), std::min(a, b));
  }
  return lowest;
}

Slot slot_of_last_step() {
  // A long run may have no event of the step, and proves nothing.
  if (alone() || recorded().summary.unrecorded_steps != 0) return Slot::all;
  const Range footprint = recorded().events[index(scheduled(current()).last_step)].footprint;
  if (footprint.size != 1 || !footprint.overlaps(all_descriptors)) return Slot::all;
  return static_cast<Slot>(footprint.address - all_descriptors.address);
}

void ask_to_link(Slot a, Slot b) {
  if (a != b) ask_to_watch(name_of_link(index(std::min(a, b)), index(std::max(a, b))));
}

/// Numbers that share a name are contested together.
Range name_of_number(int descriptor) {
  constexpr unsigned names = 256;
  return name_of_link(slot_count, static_cast<unsigned>(descriptor) % names);
}

/// Unlike a thread's id, it is the same in every worker.
Word hash_of_name(ThreadId thread) {
  if (thread == ThreadId::main) return 0;
  const ThreadName name = channel->threads[index(thread)];
  return mix(hash_of_name(name.creator) + name.ordinal + 1);
}

}  // namespace

Slot new_slot() {
  constexpr unsigned first = index(Slot::first_of_objects);
  unsigned& count = part<DescriptorSlots>().object_counts[index(current().id)];
  count++;
  return static_cast<Slot>(first + (hash_of_name(current().id) + count) % (slot_count - first));
}

Range footprint_of(Slot slot) {
  Slot*& lowest = part<DescriptorSlots>().lowest;
  if (lowest == nullptr) lowest = read_links().data();
  const Slot shared = lowest[index(slot)];
  return shared == Slot::all ? all_descriptors : Range{all_descriptors.address + index(shared), 1};
}

void note_use(Users& users) {
  const Slot slot = slot_of_last_step();
  if (slot == Slot::all) return;
  if (slot != users.slot && !users.steps.have_all_happened_before()) ask_to_link(users.slot, slot);
  users.slot = slot;
  users.steps.add();
}

bool is_contested(int descriptor) { return is_watched_name(name_of_number(descriptor)); }

void contest(int descriptor) {
  if (!alone()) ask_to_watch(name_of_number(descriptor));
}

void note_use_of_files() { ask_to_link(Slot::all, slot_of_last_step()); }

}  // namespace heddle::rt::inline kernel
