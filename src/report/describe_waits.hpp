// What the threads of a deadlock or a hang wait for.
#pragma once

#include <string>
#include <vector>

#include "report/memory_names.hpp"

namespace heddle::report {

struct Wait {
  /// Such as "waits for queue.lock, which thread 2 holds".
  std::string text;
  /// If it waits for a lock: its name, and who holds it.
  std::string lock;
  std::vector<HeldLock> holds;

  /// The text as a step's action: "wait for ...".
  [[nodiscard]] std::string action() const;
};

/// For a thread that `is_stuck`.
Wait describe_wait(const Trace& trace, const PendingThread& thread, MemoryNames& names);

}  // namespace heddle::report
