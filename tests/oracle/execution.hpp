#pragma once

#include <array>

#include "operation.hpp"
#include "relation.hpp"

namespace oracle {

/// An execution graph. Each thread's events come in their program order.
class Execution {
 public:
  /// The event that writes the first value of every location.
  static constexpr Byte initial = 0;

  /// An update is one event that both reads and writes. So is a change to a synchronisation object, and an
  /// attempt on one that fails only reads.
  struct Event {
    Byte thread = max_threads;
    Byte location = no_location;
    bool reads = false;
    bool writes = false;
    bool is_fence = false;
    Ordering order = Ordering::relaxed;
    Role role = Role::none;
    /// What it writes to memory.
    Byte value = 0;
    /// The write that it reads from.
    Byte source = initial;
    /// What POSIX orders before it: its thread's creation, the end of a joined thread, an unlock, a signal.
    EventSet synchronised = 0;
    /// The writes that follow this one in modification order.
    EventSet later_writes = 0;
  };

  [[nodiscard]] unsigned size() const { return size_; }
  const Event& operator[](unsigned event) const { return events_[event]; }
  /// The events that access a location, without `initial`.
  [[nodiscard]] EventSet at(Byte location) const { return at_[location]; }
  [[nodiscard]] EventSet of(Byte thread) const { return of_[thread]; }
  /// With `initial`.
  [[nodiscard]] EventSet writes_to(Byte location) const { return (at(location) & writes_) | only(initial); }
  /// In modification order.
  [[nodiscard]] Byte last_write_to(Byte location) const;

  /// If the event writes, it goes straight after `previous_write` in modification order.
  Byte add(Event event, Byte previous_write = initial);

 private:
  std::array<Event, max_events> events_{Event{.writes = true}};
  Byte size_ = 1;
  EventSet writes_ = 0;
  std::array<EventSet, no_location> at_{};
  std::array<EventSet, max_threads> of_{};
};

}  // namespace oracle
