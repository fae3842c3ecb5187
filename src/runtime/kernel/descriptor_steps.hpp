// Which steps on descriptors conflict.
//
// A footprint must follow from its thread's own history, or a step that the search moves could turn into
// another. So it cannot name what a descriptor leads to, and names the descriptor's number. The numbers fall
// into *slots*, each of which is one byte of `all_descriptors`. A call that changes the table of descriptors,
// or uses a file, writes all the slots.
//
// The search begins with the guess that different slots have nothing to do with each other. When steps in two
// slots meet at one object, such as the two ends of a pipe, the run asks to watch the *link* between these
// slots, and the search starts over. Linked slots have the same footprint.
#pragma once

#include "runtime/base/layout.hpp"
#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

inline constexpr unsigned slot_count = 64;

/// Slot 0 stands for all of them.
enum class Slot : std::uint8_t { all = 0 };

/// The footprint of a step on the table of descriptors, on files, or on anything else of the kernel's.
inline constexpr Range all_descriptors = {layout::pseudo_object(layout::Pseudo::descriptors).address,
                                          slot_count};

struct DescriptorSlots : RunPart<DescriptorSlots> {
  /// For each slot, the lowest that it is linked to. Null until a run needs it.
  Slot* lowest = nullptr;
};

Slot slot_of(int descriptor);
Range footprint_of(Slot slot);

/// The running thread's last step uses an object. `first_user` is the object's record of who else has.
void note_use(Slot& first_user);
/// The running thread's last step has found a descriptor that leads to a file.
void note_use_of_files();

}  // namespace heddle::rt::inline kernel
