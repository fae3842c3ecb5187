// Lists folders, and keeps the working folder.
//
// A private folder is listed in the order of its names, which is then the same on every machine. As POSIX
// allows, a listing shows the folder as it was when the listing began.
#pragma once

#include <dirent.h>
#include <fcntl.h>

#include "runtime/kernel/overlay.hpp"

namespace heddle::rt::inline kernel {

struct Entry {
  const char* name;
  Word inode;
  /// As `d_type`.
  unsigned char type;
};

struct Folders : RunPart<Folders> {
  /// Goes back to the first working folder.
  ~Folders();

  RunBuffer<Entry, 1 << 24> entries;
  /// By descriptor. Its offset says how many of the entries have been read.
  RunMap<std::span<const Entry>> listings;
  bool has_changed_working_folder = false;
};

/// Calls `visit(descriptor of the folder, entry)` for what the kernel has in a folder, but for `.` and `..`.
/// Returns false if the folder cannot be read.
template <class Visit>
bool for_each_entry(const Path& kernel_path, Visit visit) {
  const long folder = system_call(SYS_open, kernel_path.c_str(), O_RDONLY | O_DIRECTORY);
  if (folder < 0) return false;
  constexpr Word buffer_size = 2048;
  alignas(dirent64) char buffer[buffer_size];
  for (long size = 0; (size = system_call(SYS_getdents64, folder, buffer, sizeof buffer)) > 0;) {
    for (long at = 0; at < size;) {
      const auto& entry = *pointer_to<const dirent64>(address_of(buffer + at));
      const std::string_view name = entry.d_name;
      if (name != "." && name != "..")
        visit(static_cast<int>(folder), Entry{entry.d_name, entry.d_ino, entry.d_type});
      at += entry.d_reclen;
    }
  }
  system_call(SYS_close, folder);
  return true;
}

bool is_empty_folder(const Place& folder);

/// Whether relative paths start at home.
inline bool works_at_home() { return !part<Folders>().has_changed_working_folder; }

// System calls.
long list_folder(const SystemCall& call);
long get_working_folder(const SystemCall& call);
/// `chdir` and `fchdir`.
long change_working_folder(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
