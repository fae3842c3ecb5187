// Happens-before, as vector clocks. Each thread has one, and so has each thing that threads synchronise
// through. A clock also carries virtual time, so that time never runs backwards along an edge.
#pragma once

#include <algorithm>

#include "runtime/base/threads.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline memory {

/// A vector clock over the threads of this run, by their rank. Its ticks lie in the run's arena.
class Clock {
 public:
  std::uint32_t operator[](unsigned rank) const { return rank < size_ ? ticks_[rank] : 0; }

  void tick(unsigned rank) {
    widen(rank + 1);
    ticks_[rank]++;
  }

  void raise(unsigned rank, std::uint32_t tick) {
    widen(rank + 1);
    ticks_[rank] = std::max(ticks_[rank], tick);
  }

  void join(const Clock& other);
  /// Learns the other's ticks, but only on the word of an annotation; see excuses.hpp.
  void join_as_annotated(const Clock& other);
  [[nodiscard]] std::uint32_t annotated_tick(unsigned rank) const {
    return annotated_ != nullptr ? (*annotated_)[rank] : 0;
  }
  /// Whether it has each of the other's ticks.
  [[nodiscard]] bool covers(const Clock& other) const;

  void clear() {
    size_ = 0;
    time_ = 0;
    annotated_ = nullptr;
  }

  [[nodiscard]] Time time() const { return time_; }
  void advance_to(Time time) { time_ = std::max(time_, time); }

 private:
  static constexpr unsigned least_capacity = 16;

  void join_ticks(const Clock& other);
  Clock& annotated();

  void widen(unsigned size) {
    if (size <= size_) return;
    if (size > capacity_) {
      capacity_ = std::max(least_capacity, 2 * size);
      auto* wider = run_arena().make_uninitialized<std::uint32_t>(capacity_);
      std::copy_n(ticks_, size_, wider);
      ticks_ = wider;
    }
    std::fill(ticks_ + size_, ticks_ + size, 0);
    size_ = size;
  }

  std::uint32_t* ticks_ = nullptr;
  unsigned size_ = 0;
  unsigned capacity_ = 0;
  Time time_ = 0;
  /// The ticks that it has on the word of annotations. Null if there are none.
  Clock* annotated_ = nullptr;
};

struct ThreadClocks {
  Clock own;
  /// What the thread's last release fence left, and what its next acquire fence will learn.
  Clock fenced;
  Clock unfenced;
  /// How often it has let time pass.
  std::uint32_t waits = 0;
};

struct Clocks : RunPart<Clocks> {
  /// Starts the main thread's clock.
  Clocks();

  PerThread<ThreadClocks> threads;
};

/// Of a clock in the run's arena.
inline ClockId id_of(const Clock& clock) { return ClockId{run_arena().number_of(&clock)}; }
inline Clock& clock_named(ClockId id) { return run_arena().item_numbered<Clock>(index(id)); }
inline ClockId new_clock() { return id_of(run_arena().copy(Clock{})); }

inline ThreadClocks& clocks_of(const Thread& thread) { return part<Clocks>().threads[thread]; }
inline Clock& current_clock() { return clocks_of(current()).own; }

/// For a thread that has just been made.
inline void start_clock(const Thread& thread) { clocks_of(thread).own.tick(thread.rank); }

/// Virtual time ends here. A deadline further off never comes.
inline constexpr Time century = second * 3600 * 24 * 365 * 100;

/// Each thread has its own time, never behind that of a step that it depends on. So a reading is the same in
/// all equivalent schedules.
inline Time current_time() { return current_clock().time(); }
inline void wait_until(Time deadline) {
  clocks_of(current()).waits++;
  current_clock().advance_to(std::min(deadline, century));
}

/// What the running thread does from now on is not ordered by what it has released so far.
void begin_epoch();

}  // namespace heddle::rt::inline memory
