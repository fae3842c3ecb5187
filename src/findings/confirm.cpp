#include "findings/confirm.hpp"

#include "findings/shrink.hpp"
#include "report/describe.hpp"

namespace heddle::findings {

std::optional<ConfirmedFinding> confirm(ProgramUnderTest& program, const UnconfirmedFailure& failure,
                                        Seconds shrinking_time) {
  program.use_threads(failure.run.threads);
  program.deadline().set(after(shrinking_time));
  const std::vector<Test> candidates = shrink(program, failure.run.test, failure.signature);

  const auto plain = runner::start_runner(program.launch(), {.back_end = runner::BackEnd::plain});
  for (const Test& candidate : candidates) {
    Test explained = candidate;
    explained.recording.explain = true;
    const Trace& trace = plain->run(explained);
    const Failure* repeated = find_failure(program.map(), trace, failure.signature);
    if (repeated == nullptr) continue;
    ConfirmedFinding confirmed{report::describe_failure(program.map(), trace, *repeated),
                               {.launch = program.launch(), .test = candidate, .finding = failure.signature}};
    confirmed.witness.message = confirmed.finding.message;
    return confirmed;
  }
  return std::nullopt;
}

}  // namespace heddle::findings
