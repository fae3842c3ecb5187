#include "findings/confirm.hpp"

#include "findings/shrink.hpp"
#include "report/describe.hpp"

namespace heddle::findings {

std::optional<Confirmed> confirm(Subject& subject, const Suspect& suspect, Seconds shrinking) {
  const ProgramMap& program = subject.program();
  subject.use_threads(suspect.run.threads);
  subject.deadline().set(after(shrinking));
  const RunFunction run = [&](const Test& test) -> const Trace& { return subject.run(test); };
  const std::vector<Test> candidates =
      shrink(suspect.run.test, suspect.signature, program, run, subject.deadline());

  const std::unique_ptr<Runner> runner = start_runner(subject.launch(), {.back_end = BackEnd::plain});
  for (const Test& candidate : candidates) {
    Test explained = candidate;
    explained.explain = true;
    const Trace& trace = runner->run(explained);
    const Failure* failure = find_failure(program, trace, suspect.signature);
    if (failure == nullptr) continue;
    Confirmed confirmed{describe_failure(program, trace, *failure),
                        {.launch = subject.launch(), .test = candidate, .finding = suspect.signature}};
    confirmed.witness.message = confirmed.finding.message;
    return confirmed;
  }
  return std::nullopt;
}

}  // namespace heddle::findings
