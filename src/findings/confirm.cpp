#include "findings/confirm.hpp"

#include <algorithm>

#include "findings/baseline.hpp"
#include "findings/shrink.hpp"
#include "findings/stale_reads.hpp"
#include "findings/stronger_orders.hpp"
#include "report/describe.hpp"
#include "report/java_races.hpp"

namespace heddle::findings {
namespace {

/// A run on real threads, which also records its output, takes several times as long as the search's did.
constexpr int patience_factor = 3;
/// One trial of a long run can take all the time that shrinking usually has.
constexpr int shrinking_factor_of_long_run = 15;

bool has_timed_out(const Trace& trace) {
  return std::ranges::count(trace.gaps, GapKind::run_timed_out, &GapRecord::kind) != 0;
}

/// Adds a row ahead of the failure's. The rows after it refer only to earlier ones.
void mention_unrecorded_steps(std::vector<report::Step>& steps, std::uint32_t count) {
  if (count == 0 || steps.empty()) return;
  const auto failing = std::min(std::ranges::find_if(steps, &report::Step::fails), steps.end() - 1);
  steps.insert(failing, {.thread = failing->thread,
                         .action = "(" + std::to_string(count) + " steps of this long run were not recorded)",
                         .place = failing->place});
}

ConfirmedFinding finding_of(const ProgramUnderTest& program, const Test& test, const Trace& trace,
                            const Failure& failure) {
  ConfirmedFinding confirmed{
      explain(program.map(), trace, failure),
      {.launch = program.launch(), .test = test, .finding = signature_of(program.map(), trace, failure)}};
  confirmed.witness.message = confirmed.finding.message;
  return confirmed;
}

/// See `Confirmation::confirmed`.
std::vector<ConfirmedFinding> findings_with(const ProgramUnderTest& program, const Test& test,
                                            const Trace& trace, const Failure& failure) {
  std::vector<ConfirmedFinding> all = {finding_of(program, test, trace, failure)};
  if (report::library_class_of(trace, failure).empty()) return all;
  for (const Failure& other : trace.failures) {
    const bool is_in_library = !report::library_class_of(trace, other).empty();
    if (is_in_library && &other != &failure && is_allowed(trace, other))
      all.push_back(finding_of(program, test, trace, other));
  }
  return all;
}

}  // namespace

report::Finding explain(const ProgramMap& program, const Trace& trace, const Failure& failure) {
  report::Finding finding = report::describe_failure(program, trace, failure);
  mention_unrecorded_steps(finding.steps, trace.unrecorded_steps);
  finding.stronger_orders = stronger_orders(program, trace, failure);
  finding.fingerprint = lasting_fingerprint_of(program, trace, failure);
  return finding;
}

Confirmation confirm(ProgramUnderTest& program, const UnconfirmedFailure& failure, Seconds shrinking_time,
                     const Deadline& deadline) {
  if (deadline.is_overdue()) return {.ran_out_of_time = true};
  program.use_threads(failure.run.threads);
  if (failure.run.test.limits.max_unrecorded_steps != 0) shrinking_time *= shrinking_factor_of_long_run;
  program.deadline().set(after(shrinking_time));
  const std::vector<Test> candidates = shrink(program, failure.run.test, failure.signature);

  runner::RunnerOptions options{.back_end = runner::BackEnd::plain,
                                .should_stop = [&] { return deadline.is_overdue(); }};
  options.patience *= patience_factor;
  const auto plain = runner::start_runner(program.launch(), options);
  for (const Test& candidate : candidates) {
    if (deadline.is_overdue()) return {.ran_out_of_time = true};
    Test explained = candidate;
    explained.recording.explain = true;
    const Trace& trace = plain->run(explained);
    const Failure* repeated = find_failure(program.map(), trace, failure.signature);
    // The other candidates are no shorter.
    if (repeated == nullptr && has_timed_out(trace)) return {.ran_out_of_time = true};
    if (repeated == nullptr) continue;
    return {findings_with(program, candidate, trace, *repeated)};
  }
  return {};
}

}  // namespace heddle::findings
