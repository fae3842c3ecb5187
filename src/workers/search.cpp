#include "workers/search.hpp"

#include <utility>

#include "runner/java/java.hpp"
#include "workers/cluster.hpp"
#include "workers/dispatcher.hpp"
#include "workers/local_pool.hpp"
#include "workers/shard.hpp"
#include "workers/this_process.hpp"

namespace heddle::workers {
namespace {

/// A search that ends sooner would gain nothing from workers, which take a good part of this to start.
constexpr Seconds time_alone{0.1};
constexpr Seconds progress_interval{0.2};
constexpr Seconds longest_wait = progress_interval / 4;
constexpr Seconds shrinking_time{1};
/// Failures may be confirmed after the end of the search: for this share of its time, or at least so long.
constexpr double overtime_share = 0.25;
constexpr Seconds least_overtime{5};
/// A new JVM confirms a finding, and may first have to start JUnit.
constexpr Seconds least_overtime_in_java{60};
constexpr std::uint64_t megabyte = 1 << 20;

}  // namespace

Search::Search(findings::ProgramUnderTest& program, SearchConfiguration configuration,
               const WorkOptions& options, SearchBudget budget, SearchState& state, CoverageLog& coverage,
               SearchHooks hooks)
    : program_(program),
      configuration_(std::move(configuration)),
      options_(options),
      budget_(budget),
      state_(state),
      coverage_(coverage),
      hooks_(std::move(hooks)),
      explorer_(program, configuration_) {}

Search::~Search() = default;

std::optional<Gap> Search::limit_reached() const {
  if (is_decided()) return Gap{GapKind::stopped_at_finding};
  if (interrupted()) return Gap{GapKind::interrupted};
  if (runs() >= budget_.max_runs) return Gap{.kind = GapKind::run_limit, .number = runs()};
  if (is_out_of_memory_) return Gap{.kind = GapKind::memory_limit, .number = options_.max_megabytes};
  if (Clock::now() < end_) return std::nullopt;
  const auto limit = std::chrono::round<std::chrono::microseconds>(budget_.time);
  return Gap{.kind = GapKind::time_limit, .number = static_cast<std::uint64_t>(limit.count())};
}

Job Search::job_template() const {
  const unsigned workers_on_one_machine = options_.cluster.empty() ? options_.jobs : 1;
  return {.seconds = budget_.time.count(),
          .seconds_left = Seconds(end_ - Clock::now()).count(),
          .max_runs = budget_.max_runs - runs(),
          .max_bytes = options_.max_megabytes * megabyte / workers_on_one_machine,
          .known_failures = state_.known_failures(),
          .covered = coverage_.blocks()};
}

void Search::retry(const Test& old) {
  if (!may_go_on()) return;
  JobResult result = explorer_.retry(old, job_template());
  const std::uint64_t runs_before = state_.statistics.runs();
  state_.statistics.add(result.statistics);
  take_results(result, runs_before);
}

void Search::prepare() {
  confirm_late_failures();
  if (needs_shard() && may_go_on()) take_shard();
}

void Search::finish() {
  if (!state_.units.empty()) state_.stopped_because = limit_reached().value_or(Gap{GapKind::workers_died});
  state_.seconds += Seconds(Clock::now() - counted_until_).count();
  add_distinct(state_.notes, program_.notes());
}

void Search::run(Cluster* cluster) {
  prepare();
  if (!needs_shard()) work(cluster);
  finish();
}

void Search::start() {
  prepare();
  pool_ = std::make_unique<LocalPool>(configuration_, 0);
  dispatcher_ = std::make_unique<Dispatcher>(state_, *pool_);
}

void Search::add_worker() { pool_->add_slot(); }

bool Search::advance() {
  take_reply(*dispatcher_, *pool_, Seconds::zero());
  if (!needs_shard() && dispatch(*dispatcher_, Seconds::max())) return true;
  end_work(*dispatcher_);
  finish();
  return false;
}

std::vector<int> Search::awaited_sockets() const { return pool_->awaited_sockets(); }

void Search::work(Cluster* cluster) {
  ThisProcess here(explorer_);
  if (cluster != nullptr) {
    const bool needs_workers = work_with(here, Seconds::zero());
    if (needs_workers) {
      cluster->configure(configuration_);
      work_with(*cluster);
    }
    cluster->cancel_jobs();
    return;
  }
  const bool needs_workers = work_with(here, options_.jobs > 1 ? time_alone : Seconds::max());
  if (!needs_workers) return;
  LocalPool pool(configuration_, options_.jobs);
  work_with(pool);
}

bool Search::work_with(Pool& pool, Seconds time_limit) {
  Dispatcher dispatcher(state_, pool);
  const Clock::time_point start = Clock::now();
  while (dispatch(dispatcher, time_limit)) {
    if (!take_reply(dispatcher, pool, longest_wait)) continue;
    if (Clock::now() - start >= time_limit && unsaved_.runs() == 0) return may_go_on();
  }
  end_work(dispatcher);
  return false;
}

bool Search::dispatch(Dispatcher& dispatcher, Seconds first_slice) {
  if (!dispatcher.has_work() || is_decided()) return false;
  if (may_go_on()) {
    Job job = job_template();
    if (!dispatcher.has_had_result()) job.seconds = std::min(job.seconds, first_slice.count());
    dispatcher.hand_out(job);
    return true;
  }
  Deadline deadline;
  deadline.set(end_);
  if (deadline.is_overdue() || !dispatcher.has_jobs_out()) return false;
  dispatcher.recall_jobs();
  return true;
}

bool Search::take_reply(Dispatcher& dispatcher, Pool& pool, Seconds timeout) {
  std::optional<Pool::Reply> reply = pool.wait(timeout);
  report_progress();
  if (!reply) return false;
  const std::uint64_t runs_before = state_.statistics.runs();
  dispatcher.take_back(*reply);
  unsaved_ = dispatcher.unsaved();
  if (reply->result) take_results(*reply->result, runs_before);
  return true;
}

void Search::end_work(Dispatcher& dispatcher) {
  const bool wants_several_workers = options_.jobs > 1 || !options_.cluster.empty();
  if (dispatcher.is_stuck_on_one_worker() && wants_several_workers)
    add_distinct(state_.notes, {"this strategy could not divide its work, so it ran on one worker"});
  if (!dispatcher.has_had_result() && dispatcher.has_jobs_out()) {
    dispatcher.recall_jobs();
    add_distinct(state_.notes, {"no worker answered before the search ended"});
  }
}

void Search::take_shard() {
  const std::uint64_t runs_before = state_.statistics.runs();
  Division division = divide(explorer_, state_.units.front(), *options_.shard, job_template(),
                             search::strategy_named(configuration_.strategy));
  if (division.own) {
    state_.units = std::move(*division.own);
    state_.split = division.hash;
    state_.statistics.add(division.common.statistics);
  } else {
    unsaved_ = division.common.statistics;
  }
  take_results(division.common, runs_before);
}

void Search::try_to_confirm(const findings::UnconfirmedFailure& failure, std::uint64_t run) {
  if (state_.has_found(failure.signature)) return;
  SearchState::Attempts& attempts = state_.attempts[failure.signature];
  if (attempts.count >= SearchState::max_attempts) return;
  if (attempts.count == 0) attempts.site = failure.site;
  attempts.count++;
  Deadline deadline;
  const bool is_java = runner::is_java_program(program_.launch().executable);
  const Seconds overtime =
      std::max(is_java ? least_overtime_in_java : least_overtime, budget_.time * overtime_share);
  deadline.set(end_ + std::chrono::duration_cast<Clock::duration>(overtime));
  // One run can hold hundreds of races. Past the end of the search, they go unshrunk.
  auto [confirmed, ran_out_of_time] =
      confirm(program_, failure, Clock::now() < end_ ? shrinking_time : Seconds::zero(), deadline);
  attempts.ran_out_of_time = ran_out_of_time;
  attempts.run = confirmed.empty() ? std::optional(failure.run) : std::nullopt;
  for (findings::ConfirmedFinding& each : confirmed) {
    const findings::Signature& signature = each.witness.finding.value();
    if (state_.has_found(signature)) continue;
    each.finding.run = run;
    each.finding.test = state_.test;
    each.finding.is_known = is_in(configuration_.baseline, each.finding, signature);
    each.witness.test_name = state_.test;
    state_.findings.push_back(std::move(each));
    hooks_.on_finding(state_.findings.back());
  }
}

void Search::confirm_late_failures() {
  for (auto& [signature, attempts] : state_.attempts) {
    if (!attempts.ran_out_of_time || !attempts.run) continue;
    attempts.count = 0;
    try_to_confirm({signature, attempts.site, *attempts.run}, runs());
    counted_until_ = Clock::now();
  }
}

void Search::take_results(JobResult& result, std::uint64_t runs_before) {
  state_.seconds += Seconds(Clock::now() - counted_until_).count();
  is_out_of_memory_ = is_out_of_memory_ || result.is_out_of_memory;
  state_.qualifications.add(result.qualifications);
  state_.add_covering_runs(std::move(result.covering_runs), coverage_);
  const std::size_t findings_before = state_.findings.size();
  for (const findings::UnconfirmedFailure& failure : result.failures)
    try_to_confirm(failure, runs_before + failure.ordinal);
  // Shrinking may have covered more.
  state_.add_covering_runs(program_.take_covering_runs(), coverage_);
  counted_until_ = Clock::now();
  if (may_go_on()) hooks_.on_safe_point(state_.findings.size() > findings_before);
}

void Search::report_progress() {
  const Clock::time_point now = Clock::now();
  if (now - last_progress_ < progress_interval) return;
  last_progress_ = now;
  double weight_left = 0;
  for (const WorkUnit& unit : state_.units) weight_left += unit.weight;
  constexpr double rounding_error = 1e-9;
  const bool knows_share = weight_left < 1 - rounding_error && !options_.shard;
  hooks_.on_progress({.runs = runs(),
                      .runs_per_second = (runs() - runs_at_start_) / Seconds(now - start_).count(),
                      .left = end_ - now,
                      .branches = coverage_.map().branches(),
                      .branches_covered = coverage_.branches_covered(),
                      .share = knows_share ? std::optional(1 - weight_left) : std::nullopt});
}

}  // namespace heddle::workers
