#include "findings/subject.hpp"

#include <algorithm>
#include <utility>

#include "findings/rerun.hpp"

namespace heddle::findings {

Subject::Subject(Launch launch) : launch_(std::move(launch)), covered_(program_.sites.size()) {}

std::unique_ptr<Runner> Subject::start() {
  return start_runner(launch_, {.should_stop = [this] { return deadline_.is_overdue(); }});
}

void Subject::use_threads(const std::vector<ThreadName>& threads) {
  const bool agrees = std::ranges::mismatch(threads, launch_.threads).in1 == threads.end();
  if (agrees || threads.size() == 1) return;
  launch_.threads = threads;
  runner_.reset();
  runner_ = start();
}

const Trace& Subject::run(const Test& test) {
  const Trace& trace = runner_->run(test);
  if (trace.threads.size() > launch_.threads.size())
    launch_.threads.assign(trace.threads.begin(), trace.threads.end());
  std::vector<SiteId> fresh;
  for (const SiteId block : trace.covered) {
    if (!covered_[index(block)]) fresh.push_back(block);
    covered_[index(block)] = true;
  }
  if (!fresh.empty()) examples_.push_back({{test_to_repeat(test, trace), launch_.threads}, std::move(fresh)});
  return trace;
}

std::vector<Example> Subject::take_examples() { return std::exchange(examples_, {}); }

}  // namespace heddle::findings
