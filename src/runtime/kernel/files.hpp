// System calls that name files. A run works in a scratch folder, where it may write.
#pragma once

#include "runtime/base/process.hpp"
#include "runtime/kernel/write_rule.hpp"
#include "trace/effect.hpp"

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

struct PathChange {
  PathArgument path;
  Change change;
};

using PathChanges = SmallVector<PathChange, 2>;

/// What the call would change. Empty if that is nothing, or heddle does not know the call.
PathChanges changes_of(const SystemCall& call);

long open_file(int folder, Word path, Word flags, Word permissions);

/// Passes on a call that only reads the file.
long look_up(SystemCall call, PathArgument path);
/// The same for `stat`, `access` and their kin, which also know the files that are inputs.
long describe_file(const SystemCall& call, PathArgument path);
/// `fstat` and `newfstatat`.
long get_status(const SystemCall& call);

/// Passes on a call that changes files, if the guard allows it.
long change_files(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
