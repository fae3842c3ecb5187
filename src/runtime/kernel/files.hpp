// System calls that open files or ask about them by their paths. changes.hpp has those that change files.
#pragma once

#include "runtime/base/process.hpp"
#include "runtime/kernel/overlay.hpp"

namespace heddle::rt::inline kernel {

/// A path that a call takes: which argument it is, and the folder that it starts from.
struct PathArgument {
  unsigned position;
  int folder;

  [[nodiscard]] const char* in(const SystemCall& call) const {
    return pointer_to<const char>(call[position]);
  }
};

/// In a call such as `unlink`, and in one such as `unlinkat`, whose argument before the path is its folder.
PathArgument path(unsigned position);
PathArgument path_at(const SystemCall& call, unsigned position);

/// For the flags of `open`.
bool only_reads(Word flags);
/// For flags that may have `AT_SYMLINK_NOFOLLOW`.
Follow follow_by(Word flags);

long open_file(int folder, Word path, Word flags, Word permissions);

/// Passes on a call that only reads the file.
long look_up(SystemCall call, PathArgument path);
/// The same for `stat`, `access` and their kin, which also know the files that are inputs.
long describe_file(const SystemCall& call, PathArgument path);
/// `fstat` and `newfstatat`.
long get_status(const SystemCall& call);

/// `readlink` and `readlinkat`.
long read_link(SystemCall call, PathArgument path);

}  // namespace heddle::rt::inline kernel
