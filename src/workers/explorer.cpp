#include "workers/explorer.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "findings/shrink.hpp"
#include "trace/watch_set.hpp"
#include "runner/core_lease.hpp"
#include "search/figures.hpp"
#include "support/check.hpp"

namespace heddle::workers {

Explorer::Explorer(Subject& subject, const Assignment& assignment)
    : subject_(subject),
      entry_(strategy_named(assignment.strategy)),
      solver_({.should_stop = [this] { return subject_.deadline().is_overdue(); }}),
      context_{.program = subject.program(),
               .solver = solver_,
               .options = assignment.options,
               .covered = subject.covered()} {}

void Explorer::begin(const Job& job) {
  subject_.deadline().set(after(Seconds(job.seconds_left)));
  memory_.set_cap(job.max_bytes);
  settled_ = job.settled;
  // Shrinking may have covered more.
  context_.covered = subject_.covered();
  if (job.covered.empty()) return;
  // A search from the start learns nothing of earlier ones, so that it goes as they went.
  if (job.unit) is_from_start_ = !job.unit->work;
  for (std::size_t id = 0; id < job.covered.size() && !is_from_start_; id++)
    if (job.covered[id]) context_.covered.at(id) = true;
  const auto is_known = [&](SiteId block) { return job.covered[index(block)]; };
  std::erase_if(examples_, [&](const Example& each) { return std::ranges::all_of(each.blocks, is_known); });
}

void Explorer::take_up(const Unit& unit) {
  strategy_.reset();
  weight_ = unit.work ? unit.weight : 1;
  subject_.use_threads(unit.threads);
  context_.watched = unit.watched;
  baseline_ = own_figures();
  strategy_ = entry_.make(context_);
  if (!unit.work) return;
  strategy_->take_over(*unit.work);
  baseline_.merge(strategy_->account().figures);
}

void Explorer::shed(const std::optional<Unit>& unit) {
  if (unit) {
    strategy_.reset();
    solver_.start_afresh();
    take_up(*unit);
  } else {
    solver_.shed_caches();
  }
  yield_.is_out_of_memory = !memory_.has_room();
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
    if (!context_.options.settings.kinds.has(failure.kind)) continue;
    const std::uint64_t fingerprint = fingerprint_of(trace, failure);
    if (dismissed_.contains(fingerprint)) continue;
    Signature signature = signature_of(context_.program, trace, failure);
    if (settled_.contains(signature)) {
      dismissed_.insert(fingerprint);
    } else if (std::ranges::count(yield_.suspects, signature, &Suspect::signature) == 0) {
      yield_.suspects.push_back({std::move(signature),
                                 failure.site,
                                 {test_to_reach(test, trace, failure), subject_.launch().threads},
                                 runs_ - baseline_["runs"]});
    }
  }
}

Explorer::Stop Explorer::advance(const Job& job) {
  const Deadline& deadline = subject_.deadline();
  const Clock::time_point pause = std::min(after(Seconds(job.seconds)), deadline.when());
  CoreLease lease;
  for (std::uint64_t runs = 0; runs < job.max_runs; runs++) {
    const Test* test = strategy_->propose();
    // Past the deadline, the solver gives up on everything.
    if (test == nullptr) return deadline.is_overdue() ? Stop::cut : Stop::finished;
    const Trace& trace = execute(*test);
    const Clock::time_point now = Clock::now();
    if (deadline.is_overdue(now)) return Stop::cut;
    lease.renew(now);
    yield_.caveats.add_all(trace);
    strategy_->learn(trace);
    must_shed_ = memory_.should_shed(now);
    if (now >= pause || must_shed_ || interrupted() || parts_asked_ != 0 || !yield_.suspects.empty()) break;
  }
  return Stop::paused;
}

