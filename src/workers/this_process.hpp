#pragma once

#include "workers/explorer.hpp"
#include "workers/pool.hpp"

namespace heddle::workers {

/// One seat, whose job is done by whoever waits for it.
class ThisProcess final : public Pool {
 public:
  explicit ThisProcess(Explorer& explorer) : explorer_(explorer) {}

  [[nodiscard]] std::size_t seats() const override { return 1; }
  void submit(std::size_t /*seat*/, const Job& job) override { job_ = job; }
  std::optional<Result> wait(Seconds /*patience*/) override { return Result{0, explorer_.explore(job_)}; }

 private:
  Explorer& explorer_;
  Job job_;
};

}  // namespace heddle::workers
