#include "happens_before.hpp"

#include <span>

namespace oracle {
namespace {

/// One for the write, and then one for each thread's read.
constexpr unsigned bits_per_variable = 1 + max_threads;
static_assert(HappensBefore::variable_of_mutex(pair) * bits_per_variable <= 64);

constexpr std::uint64_t write_bit(unsigned variable) {
  return std::uint64_t{1} << (variable * bits_per_variable);
}
constexpr std::uint64_t read_bit(unsigned variable, unsigned thread) {
  return write_bit(variable) << (1 + thread);
}
constexpr std::uint64_t all_bits(unsigned variable) { return write_bit(variable + 1) - write_bit(variable); }

}  // namespace

bool HappensBefore::races(unsigned thread, unsigned variable, bool writes) const {
  return (threads_.at(thread) & (writes ? all_bits(variable) : write_bit(variable))) != 0;
}

void HappensBefore::access(unsigned thread, unsigned variable, bool writes) {
  const Unordered added = writes ? write_bit(variable) : read_bit(variable, thread);
  // A write has either raced with the earlier reads, or stands for them from now on.
  const Unordered dropped = writes ? all_bits(variable) : 0;
  const std::span<Unordered> holders[] = {threads_, at_release_fence_, for_acquire_fence_, mutexes_,
                                          atomics_};
  for (const std::span<Unordered> sets : holders)
    for (Unordered& set : sets) set = (set & ~dropped) | added;
  threads_.at(thread) &= ~added;
}

HappensBefore::Unordered HappensBefore::released(unsigned thread, Ordering order) const {
  return releases(order) ? threads_.at(thread) : at_release_fence_.at(thread);
}

void HappensBefore::load(unsigned thread, unsigned address, Ordering order) {
  Unordered& learner = acquires(order) ? threads_.at(thread) : for_acquire_fence_.at(thread);
  learner &= atomics_.at(address);
}

void HappensBefore::store(unsigned thread, unsigned address, Ordering order) {
  atomics_.at(address) = released(thread, order);
}

void HappensBefore::update(unsigned thread, unsigned address, Ordering order) {
  load(thread, address, order);
  atomics_.at(address) &= released(thread, order);
}

void HappensBefore::fence(unsigned thread, Ordering order) {
  if (acquires(order)) threads_.at(thread) &= for_acquire_fence_.at(thread);
  if (releases(order)) at_release_fence_.at(thread) = threads_.at(thread);
}

}  // namespace oracle
