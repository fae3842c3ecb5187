#include "workers/search.hpp"

#include <fmt/core.h>

#include <utility>

#include "workers/roster.hpp"
#include "workers/shard.hpp"
#include "workers/cluster.hpp"
#include "workers/local_pool.hpp"
#include "workers/this_process.hpp"
#include "report/text.hpp"

namespace heddle::workers {
namespace {

/// A search that ends sooner would gain nothing from workers, which take a good part of this to start.
constexpr Seconds time_alone{0.1};
constexpr Seconds progress_interval{0.2};
constexpr Seconds shrinking_time{1};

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

Tally Search::whole_tally() const {
  Tally whole = ledger_.tally;
  whole.add(unsaved_);
  return whole;
}

std::string Search::limit_reached() const {
  if (is_decided()) return "the search stopped at its first fatal finding; --keep-going looks for more";
  if (interrupted()) return "the search was interrupted";
  if (const std::uint64_t runs = ledger_.tally.runs() + unsaved_.runs(); runs >= budget_.max_runs)
    return fmt::format("the search stopped after {}, as --max-runs says", counted(runs, "run"));
  if (is_out_of_memory_)
    return fmt::format("the search needs more than {} MB even without its caches; raise --memory",
                       options_.max_megabytes);
  if (Clock::now() >= end_)
    return fmt::format("the search ran out of time after {:.4g} s; give it more with --time",
                       budget_.time.count());
  return "";
}

Job Search::terms() const {
  return {.seconds = budget_.time.count(),
          .seconds_left = Seconds(end_ - Clock::now()).count(),
          .max_runs = budget_.max_runs - ledger_.tally.runs() - unsaved_.runs(),
          .max_bytes = (options_.max_megabytes << 20) / (options_.cluster.empty() ? options_.jobs : 1),
          .settled = ledger_.settled_failures(),
          .covered = coverage_.blocks()};
}

void Search::revisit(const Test& old) {
  if (!may_go_on()) return;
  Yield yield = explorer_.revisit(old, terms());
  const std::uint64_t runs_before = ledger_.tally.runs();
  ledger_.tally.add(yield.tally);
  take_results(yield, runs_before);
}

void Search::run(Cluster* cluster) {
  if (!options_.shard || !ledger_.split.empty() || take_shard()) {
    ThisProcess here(explorer_);
    if (cluster != nullptr) {
      if (work_with(here, {})) work_with(cluster->brief(assignment_));
      cluster->cancel_jobs();
    } else if (work_with(here, options_.jobs > 1 ? time_alone : Seconds::max())) {
      LocalPool pool(assignment_, options_.jobs);
      work_with(pool);
    }
  }
  if (!ledger_.units.empty())
    ledger_.stopped_because = may_go_on() ? "a part of the search was set aside, since each worker that took "
                                            "it died; --resume tries it again"
                                          : limit_reached();
  ledger_.seconds += Seconds(Clock::now() - counted_).count();
  add_distinct(ledger_.notes, subject_.notes());
}

bool Search::work_with(Pool& pool, Seconds stint) {
  Roster roster(ledger_, pool);
  const Clock::time_point start = Clock::now();
  Deadline last_call;
  last_call.set(end_);
  while (roster.has_work() && !is_decided()) {
    if (may_go_on()) {
      Job job = terms();
      if (roster.is_new()) job.seconds = std::min(job.seconds, stint.count());
      roster.hand_out(job);
    } else if (last_call.is_overdue() || !roster.recall()) {
      break;
    }
    std::optional<Pool::Result> result = pool.wait(progress_interval / 4);
    report_progress();
    if (!result) continue;
    const std::uint64_t runs_before = ledger_.tally.runs();
    roster.take_back(*result);
    unsaved_ = roster.unsaved();
    if (result->yield) take_results(*result->yield, runs_before);
    if (Clock::now() - start >= stint && unsaved_.runs() == 0) return may_go_on();
  }
  if (roster.is_stuck_on_one_worker() && (options_.jobs > 1 || !options_.cluster.empty()))
    add_distinct(ledger_.notes, {"this strategy could not divide its work, so it ran on one worker"});
  if (roster.is_new() && roster.recall())
    add_distinct(ledger_.notes, {"no worker answered before the search ended"});
  return false;
}

bool Search::take_shard() {
  if (!may_go_on()) return false;
  const std::uint64_t runs_before = ledger_.tally.runs();
  Division division = divide(explorer_, ledger_.units.front(), *options_.shard, terms());
  if (division.own) {
    ledger_.units = std::move(*division.own);
    ledger_.split = division.hash;
    ledger_.tally.add(division.common.tally);
  } else {
    unsaved_ = division.common.tally;
  }
  take_results(division.common, runs_before);
  return division.own.has_value();
}

void Search::record_examples(std::vector<Example> examples) {
  for (Example& example : examples)
    if (coverage_.add(example.blocks) || ledger_.examples.empty())
      ledger_.examples.push_back(std::move(example.run));
}

void Search::examine(const Suspect& suspect, std::uint64_t run) {
  if (ledger_.has_found(suspect.signature)) return;
  Ledger::Doubt& doubt = ledger_.doubts.try_emplace(suspect.signature, suspect.site, 0).first->second;
  if (doubt.attempts++ >= Ledger::max_attempts) return;
  // One run can hold hundreds of races. Past the end of the search, they go unshrunk.
  std::optional<Confirmed> confirmed =
      confirm(subject_, suspect, Clock::now() < end_ ? shrinking_time : Seconds{});
  if (!confirmed) return;
  confirmed->finding.run = run;
  confirmed->finding.test = confirmed->witness.test_name = ledger_.test;
  hooks_.on_finding(ledger_.findings.emplace_back(std::move(*confirmed)));
}

void Search::take_results(Yield& yield, std::uint64_t runs_before) {
  ledger_.seconds += Seconds(Clock::now() - counted_).count();
  is_out_of_memory_ = is_out_of_memory_ || yield.is_out_of_memory;
  ledger_.caveats.add_all(yield.caveats);
  record_examples(std::move(yield.examples));
  const std::size_t findings_before = ledger_.findings.size();
  for (const Suspect& suspect : yield.suspects) examine(suspect, runs_before + suspect.ordinal);
  record_examples(subject_.take_examples());
  counted_ = Clock::now();
  if (may_go_on()) hooks_.on_safe_point(ledger_.findings.size() > findings_before);
}

void Search::report_progress() {
  const Clock::time_point now = Clock::now();
  if (now - last_progress_ < progress_interval) return;
  last_progress_ = now;
  double weight = 0;
  for (const Unit& unit : ledger_.units) weight += unit.weight;
  const std::uint64_t runs = ledger_.tally.runs() + unsaved_.runs();
  constexpr double rounding = 1e-9;
  const bool knows_share = weight < 1 - rounding && !options_.shard;
  hooks_.on_progress({.runs = runs,
                      .runs_per_second = (runs - runs_at_start_) / Seconds(now - start_).count(),
                      .left = end_ - now,
                      .branches = coverage_.map().branches(),
                      .branches_covered = coverage_.branches_covered(),
                      .share = knows_share ? std::optional(1 - weight) : std::nullopt});
}

}  // namespace heddle::workers
