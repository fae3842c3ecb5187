// What heddle knows of the bytes in a file, or in a pipe that the run has not made: the inputs among them,
// what their writers had done, and whether they are mapped.
#pragma once

#include <sys/stat.h>

#include <optional>

#include "runtime/base/process.hpp"
#include "runtime/kernel/shared_files.hpp"
#include "runtime/memory/clocks.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline kernel {

struct File {
  enum class Kind : std::uint8_t { regular, pipe, device, random_device, other };

  Kind kind;
  /// A hash of its device and inode.
  Word key;
  /// As `file_behind` last found it.
  Word size;
  /// Of its content, size and offsets. See `synchronise_on`.
  ClockId clock;
  /// Of a pipe: closing an end releases it, and finding the other end closed acquires it.
  /// Of a file that has been locked: closing releases it, and calls on its locks acquire and release it.
  std::optional<ClockId> closings;
  /// When the run last changed it, counted from the run's start.
  std::optional<Time> changed_at;
  /// Likewise for its mode, owner, times or names, which only its `st_ctime` shows.
  std::optional<Time> altered_at;
  /// Of a pipe: the offsets of its next read and write, counted from its start.
  Word bytes_read;
  Word bytes_written;
  /// No byte from this offset on has a shadow.
  Word end_of_shadows;
  /// It has held inputs whose shadows were not kept.
  bool has_lost_inputs;
  bool was_mapped;
  /// It is empty, and stands for a Unix socket that has been bound to its path.
  bool is_socket;
};

struct FileContents : RunPart<FileContents> {
  struct Byte {
    Shadow shadow;
  };

  /// By a hash of the device and the inode.
  RunMap<File*> files;
  /// By a hash of the file and the offset.
  RunMap<Byte> bytes;
  /// Orders threads that signal each other by making and removing files. None until it is needed.
  std::optional<ClockId> names;
  /// Some file, pipe or socket has held an input.
  bool has_carried_inputs = false;
  SharedFiles shared;
};

/// Null until the run forks.
inline SharedFile* shared_part_of(const File& file) {
  return part<FileContents>().shared.entry_for(file.key);
}

/// Null if the descriptor is not open.
File* file_behind(int descriptor);
File& file_with_inode(const struct stat& status);
/// Null if the run has not used the file.
const File* known_file(Word device, Word inode);
Word key_of_file(Word device, Word inode);
bool is_random_device(int descriptor);

/// For a step that uses the file's content, size or offsets, and so may learn what earlier such steps did. It
/// acts as a lock does, which hides no race, since the search tries the steps in each order.
void synchronise_on(const File& file);
/// The call learns which files exist, and so what their makers had done. This hides no race of threads that
/// use unrelated files, since the search also tries their calls in the other order.
void see_names();

/// These bytes have just been written to, or read from, that offset.
void after_writing(File& file, Word offset, Range bytes);
void after_reading(const File& file, Word offset, Range bytes);

/// Inputs have been read back without their shadows.
void note_lost_inputs();
/// The file is read by a way that takes no shadows along.
void note_unfollowed_read(const File& file);

/// Opening the file has emptied it.
void after_truncation(int descriptor);
/// `ftruncate`.
long resize_file(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
