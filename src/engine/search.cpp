#include "engine/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/files.hpp"
#include "engine/pool.hpp"
#include "report/text.hpp"
#include "trace/check.hpp"

namespace heddle {
namespace {

constexpr Seconds usual_slice{0.2};
/// While a worker has nothing to do, and before workers are called in.
constexpr Seconds short_slice{0.03};
constexpr Seconds cluster_slice{2};
constexpr Seconds shrinking_time{1};
constexpr unsigned max_worker_deaths = 3;

}  // namespace

Search::Search(Subject& subject, Assignment assignment, const CheckOptions& options, SearchBudget budget,
               Ledger& ledger, CoverageLog& coverage, SearchHooks hooks)
    : subject_(subject),
      assignment_(std::move(assignment)),
      options_(options),
      budget_(budget),
      ledger_(ledger),
      coverage_(coverage),
      hooks_(std::move(hooks)),
      explorer_(subject, assignment_) {}

std::string Search::limit_reached() const {
  if (!options_.keep_going && ledger_.has_found_fatal())
    return "the search stopped at its first fatal finding; --keep-going looks for more";
  if (interrupted()) return "the search was interrupted";
  if (whole_.runs() >= budget_.max_runs)
    return fmt::format("the search stopped after {}, as --max-runs says", counted(whole_.runs(), "run"));
  if (Clock::now() >= end_)
    return fmt::format("the search ran out of time after {:.4g} s; give it more with --time",
                       budget_.time.count());
  return "";
}

Job Search::job_for(const Unit& unit, Seconds slice, std::size_t parts) const {
  return {unit, slice.count(), Seconds(end_ - Clock::now()).count(), budget_.max_runs - whole_.runs(), parts};
}

void Search::revisit(const Test& old) {
  if (!may_go_on()) return;
  Yield yield = explorer_.revisit(old, job_for({}, {}, 1));
  const std::uint64_t runs_before = ledger_.tally.runs();
  ledger_.tally.add(yield.tally);
  whole_ = ledger_.tally;
  take_results(yield, runs_before);
}

void Search::run() {
  if (options_.shard && ledger_.split.empty()) take_shard();
  const bool wants_workers = options_.jobs > 1 || !options_.cluster.empty();
  Seconds slice = wants_workers ? short_slice : usual_slice;
  while (may_go_on()) {
    const Clock::time_point start = Clock::now();
    const bool divides = work_here(job_for(ledger_.units.front(), slice, 1));
    if (wants_workers && divides && Clock::now() - start_ >= short_slice && may_go_on()) {
      Pool pool(assignment_, options_.jobs, options_.cluster);
      work_with(pool);
    } else if (wants_workers && !divides && may_go_on()) {
      add_distinct(ledger_.notes, {"this strategy cannot divide its work, so it ran on one worker"});
    }
    // Writing down a wide search takes time of its own, so do it less often.
    if (Clock::now() - start > slice * 1.1) slice = std::min(slice * 2, Seconds(5));
  }
  if (!ledger_.units.empty()) ledger_.stopped_because = limit_reached();
  add_distinct(ledger_.notes, subject_.notes());
}

bool Search::work_here(Job job) {
  if (!explorer_.is_at(job.unit)) {
    settled_ = ledger_.tally;
    explorer_.take_up(job.unit);
  }
  Yield yield = explorer_.explore(job);
  if (yield.is_whole_search) settled_ = {.figures = settled_.figures};
  whole_ = settled_;
  whole_.add(yield.tally);
  weight_left_ = yield.rest ? std::nullopt : std::optional(yield.weight_left);
  if (yield.rest) {
    ledger_.tally = whole_;
    replace(job.unit, yield);
  }
  take_results(yield, settled_.runs());
  return yield.rest.has_value();
}

void Search::work_with(Pool& pool) {
  struct Ticket {
    Job job;
    /// The search has started over since.
    bool is_stale = false;
  };
  std::map<Pool::JobId, Ticket> tickets;
  std::map<std::optional<std::string>, unsigned> deaths;

  const auto hand_out = [&] {
    std::vector<const Unit*> waiting;
    std::uint64_t runs_left = budget_.max_runs - whole_.runs();
    for (const Unit& unit : ledger_.units) waiting.push_back(&unit);
    for (const auto& [id, ticket] : tickets) {
      runs_left -= ticket.job.max_runs;
      const auto taken =
          std::ranges::find_if(waiting, [&](const Unit* unit) { return *unit == ticket.job.unit; });
      if (!ticket.is_stale && taken != waiting.end()) waiting.erase(taken);
    }
    const std::size_t slots = pool.slots();
    const Seconds slice =
        (options_.cluster.empty() ? usual_slice : cluster_slice) / (ledger_.units.size() <= slots ? 8 : 1);
    // With units to spare, a worker that finishes need not wait for another's slice to end.
    const std::size_t parts = ledger_.units.size() < 4 * slots ? 4 : 1;
    for (std::size_t i = 0; i < waiting.size() && tickets.size() < slots && runs_left > 0; i++) {
      Job job = job_for(*waiting[i], slice, parts);
      job.max_runs = std::max<std::uint64_t>(runs_left / (slots - tickets.size()), 1);
      runs_left -= job.max_runs;
      tickets[pool.submit(job)] = {job};
    }
  };

  // At the end of the time, the jobs that are out come back by themselves. A fatal finding cancels them.
  Deadline patience;
  patience.set(end_);
  while (may_go_on() || (!tickets.empty() && !patience.is_overdue() &&
                         (options_.keep_going || !ledger_.has_found_fatal()))) {
    if (may_go_on()) hand_out();
    std::optional<Pool::Result> result = pool.wait(short_slice);
    report_progress();
    if (!result) continue;
    const Ticket ticket = std::move(tickets.extract(result->id).mapped());
    if (!result->yield && ++deaths[ticket.job.unit.work] < max_worker_deaths) continue;

    const Reason lost{"a part of the search was left out, since each worker that took it died"};
    Yield yield =
        std::move(result->yield).value_or(Yield{.tally = {.reasons = {lost}}, .rest = std::vector<Unit>()});
    const std::uint64_t runs_before = whole_.runs();
    const bool counts = yield.rest && !ticket.is_stale;
    if (counts && yield.is_whole_search) {
      for (auto& [id, other] : tickets) other.is_stale = true;
      whole_ = {.figures = whole_.figures};
      ledger_.tally = {.figures = ledger_.tally.figures};
    }
    if (!counts) yield.tally = {.figures = yield.tally.figures};
    whole_.add(yield.tally);
    if (counts) {
      ledger_.tally.add(yield.tally);
      replace(ticket.job.unit, yield);
    }
    take_results(yield, runs_before);
  }
}

/// Every shard makes the same first runs and divides what is left in the same way, and then keeps its own
/// part.
void Search::take_shard() {
  constexpr std::uint64_t common_runs = 200;
  constexpr std::size_t parts_for_each_shard = 64;
  const auto [number, shards] = *options_.shard;
  const std::uint64_t goal = whole_.runs() + common_runs;
  // A ledger that is saved half way could not be divided as the other shards' are.
  const auto on_safe_point = std::exchange(hooks_.on_safe_point, [] {});
  const auto work_until = [&](std::uint64_t runs, std::size_t parts) {
    Job job = job_for(ledger_.units.front(), budget_.time, parts);
    job.max_runs = std::min(job.max_runs, runs);
    if (!work_here(job) && may_go_on())
      throw UserError(fmt::format("the strategy '{}' cannot divide its work, so --shard needs another",
                                  assignment_.strategy));
  };
  while (may_go_on() && whole_.runs() < goal) work_until(goal - whole_.runs(), 1);
  if (may_go_on()) work_until(0, parts_for_each_shard * shards);
  hooks_.on_safe_point = on_safe_point;
  if (!ledger_.units.empty() && whole_.runs() < goal) return;

  std::deque<Unit> own;
  std::string all;
  for (std::size_t i = 0; i < ledger_.units.size(); i++) {
    all += ledger_.units[i].work.value_or("");
    if (i % shards == number - 1) own.push_back(ledger_.units[i]);
  }
  ledger_.units = std::move(own);
  ledger_.split = hash_of(all);
  explorer_.let_go();
  if (number != 1)
    for (auto& [name, figure] : ledger_.tally.figures) figure = 0;
  whole_ = ledger_.tally;
}

void Search::replace(const Unit& unit, Yield& yield) {
  std::deque<Unit>& units = ledger_.units;
  const auto old = std::ranges::find(units, unit);
  HEDDLE_CHECK(old != units.end());
  units.erase(old);
  if (yield.is_whole_search) units.clear();
  // Each unit gets its turn, so that none without an end can hold the search.
  units.insert(units.end(), yield.rest->begin(), yield.rest->end());
}

void Search::record_examples(std::vector<Example> examples) {
  for (Example& example : examples)
    if (coverage_.add(example.blocks) || ledger_.examples.empty())
      ledger_.examples.push_back(std::move(example.run));
}

void Search::take_results(Yield& yield, std::uint64_t runs_before) {
  ledger_.seconds += Seconds(Clock::now() - counted_).count();
  ledger_.caveats.add_all(yield.caveats);
  record_examples(std::move(yield.examples));
  for (const Suspect& suspect : yield.suspects) {
    if (ledger_.has_found(suspect.signature)) continue;
    Ledger::Doubt& doubt = ledger_.doubts.try_emplace(suspect.signature, suspect.site, 0).first->second;
    if (doubt.attempts++ >= max_confirmations) continue;
    // One run can hold hundreds of races. Past the end of the search, they go unshrunk.
    std::optional<Confirmed> confirmed =
        confirm(subject_, suspect, Clock::now() < end_ ? shrinking_time : Seconds{});
    if (!confirmed) continue;
    confirmed->finding.run = runs_before + suspect.ordinal;
    confirmed->finding.test = confirmed->witness.test_name = ledger_.test;
    hooks_.on_finding(ledger_.findings.emplace_back(std::move(*confirmed)));
  }
  record_examples(subject_.take_examples());
  counted_ = Clock::now();
  if (may_go_on()) hooks_.on_safe_point();
  report_progress();
}

void Search::report_progress() {
  const Clock::time_point now = Clock::now();
  if (now - last_progress_ < usual_slice) return;
  last_progress_ = now;
  double weight = 0;
  for (const Unit& unit : ledger_.units) weight += unit.weight;
  weight = weight_left_.value_or(weight);
  constexpr double rounding = 1e-9;
  hooks_.on_progress({.runs = whole_.runs(),
                      .runs_per_second = (whole_.runs() - runs_at_start_) / Seconds(now - start_).count(),
                      .left = end_ - now,
                      .branches = coverage_.map().branches(),
                      .branches_covered = coverage_.branches_covered(),
                      .share = weight < 1 - rounding ? std::optional(1 - weight) : std::nullopt});
}

}  // namespace heddle
