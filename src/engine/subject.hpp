#pragma once

#include <memory>
#include <vector>

#include "engine/coverage_log.hpp"
#include "engine/deadline.hpp"
#include "runner/runner.hpp"

namespace heddle {

/// A started program. A runner tells of each covered block only once, and names threads as it meets them, so
/// every run goes through here, whoever asks for it.
class Subject {
 public:
  /// `coverage` is made if it is null, and may serve several subjects of one executable.
  Subject(Launch launch, std::shared_ptr<CoverageLog> coverage);

  const Trace& run(const Test& test);
  [[nodiscard]] RunFunction run_function() {
    return [this](const Test& test) -> const Trace& { return run(test); };
  }

  [[nodiscard]] const ProgramMap& program() const { return coverage_->program(); }
  /// With all threads named so far.
  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] const std::shared_ptr<CoverageLog>& coverage() const { return coverage_; }
  /// By `SiteId`: the blocks that this subject's own runs have covered.
  [[nodiscard]] const std::vector<bool>& covered() const { return covered_; }
  /// The first run, and each that covered a new branch.
  [[nodiscard]] const std::vector<Test>& covering_tests() const { return covering_tests_; }
  [[nodiscard]] std::vector<std::string> notes() const { return runner_->notes(); }
  /// A run that is still going then is cut.
  [[nodiscard]] Deadline& deadline() { return deadline_; }

 private:
  Launch launch_;
  Deadline deadline_;
  std::unique_ptr<Runner> runner_;
  std::shared_ptr<CoverageLog> coverage_;
  std::vector<bool> covered_;
  std::vector<Test> covering_tests_;
  std::uint64_t runs_ = 0;
};

}  // namespace heddle
