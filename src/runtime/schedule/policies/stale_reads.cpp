#include "runtime/schedule/policies/stale_reads.hpp"

#include <algorithm>
#include <bit>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/schedule/scheduler.hpp"

namespace heddle::rt::inline schedule {
namespace {

/// The most writes that a step passes over.
constexpr std::uint32_t deepest = 16;
/// After so many stale accesses to a cell, a thread takes its last write. So each spin ends.
constexpr std::uint32_t most_stale_in_a_row = 3;

/// Each of these happens once in so many chances.
namespace odds {
constexpr unsigned rare_stale_step = 16;
constexpr unsigned rare_fresh_step = 8;
constexpr unsigned stale_site = 4;
constexpr unsigned early_write = 4;
constexpr unsigned oldest_write = 2;
}  // namespace odds

constexpr std::uint32_t bits_up_to(std::uint32_t last) { return (2U << last) - 1; }
constexpr std::uint32_t highest_bit(std::uint32_t bits) { return std::bit_width(bits) - 1; }

/// The search takes an atomic section, and an atomic that is on no cell, for a seq_cst fence too.
bool is_full_barrier(const Event& step) {
  if (step.kind == EventKind::fence) return step.order == MemoryOrder::seq_cst;
  return step.kind == EventKind::section ||
         (!step.has(Event::on_cell) && step.success_order != MemoryOrder::plain);
}

Word key_of_cell_and_thread(const Event& step) { return mix(step.footprint.address) + current().rank; }

}  // namespace

StaleReads::StaleReads() {
  const bool samples = policy().kind == PolicyKind::pct || policy().kind == PolicyKind::pos;
  if (!samples || semantics().memory_model != MemoryModel::c11) return;
  habit_ = static_cast<Habit>(random_.draw() % index(Habit::count));
  is_active_ = habit_ != Habit::never || std::ranges::any_of(channel->test.prefix, &Move::missed);
}

void StaleReads::choose_and_record(Event& step) {
  if (is_full_barrier(step)) record_fence();
  if (!step.has(Event::on_cell)) return;
  const Cell* cell = find_cell({address_named(step.footprint.address), step.footprint.size});
  if (cell != nullptr && step.order != MemoryOrder::plain) {
    std::uint32_t& in_a_row = stale_in_a_row_[key_of_cell_and_thread(step)];
    if (step.missed != 0)
      step.missed = highest_bit(allowed_for(step, *cell) & bits_up_to(std::min(step.missed, deepest)));
    else if (part<Scheduler>().is_past_prefix && in_a_row < most_stale_in_a_row && wants_stale(step))
      step.missed = draw(allowed_for(step, *cell));
    in_a_row = step.missed != 0 ? in_a_row + 1 : 0;
  }
  record_access(step, cell);
}

bool StaleReads::wants_stale(const Event& step) {
  const bool always_writes = step.intent != EventKind::read && !step.has(Event::attempt);
  if (always_writes && !random_.happens(1, odds::early_write)) return false;
  switch (habit_) {
    case Habit::rarely: return random_.happens(1, odds::rare_stale_step);
    case Habit::half: return random_.happens(1, 2);
    case Habit::mostly: return !random_.happens(1, odds::rare_fresh_step);
    case Habit::at_some_sites: return mix(mix(policy().seed + index(step.site))) % odds::stale_site == 0;
    default: return false;
  }
}

std::uint32_t StaleReads::draw(std::uint32_t allowed) {
  const std::uint32_t oldest = highest_bit(allowed);
  if (oldest == 0 || random_.happens(1, odds::oldest_write)) return oldest;
  return highest_bit(allowed & bits_up_to(1 + random_.draw() % oldest));
}

std::uint32_t StaleReads::allowed_for(const Event& step, const Cell& cell) const {
  std::uint32_t allowed = 1;
  if (may_have_synchronised_unseen()) return allowed;
  const std::uint32_t limit = most_missed(cell, step.success_order);
  if (step.intent == EventKind::read) return bits_up_to(limit);

  const bool compares = step.has(Event::attempt);
  const std::uint32_t limit_of_failure = compares ? most_missed(cell, step.failure_order) : limit;
  for (std::uint32_t missed = 1; missed <= limit_of_failure; missed++) {
    const bool fails = compares && cell.write_behind(missed).value.word() != step.expected;
    if (fails || (missed <= limit && cell.has_room_before(missed))) allowed |= 1U << missed;
  }
  return allowed;
}

std::uint32_t StaleReads::most_missed(const Cell& cell, MemoryOrder order) const {
  const bool is_seq_cst = order == MemoryOrder::seq_cst;
  const Fence& fence = is_seq_cst ? *last_fence_ : last_fence_before_thread();
  const auto is_known = [&](const Observer& observer) {
    return observer.tick <= std::max(current_clock()[observer.rank], fence.published[observer.rank]);
  };
  const std::uint32_t limit = std::min(deepest, cell.writes.size() - 1);
  for (std::uint32_t missed = 0; missed < limit; missed++) {
    const EventId event = cell.write_behind(missed).event;
    // Once time has passed, every thread sees the writes before that.
    if (part<Expiries>().last != EventId::none && event < part<Expiries>().last) return missed;
    const ObservedWrite write = writes_.get(index(event));
    const bool precedes = write.is_seq_cst && (is_seq_cst || write.fences_before < fence.number);
    if (precedes || std::ranges::any_of(write.observers.view(), is_known)) return missed;
  }
  return limit;
}

const StaleReads::Fence& StaleReads::last_fence_before_thread() const {
  const Fence* last = &no_fence_;
  for (const Thread& thread : threads_of_run()) {
    const std::span fences = fences_.get(thread.rank).view();
    const auto unknown = std::ranges::upper_bound(fences, current_clock()[thread.rank], {}, &Fence::tick);
    if (unknown == fences.begin()) continue;
    const Fence* known = *std::prev(unknown);
    if (known->number > last->number) last = known;
  }
  return *last;
}

void StaleReads::record_fence() {
  const unsigned rank = current().rank;
  Fence& fence = run_arena().copy(Fence{.number = last_fence_->number + 1, .tick = current_clock()[rank]});
  fence.published.join(last_fence_->published);
  fence.published.join(current_clock());
  // The fence is about to acquire this.
  fence.published.join(clocks_of(current()).unfenced);
  fences_[rank].push(&fence);
  last_fence_ = &fence;
}

void StaleReads::record_access(const Event& step, const Cell* cell) {
  const Observer self = {current().rank, current_clock()[current().rank]};
  if (step.intent != EventKind::read) {
    ObservedWrite& made = writes_[index(id_of(step))];
    made.observers.push(self);
    made.is_seq_cst = step.success_order == MemoryOrder::seq_cst;
    made.fences_before = last_fence_->number;
  }
  if (step.intent == EventKind::write || cell == nullptr) return;
  ObservedWrite* source = writes_.find(index(cell->write_behind(step.missed).event));
  if (source != nullptr && std::ranges::count(source->observers.view(), self.rank, &Observer::rank) == 0)
    source->observers.push(self);
}

}  // namespace heddle::rt::inline schedule
