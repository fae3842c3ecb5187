#pragma once

#include <memory>
#include <vector>

#include "support/deadline.hpp"
#include "workers/work.hpp"

namespace heddle::findings {

/// A started program. A runner tells of each covered block only once, and names threads as it meets them, so
/// every run goes through here, whoever asks for it.
class Subject {
 public:
  explicit Subject(Launch launch);

  const Trace& run(const Test& test);
  /// Makes `ThreadId`s mean what they do in `threads`, if need be by starting the program again.
  void use_threads(const std::vector<ThreadName>& threads);

  [[nodiscard]] const ProgramMap& program() const { return program_; }
  /// With all threads named so far.
  [[nodiscard]] const Launch& launch() const { return launch_; }
  /// By `SiteId`.
  [[nodiscard]] const std::vector<bool>& covered() const { return covered_; }
  /// The runs since the last call that covered something new.
  [[nodiscard]] std::vector<Example> take_examples();
  [[nodiscard]] std::vector<std::string> notes() const { return runner_->notes(); }
  /// A run is cut when this is overdue.
  [[nodiscard]] Deadline& deadline() { return deadline_; }

 private:
  std::unique_ptr<Runner> start();

  Launch launch_;
  Deadline deadline_;
  std::unique_ptr<Runner> runner_ = start();
  ProgramMap program_ = runner_->program();
  std::vector<bool> covered_;
  std::vector<Example> examples_;
};

}  // namespace heddle::findings
