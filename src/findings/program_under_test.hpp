#pragma once

#include <functional>
#include <memory>
#include <set>
#include <vector>

#include "runner/runner.hpp"
#include "support/deadline.hpp"

namespace heddle::findings {

/// A test with the table that names its threads. Addresses depend on that table too.
struct RecordedRun {
  Test test;
  std::vector<ThreadName> threads;
};

/// A run that covered `blocks`, which no earlier run of its process had covered.
struct CoveringRun {
  RecordedRun run;
  std::vector<SiteId> blocks;
};

/// A started program. A runner reports each covered block only once, and names threads as it meets them, so
/// every run goes through here, whether it is for searching or for shrinking.
class ProgramUnderTest {
 public:
  explicit ProgramUnderTest(runner::Launch launch);

  /// A run that the memory model forbids covers nothing.
  const Trace& run(const Test& test);
  /// Makes `ThreadId`s mean what they do in `threads`, if need be by starting the program again.
  void use_threads(const std::vector<ThreadName>& threads);

  [[nodiscard]] const ProgramMap& map() const { return map_; }
  /// With all threads named so far.
  [[nodiscard]] const runner::Launch& launch() const { return launch_; }
  /// By `SiteId`.
  [[nodiscard]] const std::vector<bool>& covered() const { return covered_; }
  /// Those since the last call.
  [[nodiscard]] std::vector<CoveringRun> take_covering_runs();
  [[nodiscard]] std::vector<std::string> notes() const { return runner_->notes(); }
  /// A run is cut when this is overdue.
  [[nodiscard]] Deadline& deadline() { return deadline_; }
  /// It is also cut when this returns true. An empty function never does.
  void stop_runs_if(std::function<bool()> must_stop) { must_stop_ = std::move(must_stop); }
  [[nodiscard]] std::uint64_t private_bytes(std::uint64_t exact_above) const {
    return runner_->private_bytes(exact_above);
  }

 private:
  std::unique_ptr<runner::Runner> start();
  /// Fills `new_blocks_`. Returns false if the run reached new blocks, and they do not count.
  bool note_coverage(const Test& test, const Trace& trace);

  runner::Launch launch_;
  Deadline deadline_;
  std::function<bool()> must_stop_;
  std::unique_ptr<runner::Runner> runner_ = start();
  ProgramMap map_ = runner_->program();
  std::vector<bool> covered_;
  std::vector<CoveringRun> covering_runs_;

  /// Only forbidden runs have reached these. The runner reports them again only if it is asked for all
  /// blocks.
  std::set<SiteId> lost_blocks_;
  // Of the last run:
  std::vector<SiteId> new_blocks_;
  Test with_full_coverage_;
  Trace with_new_blocks_;
};

}  // namespace heddle::findings
