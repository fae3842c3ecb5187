#pragma once

#include <sys/types.h>

#include <deque>
#include <optional>
#include <set>

#include "engine/deadline.hpp"
#include "engine/work.hpp"

namespace heddle {

/// Other processes that do jobs. Each gets the assignment and then jobs, as frames on its standard input, and
/// answers each job with its yield, or with nothing if it failed. A local worker is `heddle work`, and takes
/// one job at a time. A cluster is one process too, cluster.py, which says in frame 0 how many it can take.
class Pool {
 public:
  using JobId = std::uint32_t;

  struct Result {
    JobId id = 0;
    /// None if its worker died. That worker has been replaced.
    std::optional<Yield> yield;
  };

  /// `cluster` is the address of a Dask scheduler, or empty for `jobs` local workers.
  Pool(Assignment assignment, unsigned jobs, std::string cluster);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  /// Cancels the jobs that are out.
  ~Pool();

  /// How many jobs may be out at once.
  [[nodiscard]] std::size_t slots() const { return cluster_.empty() ? workers_.size() : cluster_slots_; }
  JobId submit(const Job& job);
  /// Throws `UserError` if the cluster cannot be used.
  std::optional<Result> wait(Seconds patience);

 private:
  struct Worker {
    pid_t process = 0;
    int socket = -1;
    std::set<JobId> jobs;
  };

  Worker start();
  void stop(const Worker& worker) const;
  void hear_from(Worker& worker);

  std::string cluster_;
  std::string assignment_;
  std::vector<Worker> workers_;
  std::size_t cluster_slots_ = 0;
  std::deque<Result> results_;
  JobId last_id_ = 0;
};

/// All of `heddle work`: the other end, on standard input.
void serve_jobs();

}  // namespace heddle
