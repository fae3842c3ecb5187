#pragma once

#include <algorithm>

#include "runtime/base/containers.hpp"

namespace heddle::rt {

/// A vector clock over the threads of this run, by their rank. It lives in the run's arena.
class Clock {
 public:
  std::uint32_t operator[](unsigned rank) const { return rank < size_ ? ticks_[rank] : 0; }

  void tick(unsigned rank) {
    widen(rank + 1);
    ticks_[rank]++;
  }

  void join(const Clock& other) {
    widen(other.size_);
    for (unsigned i = 0; i < other.size_; i++) ticks_[i] = std::max(ticks_[i], other.ticks_[i]);
  }

  void clear() { size_ = 0; }

 private:
  void widen(unsigned size) {
    if (size <= size_) return;
    if (size > capacity_) {
      capacity_ = std::max(16U, 2 * size);
      auto* wider = run_arena.make_uninitialized<std::uint32_t>(capacity_);
      std::copy_n(ticks_, size_, wider);
      ticks_ = wider;
    }
    std::fill(ticks_ + size_, ticks_ + size, 0);
    size_ = size;
  }

  std::uint32_t* ticks_ = nullptr;
  unsigned size_ = 0;
  unsigned capacity_ = 0;
};

}  // namespace heddle::rt
