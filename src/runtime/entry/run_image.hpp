// A copy of a paused run, from which other runs can go on.
#pragma once

#include "runtime/base/rewind.hpp"

namespace heddle::rt::inline entry {

class Run;

/// It has the program's memory, the threads' stacks, the trace so far, and the bytes of `Run` with the
/// content of its containers. So a new part of `Run` needs no code here, unless its destructor undoes
/// something.
class RunImage {
 public:
  /// Whether the run has left nothing in the kernel, which would not rewind.
  static bool can_hold_run();

  /// `with_policy` is false if no thread has been scheduled yet. Runs then go on under their own policies.
  void take(Run& run, bool with_policy, MemoryImage::Life life);
  void discard();
  [[nodiscard]] bool causes_faults() const { return program_.causes_faults() || runtime_.causes_faults(); }

  /// Before the `Run` is constructed, and after.
  void restore_program() const { program_.restore(); }
  void restore_runtime() const;

 private:
  struct SavedContainer {
    const RunContainer* container;
    Content content;
  };

  void add_parts(Run& run, bool with_policy);
  void add_with_containers(Range bytes);

  MemoryImage program_;
  MemoryImage runtime_;
  Buffer<SavedContainer, 1024> containers_;
  Arena contents_;
  bool forbids_checkpoints_ = false;
};

}  // namespace heddle::rt::inline entry
