// Copies real files into the scratch folder before a run changes them. None of this changes what the program
// sees, so the call that follows may still fail, and gets its error from the kernel.
#pragma once

#include "runtime/kernel/overlay.hpp"

namespace heddle::rt::inline kernel {

struct Copies : RunPart<Copies> {
  /// By a hash of the device and the inode: the run has opened the real file.
  RunMap<bool> was_opened;
  Word bytes = 0;
  Word entries = 0;
};

/// What a change needs of the entry that is there.
enum class Keep : std::uint8_t {
  /// The call is certain to remove the entry.
  name,
  /// It is certain to empty the file.
  attributes,
  everything,
};

/// For a private place. Afterwards the copy of its folder exists, and it has no real entry. Returns the path
/// for the kernel.
Path make_changeable(const Place& place, Keep keep);

/// The run has opened a file that it has no copy of. The descriptor would not show changes to a later copy.
void note_real_file_opened(int descriptor);

}  // namespace heddle::rt::inline kernel
