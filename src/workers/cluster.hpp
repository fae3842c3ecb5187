#pragma once

#include <map>

#include "workers/child.hpp"
#include "workers/pool.hpp"

namespace heddle::workers {

/// A Dask cluster, reached through cluster.py. It has a slot for each thread of its workers, but Dask alone
/// decides where a job runs, and runs it again if that worker is lost.
class Cluster final : public Pool {
 public:
  /// Waits for the connection. Throws `UserError` if there is none.
  explicit Cluster(std::string address);

  /// Sends the program and the options, for the jobs that follow.
  void configure(const SearchConfiguration& search);
  void cancel_jobs();

  [[nodiscard]] Traits traits() const override;
  [[nodiscard]] std::size_t slots() const override { return slots_; }
  void submit(std::size_t slot, const Job& job) override;
  std::optional<Reply> wait(Seconds timeout) override;

 private:
  std::optional<Reply> receive();

  std::string address_;
  Child driver_;
  std::size_t slots_ = 1;
  /// The slots of the jobs that are out, by their numbers.
  std::map<std::uint32_t, std::size_t> jobs_;
  std::uint32_t last_job_ = 0;
};

}  // namespace heddle::workers
