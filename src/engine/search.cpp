#include "engine/search.hpp"

#include <fmt/core.h>

#include "engine/watch_set.hpp"
#include "report/text.hpp"

namespace heddle {
namespace {

constexpr std::chrono::milliseconds progress_interval{200};
/// How many runs near an old witness are tried.
constexpr unsigned neighbours = 256;

}  // namespace

Search::Search(Subject& subject, SearchPlan plan, Triage::Sink on_finding,
               std::function<void(const Progress&)> on_progress)
    : subject_(subject),
      plan_(std::move(plan)),
      on_progress_(std::move(on_progress)),
      solver_({.should_stop = [this] { return subject_.deadline().passed(); }}),
      context_{.program = subject.program(),
               .solver = solver_,
               .options = plan_.options,
               .covered = subject.covered()},
      triage_(subject, plan_.options.settings.kinds, std::move(on_finding)) {
  subject_.deadline().set_after(plan_.time);
  next_progress_ += progress_interval;
}

std::optional<std::string> Search::limit_reached(Clock::time_point now) {
  if (subject_.deadline().passed(now))
    return interrupted() ? "the search was interrupted"
                         : fmt::format("the search ran out of time after {:.3g} s; give it more with --time",
                                       plan_.time.count());
  if (runs_ >= plan_.max_runs)
    return fmt::format("the search stopped after {}, as --max-runs says", counted(runs_, "run"));
  return std::nullopt;
}

const Trace& Search::execute(const Test& test) {
  if (!plan_.options.targets.empty() && test.targets.empty()) {
    with_targets_ = test;
    with_targets_.targets = plan_.options.targets;
    return execute(with_targets_);
  }
  const Trace& trace = subject_.run(test);
  runs_++;
  executions_ += trace.is_execution();
  for (const SiteId block : trace.covered) context_.covered[index(block)] = true;
  if (!trace.racing.empty()) watch(context_.watched, trace.racing);
  if (!trace.failures.empty()) triage_.screen(test, trace, runs_);
  return trace;
}

void Search::examine_suspects() {
  if (!triage_.has_suspects()) return;
  const Clock::time_point start = Clock::now();
  triage_.examine();
  context_.covered = subject_.covered();
  examining_ += Clock::now() - start;
}

void Search::revisit(const Test& old) {
  Test test;
  static_cast<RunSettings&>(test) = plan_.options.settings;
  test.inputs = old.inputs;
  test.prefix = old.prefix;
  test.watched = old.watched;
  test = loosened(std::move(test));
  const std::vector<Move> schedule = test.prefix;
  for (unsigned attempt = 0; attempt <= neighbours && !is_decided() && !limit_reached(Clock::now());
       attempt++) {
    execute(test);
    examine_suspects();
    // Addresses move when the code changes, so from here on, what races now is watched.
    const bool watch_is_new = test.watched != context_.watched;
    test.watched = context_.watched;
    test.policy = watch_is_new ? Policy::standard : Policy::partial_order;
    test.seed++;
    const std::size_t kept =
        watch_is_new ? schedule.size() : schedule.size() * (neighbours - attempt) / neighbours;
    test.prefix.assign(schedule.begin(), schedule.begin() + kept);
  }
}

void Search::report_progress(Clock::time_point now) {
  next_progress_ = now + progress_interval;
  const CoverageLog& coverage = *subject_.coverage();
  on_progress_({.runs = runs_,
                .elapsed = now - start_,
                .left = subject_.deadline().when() - now,
                .branches = coverage.map().branches(),
                .branches_covered = coverage.branches_covered(),
                .share = strategy_->share_explored()});
}

SearchResult Search::run() {
  strategy_ = plan_.strategy->make(context_);
  while (!is_decided()) {
    const Test* test = strategy_->propose();
    if (test == nullptr) return conclude(std::nullopt);
    const Clock::time_point now = Clock::now();
    if (const std::optional<std::string> limit = limit_reached(now)) return conclude(limit);
    if (now >= next_progress_) report_progress(now);

    const Trace& trace = execute(*test);
    if (trace.outcome == Outcome::cut && subject_.deadline().passed()) {
      examine_suspects();
      return conclude(limit_reached(Clock::now()));
    }
    caveats_.add_all(trace);
    strategy_->learn(trace);
    examine_suspects();
  }
  return conclude("the search stopped at its first fatal finding; --keep-going looks for more");
}

SearchResult Search::conclude(const std::optional<std::string>& stopped_because) {
  const Account account = strategy_->account();
  for (const Reason& reason : account.reasons)
    caveats_.add(Caveat::Kind::reason, reason.message, reason.site);
  triage_.add_caveats(caveats_);

  SearchResult result{.assumptions = caveats_.sentences(Caveat::Kind::assumption, context_.program),
                      .notes = account.remarks,
                      .stats = account.figures,
                      .time = Clock::now() - start_ - examining_};
  if (stopped_because) result.reasons.push_back(*stopped_because);
  add_distinct(result.reasons, caveats_.sentences(Caveat::Kind::reason, context_.program));
  if (!account.exhaustive && result.reasons.empty())
    result.reasons.push_back(
        fmt::format("the strategy '{}' does not try every behaviour", plan_.strategy->name));
  add_distinct(result.notes, subject_.notes());
  result.stats.merge(solver_.statistics().figures);
  result.stats["runs"] = runs_;
  result.stats["executions"] = executions_;
  return result;
}

}  // namespace heddle
