#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "workers/coverage_log.hpp"
#include "workers/explorer.hpp"
#include "workers/search_state.hpp"

namespace heddle::workers {

class Cluster;
class Dispatcher;
class LocalPool;
class Pool;

/// Who does the work of a search, and how much of it.
struct WorkOptions {
  unsigned jobs = 1;
  /// The address of a Dask scheduler; empty for none.
  std::string cluster;
  std::optional<verdict::Shard> shard;
  /// 0 for no cap.
  std::uint64_t max_megabytes = 0;
  /// Go on after a fatal finding.
  bool keep_going = false;
};

struct SearchBudget {
  Seconds time{60};
  /// Those of an earlier, resumed search count too.
  std::uint64_t max_runs = UINT64_MAX;
};

struct Progress {
  std::uint64_t runs = 0;
  double runs_per_second = 0;
  Seconds left{};
  std::size_t branches = 0;
  std::size_t branches_covered = 0;
  /// A guess at how much of the search is done, from 0 to 1.
  std::optional<double> share;
};

struct SearchHooks {
  /// Fills in the name of the finding's witness.
  std::function<void(findings::ConfirmedFinding&)> on_finding;
  std::function<void(const Progress&)> on_progress;
  /// The state could be saved and resumed. That is urgent when there is a new finding.
  std::function<void(bool is_urgent)> on_safe_point;
};

/// Has the units of a search state worked off, and turns the failures that they meet into findings. It starts
/// in this process, which is all that a short search needs, and starts workers only after a while.
class Search {
 public:
  Search(findings::ProgramUnderTest& program, SearchConfiguration configuration, const WorkOptions& options,
         SearchBudget budget, SearchState& state, CoverageLog& coverage, SearchHooks hooks);
  ~Search();

  /// Tries an old witness's run, and runs near it.
  void retry(const Test& old);
  /// Until the units, the time or the runs are used up, or a finding ends the search. `cluster` may be null.
  void run(Cluster* cluster);

  /// In place of `run`, for a caller that serves several searches: all jobs go to the workers that it adds.
  void start();
  void add_worker();
  /// Takes a result if one has come, and hands out jobs. Returns false when the search has ended.
  bool advance();
  /// `advance` is due when one of these can be read, or at once if there are none.
  [[nodiscard]] std::vector<int> awaited_sockets() const;

  /// The runs that a resumed search would make again.
  [[nodiscard]] const Statistics& unsaved() const { return unsaved_; }

 private:
  [[nodiscard]] bool is_decided() const { return !options_.keep_going && state_.has_found_fatal(); }
  [[nodiscard]] std::uint64_t runs() const { return state_.statistics.runs() + unsaved_.runs(); }
  /// Why no further job may start.
  [[nodiscard]] std::optional<Gap> limit_reached() const;
  [[nodiscard]] bool may_go_on() const { return !state_.units.empty() && !limit_reached(); }
  /// What all jobs that start now have in common.
  [[nodiscard]] Job job_template() const;

  [[nodiscard]] bool needs_shard() const { return options_.shard && state_.split.empty(); }

  void prepare();
  void finish();
  void work(Cluster* cluster);
  /// After `time_limit`, it stops as soon as other workers could go on from the state. Returns whether they
  /// should.
  bool work_with(Pool& pool, Seconds time_limit = Seconds::max());
  /// Gives idle workers jobs, or recalls the jobs at a limit. Returns false if nothing is left to wait for.
  bool dispatch(Dispatcher& dispatcher, Seconds first_slice);
  /// Returns whether a reply came in time.
  bool take_reply(Dispatcher& dispatcher, Pool& pool, Seconds timeout);
  void end_work(Dispatcher& dispatcher);
  /// Does nothing if a limit comes before the search is divided.
  void take_shard();
  void take_results(JobResult& result, std::uint64_t runs_before);
  void try_to_confirm(const findings::UnconfirmedFailure& failure, std::uint64_t run);
  /// Tries again the failures that an earlier, resumed search had no time to confirm.
  void confirm_late_failures();
  void report_progress();

  findings::ProgramUnderTest& program_;
  SearchConfiguration configuration_;
  const WorkOptions& options_;
  SearchBudget budget_;
  SearchState& state_;
  CoverageLog& coverage_;
  SearchHooks hooks_;
  Explorer explorer_;
  /// From `start`.
  std::unique_ptr<LocalPool> pool_;
  std::unique_ptr<Dispatcher> dispatcher_;

  /// Work that the state's units do not reflect.
  Statistics unsaved_;
  bool is_out_of_memory_ = false;
  const std::uint64_t runs_at_start_ = state_.statistics.runs();
  const Clock::time_point start_ = Clock::now();
  const Clock::time_point end_ = after(budget_.time);
  /// Up to when `SearchState::seconds` has been counted.
  Clock::time_point counted_until_ = start_;
  Clock::time_point last_progress_ = start_;
};

}  // namespace heddle::workers
