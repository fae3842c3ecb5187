#pragma once

#include <map>

#include "workers/child.hpp"
#include "workers/pool.hpp"

namespace heddle::workers {

/// A Dask cluster, reached through cluster.py. It has a seat for each thread of its workers, but Dask alone
/// decides where a job runs, and runs it again if that worker is lost.
class Cluster final : public Pool {
 public:
  /// Waits for the connection. Throws `UserError` if there is none.
  explicit Cluster(std::string address);

  /// Sends the program, for the jobs that follow.
  Cluster& brief(const Assignment& assignment);
  void cancel_jobs();

  [[nodiscard]] Manner manner() const override;
  [[nodiscard]] std::size_t seats() const override { return seats_; }
  void submit(std::size_t seat, const Job& job) override;
  std::optional<Result> wait(Seconds patience) override;

 private:
  std::optional<Result> receive();

  std::string address_;
  Child driver_;
  std::size_t seats_ = 1;
  /// The seats of the jobs that are out, by their numbers.
  std::map<std::uint32_t, std::size_t> jobs_;
  std::uint32_t last_job_ = 0;
};

}  // namespace heddle::workers
