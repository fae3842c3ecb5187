#include "engine/subject.hpp"

namespace heddle {

Subject::Subject(Launch launch, std::shared_ptr<CoverageLog> coverage)
    : launch_(std::move(launch)),
      runner_(start_runner(launch_, {.should_stop = [this] { return deadline_.passed(); }})),
      coverage_(coverage ? std::move(coverage) : std::make_shared<CoverageLog>(runner_->program())),
      covered_(program().sites.size()) {}

const Trace& Subject::run(const Test& test) {
  const Trace& trace = runner_->run(test);
  runs_++;
  if (trace.threads.size() > launch_.threads.size())
    launch_.threads.assign(trace.threads.begin(), trace.threads.end());
  if (trace.covered.empty()) return trace;

  for (const SiteId block : trace.covered) covered_[index(block)] = true;
  if (coverage_->add(trace.covered, runs_) || runs_ == 1)
    covering_tests_.push_back(test_to_repeat(test, trace));
  return trace;
}

}  // namespace heddle
