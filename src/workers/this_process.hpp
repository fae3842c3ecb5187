#pragma once

#include "workers/explorer.hpp"
#include "workers/pool.hpp"

namespace heddle::workers {

/// One slot, whose job is done by whoever waits for it.
class ThisProcess final : public Pool {
 public:
  explicit ThisProcess(Explorer& explorer) : explorer_(explorer) {}

  [[nodiscard]] std::size_t slots() const override { return 1; }
  void submit(std::size_t /*slot*/, const Job& job) override { job_ = job; }
  std::optional<Reply> wait(Seconds /*timeout*/) override { return Reply{0, explorer_.explore(job_)}; }

 private:
  Explorer& explorer_;
  Job job_;
};

}  // namespace heddle::workers