void Explorer::describe_rest(Stop stop, std::size_t parts) {
  std::optional<Remainder> remainder = strategy_->hand_over(parts);
  // Even one that has finished is asked, since it may have started over and done the whole search.
  yield_.is_whole_search = remainder && remainder->is_whole_search;
  if (yield_.is_whole_search) weight_ = 1;
  if (stop == Stop::finished) {
    yield_.rest.emplace();
    return;
  }
  yield_.weight_left = weight_ * (1 - strategy_->share_explored().value_or(0));
  if (!remainder) return;
  yield_.tally.has_gaps = remainder->has_gaps;
  std::vector<Unit>& rest = yield_.rest.emplace();
  for (std::string& work : remainder->units)
    rest.push_back({std::move(work), context_.watched, subject_.launch().threads,
                    yield_.weight_left / remainder->units.size()});
  if (must_shed_ && rest.size() == 1) unit_left_ = rest.front();
}

Yield Explorer::explore(const Job& job) {
  begin(job);
  const std::optional<Unit> unit_left = std::exchange(unit_left_, std::nullopt);
  if (std::exchange(must_shed_, false)) {
    shed(job.unit ? job.unit : unit_left);
  } else if (job.unit) {
    take_up(*job.unit);
  }
  HEDDLE_CHECK(strategy_ != nullptr);
  const Stop stop = yield_.is_out_of_memory ? Stop::paused : advance(job);
  if (stop != Stop::cut) describe_rest(stop, std::max<std::size_t>(job.parts, parts_asked_));
  Account account = strategy_->account();
  yield_.tally.reasons = {account.reasons.begin(), account.reasons.end()};
  yield_.tally.remarks = std::move(account.remarks);
  yield_.tally.pursuits = std::move(account.pursuits);
  if (stop == Stop::finished) yield_.tally.has_gaps = !account.exhaustive;
  return finish_yield(std::move(account.figures));
}

Explorer::Figures Explorer::own_figures() const {
  Figures figures = solver_.statistics().figures;
  figures["runs"] = runs_;
  figures["executions"] = executions_;
  return figures;
}

Yield Explorer::finish_yield(Figures figures) {
  figures.merge(own_figures());
  if (yield_.is_whole_search) baseline_.erase(exhaustive_executions);
  for (const auto& [name, figure] : figures)
    yield_.tally.figures[name] = is_level(name) ? figure : figure - std::min(figure, baseline_[name]);
  if (yield_.rest) baseline_ = std::move(figures);
  std::ranges::move(subject_.take_examples(), std::back_inserter(examples_));
  yield_.examples = examples_;
  return std::exchange(yield_, {});
}

Yield Explorer::revisit(const Test& old, const Job& job) {
  constexpr std::uint64_t neighbours = 256;
  begin(job);
  strategy_.reset();
  baseline_ = own_figures();
  context_.watched.clear();
  Test test = loosened(old);
  static_cast<RunSettings&>(test) = context_.options.settings;
  test.spinning = old.spinning;
  test.lenient = true;
  test.targets.clear();
  const std::vector<Move> schedule = test.prefix;
  const auto is_grave = [](const Suspect& suspect) { return is_fatal(suspect.signature.kind); };
  for (std::uint64_t runs = 1; runs <= std::min(neighbours, job.max_runs); runs++) {
    if (subject_.deadline().passed() || std::ranges::any_of(yield_.suspects, is_grave)) break;
    execute(test);
    // Addresses move when the code changes, so from here on, what races now is watched. Once that has
    // settled, each run keeps less of the old schedule and goes on at random.
    const bool has_settled = test.watched == context_.watched;
    test.watched = context_.watched;
    test.policy = has_settled ? Policy::partial_order : Policy::standard;
    test.seed++;
    const std::size_t kept =
        has_settled ? schedule.size() * (neighbours - runs) / neighbours : schedule.size();
    test.prefix.assign(schedule.begin(), schedule.begin() + kept);
  }
  return finish_yield({});
}

}  // namespace heddle::workers
