// What heddle knows of a file beside the kernel, and every process of a run has to know. From the first
// `fork` on, it lies in memory that they share.
#pragma once

#include <optional>

#include "runtime/base/process.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline kernel {

struct SharedFile {
  /// As `File::key`.
  std::optional<Word> key;
  /// As `File::changed_at` and `FileTimes::are_set`, once a process has changed either since the first fork.
  std::optional<Time> changed_at;
  std::optional<bool> has_set_times;
  /// As `File::altered_at`.
  std::optional<Time> altered_at;
  /// A process has mapped it while there were others, which have no steps on those bytes.
  bool is_mapped;
  bool is_mapped_to_write;
};

class SharedFiles {
 public:
  SharedFiles() = default;
  SharedFiles(const SharedFiles&) = delete;
  SharedFiles& operator=(const SharedFiles&) = delete;
  ~SharedFiles();

  /// Before a fork.
  void share();
  /// Makes the entry if there is none. Null until the run forks.
  SharedFile* entry_for(Word key);

 private:
  static constexpr Word capacity = 1 << 14;

  SharedFile* entries_ = nullptr;
};

}  // namespace heddle::rt::inline kernel
