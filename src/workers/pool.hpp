#pragma once

#include <optional>

#include "support/deadline.hpp"
#include "workers/job.hpp"

namespace heddle::workers {

/// Somewhere to have jobs done. A pool has numbered worker slots, each for one job at a time.
class Pool {
 public:
  struct Traits {
    /// A slot is always the same worker, which can pause when asked, and go on from its last job.
    bool is_local = true;
    /// While another slot waits for work.
    Seconds shortest_slice{0.002};
    Seconds usual_slice{0.1};
    /// Slices grow with the pool, so that all its results together do not swamp this process.
    Seconds slice_per_slot{0.01};
  };

  struct Reply {
    std::size_t slot = 0;
    /// None if the worker died. The slot can be used again.
    std::optional<JobResult> result;
  };

  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  virtual ~Pool() = default;

  [[nodiscard]] virtual Traits traits() const { return {}; }
  /// At least one. The number may change while jobs are out.
  [[nodiscard]] virtual std::size_t slots() const = 0;
  virtual void submit(std::size_t slot, const Job& job) = 0;
  /// Asks a local worker to end its job now, and to leave `parts` units.
  virtual void pause(std::size_t /*slot*/, std::size_t /*parts*/) {}
  /// An error that a job met is thrown here.
  virtual std::optional<Reply> wait(Seconds timeout) = 0;
};

}  // namespace heddle::workers
