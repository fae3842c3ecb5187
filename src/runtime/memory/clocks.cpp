#include "runtime/memory/clocks.hpp"

#include "runtime/memory/tags.hpp"

namespace heddle::rt::inline memory {

Clocks::Clocks() { start_clocks(current()); }

ClockId new_clock() {
  auto& all = part<Clocks>().all;
  all.add();
  return static_cast<ClockId>(all.size() - 1);
}

void start_clocks(const Thread& thread) {
  auto& of_threads = part<Clocks>().of_threads;
  HEDDLE_CHECK(of_threads.size() == thread.rank);
  const ClockId own = of_threads.push(new_clock());
  clock_named(own).tick(thread.rank);
  const ClockId fenced = new_clock();
  const ClockId unfenced = new_clock();
  HEDDLE_CHECK(fenced == fenced_clock(thread) && unfenced == unfenced_clock(thread));
}

void begin_epoch() {
  current_clock().tick(current().rank);
  // The accesses of the new epoch have to be checked and remembered anew.
  revoke_tags();
}

}  // namespace heddle::rt::inline memory
