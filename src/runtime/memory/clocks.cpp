#include "runtime/memory/clocks.hpp"

#include "runtime/memory/tags.hpp"

namespace heddle::rt::inline memory {

Clocks::Clocks() { start_clock(current()); }

void Clock::join_ticks(const Clock& other) {
  widen(other.size_);
  for (unsigned i = 0; i < other.size_; i++) ticks_[i] = std::max(ticks_[i], other.ticks_[i]);
}

Clock& Clock::annotated() {
  if (annotated_ == nullptr) annotated_ = &run_arena().copy(Clock{});
  return *annotated_;
}

void Clock::join(const Clock& other) {
  join_ticks(other);
  advance_to(other.time_);
  if (other.annotated_ != nullptr) [[unlikely]]
    annotated().join_ticks(*other.annotated_);
}

void Clock::join_as_annotated(const Clock& other) {
  annotated().join_ticks(other);
  if (other.annotated_ != nullptr) annotated().join_ticks(*other.annotated_);
}

bool Clock::covers(const Clock& other) const {
  for (unsigned i = 0; i < other.size_; i++)
    if (other.ticks_[i] > (*this)[i]) return false;
  return true;
}

void begin_epoch() {
  current_clock().tick(current().rank);
  // The accesses of the new epoch have to be checked and remembered anew.
  revoke_tags();
}

}  // namespace heddle::rt::inline memory
