// The times of files, on the virtual calendar. A file's time is when the run last wrote it or, for a folder,
// changed its names. Its `st_ctime` also follows its attributes. No other file is newer than the start of the
// run, unless the program has set its times.
#pragma once

#include "runtime/kernel/contents.hpp"

namespace heddle::rt::inline kernel {

struct FileTimes : RunPart<FileTimes> {
  /// By the address of a `File`: the program has set its times, and has not changed it since.
  RunMap<bool> are_set;
};

/// The running thread has just changed the file.
void stamp(File& file);
void stamp_path(int folder, const char* path);
/// The same for the folder that holds the path.
void stamp_parent(int folder, const char* path);

/// The running thread has just changed the mode, owner, times or names of the file that had this status.
void stamp_attributes(const struct stat& status);

/// After `utimensat`, with the kernel's path.
void note_times_set(const SystemCall& call);

/// Passes on a call. If it gives the status of a file, replaces the times in that.
long pass_on_with_virtual_times(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
