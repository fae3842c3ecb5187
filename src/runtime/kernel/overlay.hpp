// Lays the scratch folder over *home*, the folder in which heddle was started. A relative path that the
// scratch folder lacks is read at home. Before a run changes such a file, the file is copied to the scratch
// folder.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

struct Overlay : RunPart<Overlay> {
  enum class Copy : std::uint8_t { none, file, folder };

  /// By a hash of the name. A file that was copied no longer shows through, even if the run removes it.
  RunMap<Copy> copies;
  bool has_copies = false;
  /// The program can make absolute paths of relative ones.
  bool knows_working_folder = false;
};

/// What a change needs of the file that is there.
enum class Keep : std::uint8_t { name, content };

/// Whether a path that the scratch folder lacks is to be sought at home.
bool shows_through(int folder, const char* path);

/// Copies what the scratch folder lacks of the path, and home has: the folders on the way, and the file.
void copy_from_home(int folder, const char* path, Keep keep);

/// The path is listed, moved or removed. That is a gap for the copy of a folder, which lacks its entries.
void note_whole_folder_used(int folder, const char* path);

// System calls.
long get_working_folder(const SystemCall& call);
long list_folder(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
