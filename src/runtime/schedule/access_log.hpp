#pragma once

#include <span>

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline schedule {

/// What one thread has read and written since the head of a loop. Each query looks at the entries from a
/// position on, since nested loops share one log.
class AccessLog {
 public:
  static constexpr unsigned capacity = 256;

  enum class Kind : std::uint8_t {
    read,
    write,
    birth,  ///< of a local
    lock,
    unlock,
    dropped,  ///< a read that turned out not to matter
  };

  struct Entry {
    /// For a lock, the address is the lock's own.
    Range range;
    /// What was read, or what a write replaced.
    Word value;
    Shadow shadow;
    Kind kind;
  };

  [[nodiscard]] unsigned size() const { return size_; }
  [[nodiscard]] std::span<const Entry> since(unsigned from) const { return between(from, size_); }
  void clear() { size_ = 0; }
  /// False if there is no room.
  bool add(const Entry& entry);

  /// How many of the written ranges now hold something else. The first of them go into `changed`.
  [[nodiscard]] unsigned net_changes(unsigned from, std::span<Range> changed) const;
  /// Whether the thread unlocked something that it had not locked since.
  [[nodiscard]] bool gives_up_a_lock(unsigned from) const;
  /// Whether the entries from `again` on saw what those from `from` on did.
  [[nodiscard]] bool repeats(unsigned from, unsigned again) const;
  [[nodiscard]] bool last_read_differs(Range range, Word value) const;

  /// Drops the reads of the thread's own temporaries, which say nothing about other threads.
  void keep_outside_reads(unsigned from);
  /// Whether some memory that was read now holds something else.
  [[nodiscard]] bool is_stale(unsigned from) const;
  /// The same for the entries up to `to`, where the thread's temporaries have not been dropped.
  [[nodiscard]] bool would_differ(unsigned from, unsigned to) const;

 private:
  [[nodiscard]] std::span<const Entry> between(unsigned from, unsigned to) const {
    return {entries_ + from, entries_ + to};
  }
  /// The bytes of entry `position` that earlier ones wrote or brought to life, as a mask over its value.
  [[nodiscard]] Word already_written(unsigned from, unsigned position) const;

  unsigned size_ = 0;
  /// Null until the first is added, since most threads never spin.
  Entry* entries_ = nullptr;
};

}  // namespace heddle::rt::inline schedule
