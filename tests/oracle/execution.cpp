#include "execution.hpp"

namespace oracle {

Byte Execution::last_write_to(Byte location) const {
  Byte last = initial;
  for_each_event(at(location) & writes_, [&](unsigned write) {
    if (events_[write].later_writes == 0) last = write;
  });
  return last;
}

Byte Execution::add(Event event, Byte previous_write) {
  const Byte added = size_;
  if (event.writes) {
    event.later_writes = events_[previous_write].later_writes & at(event.location);
    const EventSet earlier_writes = writes_to(event.location) & ~event.later_writes;
    for_each_event(earlier_writes, [&](unsigned write) { events_[write].later_writes |= only(added); });
    writes_ |= only(added);
  }
  if (event.location != no_location) at_[event.location] |= only(added);
  of_[event.thread] |= only(added);
  events_.at(added) = event;
  size_++;
  return added;
}

}  // namespace oracle
