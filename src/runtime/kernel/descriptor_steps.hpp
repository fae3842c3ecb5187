// Which steps on descriptors conflict.
//
// Each pipe, connection or other object has a *slot*, which is one byte of `all_descriptors`, and a call on
// the object writes that byte. A call that only takes a new number or connects writes `Slot::table`. A call
// that frees a number, or uses a file, writes all the slots.
//
// That rests on two guesses. When a run shows one to be wrong, it asks to watch a pseudo-object, and the
// search starts over.
//
//  - Steps in different slots have nothing to do with each other. If two meet at one object, as an epoll set
//    and its member do, and nothing else orders them, their slots are *linked*, and have the same footprint.
//  - What a number leads to follows from the thread's own past. Otherwise a step that the search moves could
//    turn into another. If a use races with the opening or closing of its number, the number is *contested*,
//    and calls on it write all the slots.
#pragma once

#include "runtime/base/layout.hpp"
#include "runtime/memory/clocks.hpp"

namespace heddle::rt::inline kernel {

inline constexpr unsigned slot_count = 64;

/// The others belong to objects.
enum class Slot : std::uint8_t { all, table, first_of_objects };

/// The footprint of a step on files, or on anything else of the kernel's.
inline constexpr Range all_descriptors = {layout::pseudo_object(layout::Pseudo::descriptors).address,
                                          slot_count};

struct DescriptorSlots : RunPart<DescriptorSlots> {
  /// For each slot, the lowest that it is linked to. Null until a run needs it.
  Slot* lowest = nullptr;
  /// By the thread that has made them.
  RunMap<unsigned> object_counts;
};

/// For an object that the running thread makes. It depends on that thread's history alone.
Slot new_slot();
Range footprint_of(Slot slot);

/// Some things that threads have done.
class Deeds {
 public:
  /// The running thread does one now.
  void add() { epochs_.raise(current().rank, current_clock()[current().rank]); }
  [[nodiscard]] bool have_all_happened_before() const { return alone() || current_clock().covers(epochs_); }

 private:
  Clock epochs_;
};

/// The steps that have used an object.
struct Users {
  /// That of the last one, unless it wrote all slots.
  Slot slot = Slot::all;
  Deeds steps;
};

/// The running thread's last step uses an object. Call it before acquiring the object's clock.
void note_use(Users& users);
/// The running thread's last step uses a file, or something else that has no slot.
void note_use_of_files();

bool is_contested(int descriptor);
void contest(int descriptor);

}  // namespace heddle::rt::inline kernel
