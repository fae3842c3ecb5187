#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "workers/pool.hpp"
#include "workers/search_state.hpp"

namespace heddle::workers {

/// Decides who works on which unit of a search state.
///
/// Work is divided only when a worker would otherwise be idle. Until then, a worker keeps its strategy, with
/// all that it has learnt, and after each time slice sends a copy of what is left, so the state is never more
/// than a slice behind. A unit leaves the state only together with its results. If a worker dies, nothing has
/// to be undone: its unit is simply handed out again.
///
/// When a job meets new racing memory, its strategy starts over, and what it leaves replaces all other units.
/// The jobs that are out by then are *stale*: their findings, coverage and counts of work are kept, and
/// nothing else.
class Dispatcher {
 public:
  Dispatcher(SearchState& state, Pool& pool);

  /// Gives each idle worker a job while there are units. `job_template.max_runs` is for all jobs together.
  void hand_out(const Job& job_template);
  /// Asks each worker to end its job.
  void recall_jobs();
  /// Enters a job's statistics and its remaining units in the state.
  void take_back(Pool::Reply& reply);

  /// False once all units are done, or set aside because they kill their workers.
  [[nodiscard]] bool has_work() const;
  [[nodiscard]] bool has_jobs_out() const;
  [[nodiscard]] bool has_had_result() const { return has_had_result_; }
  /// The work of jobs that could not say what they left.
  [[nodiscard]] Statistics unsaved() const;
  /// The search went on for a while, and in one piece although more were wanted.
  [[nodiscard]] bool is_stuck_on_one_worker() const;

 private:
  /// A unit of the state is in `waiting_`, in one slot, or set aside.
  struct TrackedUnit {
    SearchState::Units::iterator unit;
    /// How many jobs in a row did not divide the unit when asked to.
    unsigned refusals = 0;
    /// How many workers in a row died while they had the unit.
    unsigned deaths = 0;
  };

  struct WorkerSlot {
    /// While the worker is idle, its strategy stands at this unit. A busy worker without one is stale.
    std::optional<TrackedUnit> held;
    Clock::time_point taken_at;
    Statistics unsaved;
    bool is_busy = false;
    // Of the job that is out:
    std::size_t parts = 1;
    std::uint64_t max_runs = 0;
    bool was_recalled = false;
  };

  [[nodiscard]] std::size_t parts_wanted() const;
  [[nodiscard]] Seconds slice_for(const WorkerSlot& slot, const Job& job) const;
  [[nodiscard]] std::size_t units_tracked() const;
  void start_job(std::size_t number, Job job);
  void recall(std::size_t number, std::size_t parts);
  void release(WorkerSlot& slot);
  void make_others_stale(const WorkerSlot& survivor);
  void replace_unit(WorkerSlot& slot, JobResult& result);

  SearchState& state_;
  Pool& pool_;
  std::vector<WorkerSlot> slots_;
  std::deque<TrackedUnit> waiting_;
  std::size_t units_set_aside_ = 0;
  std::uint64_t refusals_ = 0;
  bool has_had_result_ = false;
  bool was_divided_ = state_.units.size() > 1;
};

}  // namespace heddle::workers
