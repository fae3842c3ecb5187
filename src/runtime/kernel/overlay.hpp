// Gives each run a private copy of /tmp, /dev/shm and *home*, the folder in which heddle was started.
//
// The program uses the paths that it would without heddle. Behind each there may be a *real* entry, which no
// run changes, and a *copy*, at the same path below the scratch folder. What a run makes is a copy, and a
// real file is copied before it is changed (copies.hpp). From then on the real entry is *hidden*, with all
// that is below it. A folder that is in both places shows the entries of both (folders.hpp).
//
// Linux's overlayfs does the same, but needs privileges. All the state is in the scratch folder, which the
// runner empties after each run, and which a child process sees too.
#pragma once

#include <sys/stat.h>

#include "runtime/kernel/paths.hpp"

namespace heddle::rt::inline kernel {

/// Which symbolic link in a path's last name is followed.
enum class Follow : std::uint8_t { always, before_slash, never };

/// Where a path leads, in the files that the program sees.
struct Place {
  /// 0, or why the folder that would hold it cannot be reached. `path` is then where the walk ended.
  int error = 0;
  /// Absolute, with no `..` and no symbolic link but in its last name.
  Path path;
  /// What the kernel needs of the way that the path was spelled: "", "/" or "/.".
  const char* ending = "";
  bool has_real = false;
  bool has_copy = false;
  bool is_in_real_folder = false;
  /// Of the real entry if there is one, and else of the copy.
  struct stat status = {};
  /// The device of the file system that it would be on.
  Word device = 0;

  [[nodiscard]] bool exists() const { return has_real || has_copy; }
  [[nodiscard]] bool is_folder() const { return exists() && S_ISDIR(status.st_mode); }
};

/// False under `--allow-side-effects`, and where heddle does not see every call on a path.
bool has_overlay();
/// Whether the run may have made a copy.
bool has_copies();

/// Walks the path as the kernel would, from the folder that the descriptor or `AT_FDCWD` names.
Place locate(int folder, std::string_view path, Follow follow);
/// The path that the kernel knows the entry by, with its ending. For a folder in both places, the real one.
Path kernel_path(const Place& place);

/// Whether runs have their own copy of the path, which is one of the three folders or lies below one.
bool is_private(std::string_view path);
/// Whether a run may also make, remove or replace the entry.
bool has_private_name(std::string_view path);

/// Where the copy of a path is, or would be.
Path path_of_copy(std::string_view path);
/// The path by which the program knows what the kernel has given the path of.
Path visible_path(std::string_view path);
/// Of a folder or file that is open, or of the working folder for `AT_FDCWD`. Empty if there is none.
Path visible_path(int descriptor);

bool is_hidden(std::string_view path);
void hide(std::string_view path);

}  // namespace heddle::rt::inline kernel
