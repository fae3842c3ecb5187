#include "findings/program_under_test.hpp"

#include <algorithm>
#include <utility>

#include "findings/rerun.hpp"

namespace heddle::findings {

ProgramUnderTest::ProgramUnderTest(runner::Launch launch)
    : launch_(std::move(launch)), covered_(map_.sites.size()) {}

std::unique_ptr<runner::Runner> ProgramUnderTest::start() {
  return runner::start_runner(launch_, {.should_stop = [this] { return deadline_.is_overdue(); }});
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
  const Trace& trace = runner_->run(test);
  if (trace.threads.size() > launch_.threads.size())
    launch_.threads.assign(trace.threads.begin(), trace.threads.end());
  std::vector<SiteId> new_blocks;
  for (const SiteId block : trace.covered) {
    if (!covered_[index(block)]) new_blocks.push_back(block);
    covered_[index(block)] = true;
  }
  if (!new_blocks.empty())
    covering_runs_.push_back({{test_to_repeat(test, trace), launch_.threads}, std::move(new_blocks)});
  return trace;
}

std::vector<CoveringRun> ProgramUnderTest::take_covering_runs() { return std::exchange(covering_runs_, {}); }

}  // namespace heddle::findings
