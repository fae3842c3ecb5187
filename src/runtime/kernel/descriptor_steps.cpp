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
  if (alone()) return Slot::all;
  const Range footprint = recorded().events[index(scheduled(current()).last_step)].footprint;
  if (footprint.size != 1 || !footprint.overlaps(all_descriptors)) return Slot::all;
  return static_cast<Slot>(footprint.address - all_descriptors.address);
}

void ask_to_link(Slot a, Slot b) {
  if (a != b) ask_to_watch(name_of_link(index(std::min(a, b)), index(std::max(a, b))));
}

}  // namespace

Slot slot_of(int descriptor) {
  Slot*& lowest = part<DescriptorSlots>().lowest;
  if (lowest == nullptr) lowest = read_links().data();
  return lowest[1 + static_cast<unsigned>(descriptor) % (slot_count - 1)];
}

Range footprint_of(Slot slot) {
  return slot == Slot::all ? all_descriptors : Range{all_descriptors.address + index(slot), 1};
}

void note_use(Slot& first_user) {
  const Slot user = slot_of_last_step();
  if (user == Slot::all) return;
  if (first_user == Slot::all) first_user = user;
  ask_to_link(first_user, user);
}

void note_use_of_files() { ask_to_link(Slot::all, slot_of_last_step()); }

}  // namespace heddle::rt::inline kernel
