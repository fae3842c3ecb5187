#include "findings/program_under_test.hpp"

#include <algorithm>
#include <utility>

#include "findings/rerun.hpp"
#include "findings/stale_reads.hpp"

namespace heddle::findings {

ProgramUnderTest::ProgramUnderTest(runner::Launch launch)
    : launch_(std::move(launch)), covered_(map_.sites.size()) {}

std::unique_ptr<runner::Runner> ProgramUnderTest::start() {
  const auto should_stop = [this] { return deadline_.is_overdue() || (must_stop_ && must_stop_()); };
  return runner::start_runner(launch_, {.should_stop = should_stop});
}

void ProgramUnderTest::use_threads(const std::vector<ThreadName>& threads) {
  const bool is_prefix = std::ranges::mismatch(threads, launch_.threads).in1 == threads.end();
  const bool has_only_main = threads.size() == 1;
  if (is_prefix || has_only_main) return;
  launch_.threads = threads;
  // The old process ends before the new one starts.
  runner_.reset();
  runner_ = start();
}

const Trace& ProgramUnderTest::run(const Test& test) {
  const bool needs_all_blocks = !lost_blocks_.empty() && !test.recording.full_coverage;
  if (needs_all_blocks) {
    with_full_coverage_ = test;
    with_full_coverage_.recording.full_coverage = true;
  }
  const Trace& trace = runner_->run(needs_all_blocks ? with_full_coverage_ : test);
  if (trace.threads.size() > launch_.threads.size())
    launch_.threads.assign(trace.threads.begin(), trace.threads.end());
  const bool counts = note_coverage(test, trace);
  if (counts && !needs_all_blocks) return trace;
  with_new_blocks_ = trace;
  with_new_blocks_.covered = new_blocks_;
  return with_new_blocks_;
}

bool ProgramUnderTest::note_coverage(const Test& test, const Trace& trace) {
  new_blocks_.clear();
  for (const SiteId block : trace.covered)
    if (!covered_[index(block)]) new_blocks_.push_back(block);
  if (new_blocks_.empty()) return true;
  if (!is_allowed(trace)) {
    lost_blocks_.insert(new_blocks_.begin(), new_blocks_.end());
    new_blocks_.clear();
    return false;
  }
  for (const SiteId block : new_blocks_) {
    covered_[index(block)] = true;
    lost_blocks_.erase(block);
  }
  covering_runs_.push_back(
      {{test_to_repeat(test, trace, events_made(trace).size()), launch_.threads}, new_blocks_});
  return true;
}

std::vector<CoveringRun> ProgramUnderTest::take_covering_runs() { return std::exchange(covering_runs_, {}); }

}  // namespace heddle::findings
