#include "engine/triage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/shrink.hpp"
#include "report/describe.hpp"

namespace heddle {
namespace {

/// How many runs with one failure are tried before it is given up.
constexpr unsigned max_attempts = 3;
constexpr Seconds shrinking_time{1};

}  // namespace

void Triage::screen(const Test& test, const Trace& trace, std::uint64_t run) {
  for (const Failure& failure : trace.failures) {
    const std::uint64_t fingerprint = fingerprint_of(trace, failure);
    if (settled_.contains(fingerprint)) continue;
    Signature signature = signature_of(subject_.program(), trace, failure);
    Record& record = records_.try_emplace(signature, Record{failure.site}).first->second;
    if (!kinds_.has(failure.kind) || record.confirmed || record.attempts >= max_attempts) {
      settled_.insert(fingerprint);
    } else if (std::ranges::find(suspects_, signature, &Suspect::signature) == suspects_.end()) {
      suspects_.push_back({std::move(signature), test_to_reach(test, trace, failure), run});
    }
  }
}

void Triage::examine() {
  Deadline& deadline = subject_.deadline();
  const Clock::time_point end_of_search = deadline.when();
  for (const Suspect& suspect : std::exchange(suspects_, {})) {
    // One run can hold hundreds of races. Past the end of the search, they go unshrunk.
    deadline.set_after(Clock::now() < end_of_search ? shrinking_time : Seconds{0});
    Record& record = records_[suspect.signature];
    record.attempts++;
    record.confirmed = confirm(suspect, shrink(suspect.test, suspect.signature, subject_.program(),
                                               subject_.run_function(), deadline));
    found_fatal_ = found_fatal_ || (record.confirmed && is_fatal(suspect.signature.kind));
  }
  deadline.set(end_of_search);
}

bool Triage::confirm(const Suspect& suspect, const std::vector<Test>& candidates) {
  const std::unique_ptr<Runner> runner = start_runner(subject_.launch(), {.back_end = BackEnd::plain});
  for (const Test& candidate : candidates) {
    Test explained = candidate;
    explained.explain = true;
    const Trace& trace = runner->run(explained);
    const Failure* failure = find_failure(subject_.program(), trace, suspect.signature);
    if (failure == nullptr) continue;

    Finding finding = describe_failure(subject_.program(), trace, *failure);
    finding.run = suspect.run;
    Witness witness{.launch = subject_.launch(),
                    .test = candidate,
                    .finding = suspect.signature,
                    .message = finding.message};
    sink_(std::move(finding), std::move(witness));
    return true;
  }
  return false;
}

void Triage::add_caveats(CaveatLog& log) const {
  for (const auto& [signature, record] : records_) {
    const std::string_view kind = name_of(signature.kind);
    if (kinds_.has(signature.kind) && !record.confirmed)
      log.add(
          Caveat::Kind::reason,
          fmt::format(
              "a run met a failure ({}) that did not happen again in a new process; the program may depend "
              "on something that heddle does not control",
              kind),
          record.site);
    if (!kinds_.has(signature.kind) && is_fatal(signature.kind))
      log.add(Caveat::Kind::assumption, fmt::format("a thread goes no further than an ignored {}", kind),
              record.site);
  }
}

}  // namespace heddle
