#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "workers/ledger.hpp"
#include "workers/pool.hpp"

namespace heddle::workers {

/// Who works on which of a ledger's units.
///
/// Work is divided only when a worker would otherwise be idle. Until then, a worker keeps its strategy, with
/// all that it has learnt, and after each time slice sends a copy of what is left, so the ledger is never
/// more than a slice behind. A unit leaves the ledger only together with its results. If a worker dies,
/// nothing has to be undone: its unit is simply handed out again.
///
/// When a job meets new racing memory, its strategy starts over, and what it leaves replaces all other units.
/// The jobs that are out by then are *stale*: their findings, coverage and effort count, and nothing else.
class Roster {
 public:
  Roster(Ledger& ledger, Pool& pool);

  /// Gives each idle worker a job, as far as the units and `terms.max_runs`, which is for all together, go.
  void hand_out(const Job& terms);
  /// Asks for all jobs back. Returns whether any is out.
  bool recall();
  /// Enters a job's tally and the units that it left in the ledger.
  void take_back(Pool::Result& result);

  /// False once all units are done, or set aside because they kill their workers.
  [[nodiscard]] bool has_work() const;
  /// The work of jobs that could not say what they left.
  [[nodiscard]] Tally unsaved() const;
  /// No job has come back yet.
  [[nodiscard]] bool is_new() const { return jobs_done_ == 0; }
  /// The search went on for a while, and in one piece although more were wanted.
  [[nodiscard]] bool is_stuck_on_one_worker() const;

 private:
  struct Entry {
    Ledger::Units::iterator unit;
    /// How many jobs in a row did not divide it when asked, or died of it.
    unsigned refusals = 0;
    unsigned deaths = 0;
  };

  struct Seat {
    /// While the worker is idle, its strategy stands at this unit. A busy one without a unit is stale.
    std::optional<Entry> entry;
    Clock::time_point taken_at;
    Tally unsaved;
    bool is_busy = false;
    // Of the job that is out:
    std::size_t parts = 1;
    std::uint64_t max_runs = 0;
    bool was_asked_back = false;
  };

  [[nodiscard]] std::size_t parts_wanted() const;
  [[nodiscard]] Seconds slice_for(const Seat& seat, const Job& terms) const;
  void start_job(std::size_t number, Job job);
  void ask_back(std::size_t number, std::size_t parts);
  void release(Seat& seat);
  void void_all_but(const Seat& survivor);
  void settle(Seat& seat, Yield& yield);

  Ledger& ledger_;
  Pool& pool_;
  std::vector<Seat> seats_;
  std::deque<Entry> waiting_;
  std::uint64_t jobs_done_ = 0;
  std::uint64_t refusals_ = 0;
  bool was_divided_ = ledger_.units.size() > 1;
};

}  // namespace heddle::workers
