#include "engine/explorer.hpp"

#include <algorithm>
#include <utility>

#include "engine/shrink.hpp"
#include "engine/watch_set.hpp"

namespace heddle {

Explorer::Explorer(Subject& subject, const Assignment& assignment)
    : subject_(subject),
      entry_(strategy_named(assignment.strategy)),
      solver_({.should_stop = [this] { return subject_.deadline().is_overdue(); }}),
      context_{.program = subject.program(),
               .solver = solver_,
               .options = assignment.options,
               .covered = subject.covered()} {}

void Explorer::start_tally() {
  strategy_.reset();
  runs_ = executions_ = 0;
  solver_figures_before_ = solver_.statistics().figures;
}

void Explorer::take_up(const Unit& unit) {
  start_tally();
  left_ = taken_ = unit;
  subject_.use_threads(unit.threads);
  context_.watched = unit.watched;
  strategy_ = entry_.make(context_);
  if (unit.work) strategy_->take_over(*unit.work);
}

const Trace& Explorer::execute(const Test& test) {
  if (!context_.options.targets.empty() && test.targets.empty()) {
    with_targets_ = test;
    with_targets_.targets = context_.options.targets;
    return execute(with_targets_);
  }
  const Trace& trace = subject_.run(test);
  runs_++;
  executions_ += trace.is_execution();
  for (const SiteId block : trace.covered) context_.covered[index(block)] = true;
  if (!trace.racing.empty()) watch(context_.watched, trace.racing);
  if (!trace.failures.empty()) screen(test, trace);
  return trace;
}

void Explorer::screen(const Test& test, const Trace& trace) {
  for (const Failure& failure : trace.failures) {
    if (++sightings_[fingerprint_of(trace, failure)] > max_confirmations) continue;
    if (!context_.options.settings.kinds.has(failure.kind)) {
      if (is_fatal(failure.kind))
        yield_.caveats.add(Caveat::Kind::assumption,
                           "a thread goes no further than an ignored " + std::string(name_of(failure.kind)),
                           failure.site);
      continue;
    }
    Signature signature = signature_of(context_.program, trace, failure);
    if (++suspicions_[signature] > max_confirmations) continue;
    yield_.suspects.push_back({std::move(signature),
                               failure.site,
                               {test_to_reach(test, trace, failure), subject_.launch().threads},
                               runs_});
  }
}

Explorer::Stop Explorer::advance(const Job& job) {
  const Deadline& deadline = subject_.deadline();
  const Clock::time_point pause = std::min(after(Seconds(job.seconds)), deadline.when());
  for (std::uint64_t runs = 0; runs < job.max_runs; runs++) {
    const Test* test = strategy_->propose();
    // Past the deadline, the solver gives up on everything.
    if (test == nullptr) return deadline.is_overdue() ? Stop::cut : Stop::finished;
    const Trace& trace = execute(*test);
    const Clock::time_point now = Clock::now();
    if (deadline.is_overdue(now)) return Stop::cut;
    yield_.caveats.add_all(trace);
    strategy_->learn(trace);
    if (now >= pause || interrupted() || !yield_.suspects.empty()) break;
  }
  return Stop::paused;
}

void Explorer::describe_rest(std::size_t parts) {
  std::optional<Remainder> remainder = strategy_->hand_over(parts);
  const double weight = taken_.weight * (1 - strategy_->share_explored().value_or(0));
  yield_.weight_left = weight;
  if (!remainder) return;
  yield_.is_whole_search = remainder->is_whole_search;
  yield_.tally.has_gaps = remainder->has_gaps;
  std::vector<Unit>& rest = yield_.rest.emplace();
  for (std::string& work : remainder->units)
    rest.push_back(
        {std::move(work), context_.watched, subject_.launch().threads, weight / remainder->units.size()});
  left_ = rest.size() == 1 ? std::optional(rest.front()) : std::nullopt;
}

Yield Explorer::explore(const Job& job) {
  subject_.deadline().set(after(Seconds(job.seconds_left)));
  // Shrinking may have covered more.
  context_.covered = subject_.covered();
  const Stop stop = advance(job);
  const Account account = strategy_->account();
  yield_.tally = {
      account.figures, {account.reasons.begin(), account.reasons.end()}, account.remarks, account.pursuits};
  if (stop == Stop::paused) {
    describe_rest(job.parts);
  } else {
    left_.reset();
    if (stop == Stop::finished) yield_.rest.emplace();
    yield_.tally.has_gaps = stop == Stop::finished && !account.exhaustive;
  }
  return finish_yield();
}

Yield Explorer::finish_yield() {
  std::map<std::string, std::uint64_t>& figures = yield_.tally.figures;
  for (const auto& [name, figure] : solver_.statistics().figures)
    figures[name] = figure - solver_figures_before_[name];
  figures["runs"] = runs_;
  figures["executions"] = executions_;
  yield_.examples = subject_.take_examples();
  return std::exchange(yield_, {});
}

Yield Explorer::revisit(const Test& old, const Job& job) {
  constexpr std::uint64_t neighbours = 256;
  start_tally();
  subject_.deadline().set(after(Seconds(job.seconds_left)));
  context_.watched.clear();
  Test test = loosened(old);
  static_cast<RunSettings&>(test) = context_.options.settings;
  test.spinning = old.spinning;
  test.lenient = true;
  test.targets.clear();
  const std::vector<Move> schedule = test.prefix;
  const auto is_grave = [](const Suspect& suspect) { return is_fatal(suspect.signature.kind); };
  while (runs_ < std::min(neighbours, job.max_runs) && !subject_.deadline().passed() &&
         std::ranges::none_of(yield_.suspects, is_grave)) {
    execute(test);
    // Addresses move when the code changes, so from here on, what races now is watched. Once that has
    // settled, each run keeps less of the old schedule and goes on at random.
    const bool has_settled = test.watched == context_.watched;
    test.watched = context_.watched;
    test.policy = has_settled ? Policy::partial_order : Policy::standard;
    test.seed++;
    const std::size_t kept =
        has_settled ? schedule.size() * (neighbours - runs_) / neighbours : schedule.size();
    test.prefix.assign(schedule.begin(), schedule.begin() + kept);
  }
  return finish_yield();
}

}  // namespace heddle
