// The happens-before of C11, with the release sequences of C++20, in a finite state.
//
// Only the latest write of a variable and each thread's latest read can be the first to race. Each of them
// has a bit. A thread, a mutex or an atomic holds the set of those that do not happen before it, so there is
// no counter to make equal states differ.
#pragma once

#include <array>
#include <cstdint>

#include "program.hpp"

namespace oracle {

class HappensBefore {
 public:
  /// The plain cells are variables, by their numbers, and so are the mutexes. To initialise a mutex is to
  /// write it, and to use it is to read it.
  static constexpr unsigned variable_of_mutex(unsigned mutex) { return cell_count + mutex; }

  [[nodiscard]] bool races(unsigned thread, unsigned variable, bool writes) const;
  void access(unsigned thread, unsigned variable, bool writes);

  void load(unsigned thread, unsigned address, Ordering order);
  void store(unsigned thread, unsigned address, Ordering order);
  void update(unsigned thread, unsigned address, Ordering order);
  void fence(unsigned thread, Ordering order);

  void lock(unsigned thread, unsigned mutex) { threads_.at(thread) &= mutexes_.at(mutex); }
  void unlock(unsigned thread, unsigned mutex) { mutexes_.at(mutex) &= threads_.at(thread); }
  /// All that `earlier` has done happens before what `later` will do.
  void order_threads(unsigned earlier, unsigned later) { threads_.at(later) &= threads_.at(earlier); }

 private:
  using Unordered = std::uint64_t;

  /// What a read of the thread's atomic write learns.
  [[nodiscard]] Unordered released(unsigned thread, Ordering order) const;

  std::array<Unordered, max_threads> threads_{};
  /// The thread as its last release fence found it, and what its next acquire fence will learn.
  std::array<Unordered, max_threads> at_release_fence_{};
  std::array<Unordered, max_threads> for_acquire_fence_{};
  std::array<Unordered, pair> mutexes_{};
  std::array<Unordered, memory_size> atomics_{};
};

}  // namespace oracle
