#pragma once

#include <optional>

#include "support/deadline.hpp"
#include "workers/work.hpp"

namespace heddle::workers {

/// Somewhere to have jobs done. It has numbered *seats*, each for one job at a time.
class Pool {
 public:
  struct Manner {
    /// A seat is one worker, which can pause when asked, and go on from its last job.
    bool is_near = true;
    /// While another seat waits for work, and otherwise.
    Seconds shortest_slice{0.002};
    Seconds usual_slice{0.1};
    /// Slices grow with the pool, so that all its results together do not swamp this process.
    Seconds slice_per_seat{0.01};
  };

  struct Result {
    std::size_t seat = 0;
    /// None if its worker died. The seat can be used again.
    std::optional<Yield> yield;
  };

  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  virtual ~Pool() = default;

  [[nodiscard]] virtual Manner manner() const { return {}; }
  /// At least one. It may change while jobs are out.
  [[nodiscard]] virtual std::size_t seats() const = 0;
  virtual void submit(std::size_t seat, const Job& job) = 0;
  /// Asks a near worker to end its job now, and to leave `parts` units.
  virtual void pause(std::size_t /*seat*/, std::size_t /*parts*/) {}
  /// An error that a job met is thrown here.
  virtual std::optional<Result> wait(Seconds patience) = 0;
};

}  // namespace heddle::workers
