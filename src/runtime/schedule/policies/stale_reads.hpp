// Which write a step reads, or where its store goes, when a sampling policy runs under `MemoryModel::c11`.
//
// As in C11Tester (Luo and Demsky, ASPLOS 2021), a step draws among the writes that coherence allows. As in
// PCTWM (Gao et al., ASPLOS 2023), some runs mostly read the oldest of those, and others mostly the last.
// Unlike both, the order of the run is the order of its seq_cst steps. So no draw can close a cycle that RC11
// forbids, and the other seq_cst orders are left to the schedule.
#pragma once

#include "runtime/memory/histories.hpp"
#include "runtime/schedule/policies/policy.hpp"

namespace heddle::rt::inline schedule {

class StaleReads : public RunPart<StaleReads> {
 public:
  StaleReads();

  /// For each step as it begins. Draws its `missed`, or cuts down that of a move to what the model allows.
  void on_step(Event& step) {
    if (is_active_) choose_and_record(step);
  }

 private:
  /// How often the run's steps pass over writes.
  enum class Habit : std::uint8_t { never, rarely, half, mostly, at_some_sites, count };

  /// A thread that made a write or read it, and its tick when it first did.
  struct Observer {
    std::uint16_t rank = 0;
    std::uint32_t tick = 0;
  };

  struct ObservedWrite {
    ArenaList<Observer> observers;
    bool is_seq_cst = false;
    std::uint32_t fences_before = 0;
  };

  /// A seq_cst fence.
  struct Fence {
    /// Counts the run's fences, from 1.
    std::uint32_t number = 0;
    std::uint32_t tick = 0;
    /// All that happens before this fence or an earlier one.
    Clock published;
  };

  void choose_and_record(Event& step);
  bool wants_stale(const Event& step);
  std::uint32_t draw(std::uint32_t allowed);
  /// Bit n is set if the step may have a `missed` of n.
  [[nodiscard]] std::uint32_t allowed_for(const Event& step, const Cell& cell) const;
  [[nodiscard]] std::uint32_t most_missed(const Cell& cell, MemoryOrder order) const;
  [[nodiscard]] const Fence& last_fence_before_thread() const;

  void record_fence();
  void record_access(const Event& step, const Cell* cell);

  Random random_{~policy().seed};
  Habit habit_ = Habit::never;
  bool is_active_ = false;
  /// By `EventId`.
  RunMap<ObservedWrite> writes_;
  /// By the thread's rank.
  RunMap<ArenaList<const Fence*>> fences_;
  Fence no_fence_;
  const Fence* last_fence_ = &no_fence_;
  /// By a hash of the thread and the cell.
  RunMap<std::uint32_t> stale_in_a_row_;
};

}  // namespace heddle::rt::inline schedule
