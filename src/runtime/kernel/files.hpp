// System calls that name files.
//
// A run works in a scratch folder, where it may write. A relative path that is not there is read from the
// folder in which heddle was started.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

/// A path that a call takes: which argument it is, and the folder that it starts from.
struct PathArgument {
  unsigned position;
  int folder;
};

/// In a call such as `unlink`, and in one such as `unlinkat`, whose argument before the path is its folder.
PathArgument path(unsigned position);
PathArgument path_at(const SystemCall& call, unsigned position);

long open_file(int folder, Word path, Word flags, Word permissions);

/// Passes on a call that only reads the file.
long look_up(SystemCall call, PathArgument path);
/// The same for `stat`, `access` and their kin, which also know the files that are inputs.
long describe_file(const SystemCall& call, PathArgument path);

/// Passes on a call that changes the files, if the guard allows it.
long change_files(const SystemCall& call, std::initializer_list<PathArgument> paths);

}  // namespace heddle::rt::inline kernel
