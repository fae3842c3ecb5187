#pragma once

#include <vector>

#include "workers/child.hpp"
#include "workers/pool.hpp"

namespace heddle::workers {

/// Workers on this machine. Each is a `heddle work` with a solver and a copy of the program of its own, so
/// they share no memory and no lock. One starts when its seat first gets a job, or the first since it died.
class LocalPool final : public Pool {
 public:
  LocalPool(const Assignment& assignment, std::size_t seats);
  ~LocalPool() override;

  [[nodiscard]] std::size_t seats() const override { return workers_.size(); }
  void submit(std::size_t seat, const Job& job) override;
  void pause(std::size_t seat, std::size_t parts) override;
  std::optional<Result> wait(Seconds patience) override;

 private:
  std::string briefing_;
  std::vector<std::optional<Child>> workers_;
  /// Those of the workers that have a job, and -1 for the others.
  std::vector<int> sockets_;
  /// The seats whose answers have come. They are served in turn, so that none is starved.
  std::vector<std::size_t> ready_;
};

}  // namespace heddle::workers
