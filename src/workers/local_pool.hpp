#pragma once

#include <deque>
#include <vector>

#include "workers/child.hpp"
#include "workers/pool.hpp"

namespace heddle::workers {

/// Workers on this machine. Each is a `heddle work` with a solver and a copy of the program of its own, so
/// they share no memory and no lock. One starts when its slot first gets a job, or the first since it died.
class LocalPool final : public Pool {
 public:
  LocalPool(const SearchConfiguration& search, std::size_t slots);
  ~LocalPool() override;

  [[nodiscard]] std::size_t slots() const override { return workers_.size(); }
  void submit(std::size_t slot, const Job& job) override;
  void pause(std::size_t slot, std::size_t parts) override;
  std::optional<Reply> wait(Seconds timeout) override;

  void add_slot();
  /// Those of the workers that have a job.
  [[nodiscard]] std::vector<int> awaited_sockets() const;

 private:
  static constexpr int no_socket = -1;

  /// Encoded.
  std::string configuration_;
  std::deque<std::optional<Child>> workers_;
  /// Only a worker that has a job has its socket here.
  std::vector<int> sockets_;
  /// The slots whose answers have come. They are served in turn, so that none is starved.
  std::vector<std::size_t> ready_;
};

}  // namespace heddle::workers
