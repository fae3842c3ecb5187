#include "runtime/schedule/spinning.hpp"

#include <bit>

#include "runtime/memory/tags.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline schedule {
namespace {

using Kind = AccessLog::Kind;

/// Back edges to pass unseen: the most, and those of a loop that a lone thread has just entered.
constexpr Word longest_skip = 64;
constexpr Word first_skip_when_alone = 8;
/// A loop that takes no steps is first sampled after this many calls.
constexpr Word first_quiet_sample = 16;

void add(const AccessLog::Entry& entry) {
  Spinner& self = spinner();
  if (self.is_open && !self.log.add(entry)) note_progress();
}

Range name_of_lock(Word lock) { return stable_name(Range{lock, 1}); }

/// Notes that the idle iteration's locks are taken only to poll. Returns whether one of them is watched.
bool mark_polled_locks(const Spinner& self) {
  Spinners& all = part<Spinners>();
  bool is_noticeable = false;
  for (const AccessLog::Entry& entry : self.log.since(self.idle_from)) {
    if (entry.kind != Kind::lock) continue;
    const Word lock = entry.range.address;
    if (!all.is_polled.get(lock)) all.polled_locks.push(lock);
    all.is_polled[lock] = true;
    is_noticeable |= is_watched_name(name_of_lock(lock));
  }
  return is_noticeable;
}

Readiness poll_change(const Condition& /*condition*/, Event& pending) {
  return would_see_change(*thread_named(pending.thread)) ? Readiness::ready : Readiness::blocked;
}

void wait_for_change() {
  Spinner& self = spinner();
  self.log.keep_outside_reads(self.idle_from);
  if (mark_polled_locks(self)) {
    note_progress();
    return;
  }
  mark_idle_steps(self.idle_first_event);
  Scheduled& thread = scheduled(current());
  thread.site = self.idle_site;
  if (alone() || in_section()) stop_thread(Stop::spin);
  if (semantics().spinning == Spinning::stops) {
    pause_running_thread();
    note_progress();
    return;
  }
  thread.is_spinning = true;
  const Effect effect = {.kind = EventKind::resume, .enabled_when = {poll_change}, .is_progress = true};
  const WaitEnd end =
      perform_wait(self.idle_site, effect, Interruptible::yes, [](Operation& /*operation*/) {});
  thread.is_spinning = false;
  if (end == WaitEnd::interrupted) restarts_after_signal(self.idle_site, Restart::never);
}

void abandon_retry() {
  if (semantics().spinning == Spinning::stops && !in_section()) stop_thread(Stop::retry);
}

CarriedHash hash_of(std::span<const abi::Carried> carried) {
  CarriedHash hash = {};
  for (const abi::Carried& item : carried) {
    const Word value = item.shadow != 0 ? 0 : item.value;
    hash[0] = mix(mix(hash[0] + value) + item.shadow + 1);
    hash[1] = mix(mix(hash[1] + item.shadow + 2) ^ value);
  }
  return hash;
}

void take_sample(Spinner& self, Loop& loop, const CarriedHash& carried) {
  if (self.log.size() > AccessLog::capacity / 2 && !self.waits_at_lock) note_progress();
  revoke_tags();
  self.is_open = true;
  loop.sample = {.progress = self.progress,
                 .log_start = self.log.size(),
                 .first_event = recorded().events.size,
                 .carried = carried,
                 .locks = self.locks,
                 .idle_exchanges = self.idle_exchanges,
                 .lost_exchanges = self.lost_exchanges,
                 .slept = self.slept,
                 .waits = clocks_of(current()).waits};
}

/// A free record, or else that of the loop which came round longest ago.
Loop& spare_loop(Spinner& self) {
  if (self.loop_count == Spinner::max_loops)
    return *std::ranges::min_element(self.loops, {}, &Loop::last_used);
  self.loop_count++;
  return self.loops[self.loop_count - 1];
}

Loop& loop_for(Spinner& self, const LoopHead& head) {
  const std::span loops(self.loops, self.loop_count);
  const auto found = std::ranges::find_if(
      loops, [&](const Loop& loop) { return loop.site == head.site && loop.activation == head.activation; });
  const bool is_known = found != loops.end();
  Loop& loop = is_known ? *found : spare_loop(self);
  if (!is_known || head.is_entry())
    loop = {.site = head.site, .activation = head.activation, .step_count = scheduled(current()).step_count};
  self.calls++;
  loop.last_used = self.calls;
  return loop;
}

bool has_come_round(const Spinner& self, const Loop::Sample& sample, const CarriedHash& carried) {
  return sample.progress == self.progress && sample.locks == self.locks && sample.carried == carried;
}

/// The loop has come round to its sampled values.
void judge_iteration(Spinner& self, const Loop& loop, std::uint32_t flags) {
  const Loop::Sample& sample = loop.sample;
  note_idle_stores(sample.first_event);
  const unsigned changes = self.log.net_changes(sample.log_start, self.dead_stores);
  if (changes > 0) {
    if (self.lost_exchanges == sample.lost_exchanges) return;
    if ((flags & abi::loop_redoes_stores) != 0)
      abandon_retry();
    else if (changes <= Spinner::max_dead_stores)
      self.dead_store_count = changes;
    return;
  }
  if ((flags & abi::loop_retries_exchange) != 0 && self.idle_exchanges != sample.idle_exchanges) {
    abandon_retry();
    return;
  }
  self.idle_from = sample.log_start;
  self.idle_to = self.log.size();
  self.idle_first_event = sample.first_event;
  self.idle_site = loop.site;
  self.period = self.slept - sample.slept;
  if (self.period != 0) {
    self.idle_frame = __heddle_calls.frame;
    self.idle_user_site = user_site(loop.site);
    return;
  }
  if (!alone() && self.log.gives_up_a_lock(sample.log_start))
    self.waits_at_lock = true;
  else
    wait_for_change();
}

void count_rounds(Loop& loop) {
  loop.rounds += loop.skipped + 1;
  for (; loop.rounds >= abi::iterations_per_step; loop.rounds -= abi::iterations_per_step)
    spend_step(loop.site);
}

/// Returns how many back edges to skip.
Word come_round(Spinner& self, Loop& loop, std::uint32_t flags, const CarriedHash& carried,
                abi::Site& known_quiet) {
  count_rounds(loop);
  if (has_come_round(self, loop.sample, carried)) judge_iteration(self, loop, flags);

  const std::uint32_t step_count = scheduled(current()).step_count;
  if (loop.step_count != step_count) {
    loop.step_count = step_count;
    if (known_quiet == loop.site) known_quiet = nullptr;
    loop.quiet_calls = 0;
    take_sample(self, loop, carried);
    return 0;
  }
  known_quiet = loop.site;
  loop.quiet_calls++;
  if (loop.quiet_calls >= first_quiet_sample && std::has_single_bit(loop.quiet_calls))
    take_sample(self, loop, carried);
  return std::min(loop.quiet_calls, longest_skip);
}

void overwrite_dead_stores(Spinner& self, Range range) {
  const auto is_covered = [&](Range store) {
    return range.address <= store.address && store.end() <= range.end();
  };
  Range* const end = std::remove_if(self.dead_stores, self.dead_stores + self.dead_store_count, is_covered);
  self.dead_store_count = end - self.dead_stores;
  if (self.dead_store_count == 0) abandon_retry();
}

/// A store that is read is not dead.
void revive_dead_stores(Spinner& self, Range range) {
  const auto is_read = [&](Range store) { return store.overlaps(range); };
  if (std::any_of(self.dead_stores, self.dead_stores + self.dead_store_count, is_read))
    self.dead_store_count = 0;
}

/// The log holds words, so an access of 16 bytes has two entries.
Range first_word_of(Range range) { return {range.address, std::min<Word>(range.size, sizeof(Word))}; }

}  // namespace

void note_progress() {
  Spinner& self = spinner();
  if (!self.is_open) return;
  self.progress++;
  self.log.clear();
  self.is_open = false;
  self.waits_at_lock = false;
  self.period = 0;
  self.dead_store_count = 0;
}

void log_read(Range range) {
  if (alone()) return;
  Spinner& self = spinner();
  revive_dead_stores(self, range);
  for (Word at = range.address; at < range.end() && self.is_open; at += sizeof(Word)) {
    const Range word = first_word_of({at, range.end() - at});
    const Value value = read_value(nullptr, word);
    add({word, value.word(), value.shadow, Kind::read});
  }
}

void log_read(Range range, Value value) {
  revive_dead_stores(spinner(), range);
  for (Word offset = 0; offset < range.size; offset += sizeof(Word)) {
    const Range word = first_word_of({range.address + offset, range.size - offset});
    Value piece = {value.bits >> (8 * offset), value.shadow};
    if (value.shadow != 0 && word != range)
      piece = Value::of(extract(static_cast<NodeId>(value.shadow), 8 * offset, 8 * word.size));
    add({word, piece.word(), piece.shadow, Kind::read});
  }
}

void log_private_write(Range range, Value old) {
  if (spinner().dead_store_count > 0) overwrite_dead_stores(spinner(), range);
  add({range, old.word(), old.shadow, Kind::write});
}

void log_birth(Range range) { add({range, 0, 0, Kind::birth}); }

void log_idle_exchange(Range range, Word seen) {
  Spinner& self = spinner();
  self.idle_exchanges++;
  if (self.is_open && self.log.last_read_differs(first_word_of(range), seen)) self.lost_exchanges++;
}

void log_lock(Word lock, bool is_taken) {
  spinner().locks += is_taken ? mix(lock) : -mix(lock);
  add({{lock, 0}, 0, 0, is_taken ? Kind::lock : Kind::unlock});
}

void before_release() {
  Spinner& self = spinner();
  if (!self.is_open) return;
  self.dead_store_count = 0;
  // Once other threads may have seen a change, undoing it does not make the iteration idle.
  for (Loop& loop : std::span(self.loops, self.loop_count))
    if (loop.sample.progress == self.progress && self.log.net_changes(loop.sample.log_start, {}) > 0)
      loop.sample.progress = 0;
}

void before_lock(Word lock, bool is_attempt) {
  Spinner& self = spinner();
  if (self.waits_at_lock && self.log.gives_up_a_lock(self.idle_to)) {
    self.waits_at_lock = false;
    if (self.log.repeats(self.idle_from, self.idle_to)) wait_for_change();
  }
  if (is_attempt) part<Spinners>().is_tried[lock] = true;
}

bool begin_sleep(Time duration) {
  Spinner& self = spinner();
  self.slept += duration;
  // A thread that waits for one of its locks would get it in a round that is skipped.
  return self.period != 0 && self.locks == 0 && self.log.repeats(self.idle_from, self.idle_to);
}

Word pass_loop_head(const LoopHead& head) {
  Spinner& self = spinner();
  Loop& loop = loop_for(self, head);
  abi::Site& known_quiet = self.quiet_loops[mix(index(site_id(head.site))) % std::size(self.quiet_loops)];
  const bool may_spin_at_once =
      (head.flags & abi::loop_may_step) != 0 && !alone() && known_quiet != head.site;
  if (!head.is_entry())
    loop.skipped = come_round(self, loop, head.flags, hash_of(head.carried), known_quiet);
  else if (may_spin_at_once)
    take_sample(self, loop, hash_of(head.carried));
  else if (alone())
    loop.skipped = first_skip_when_alone;
  return loop.skipped;
}

Round sample_round(const LoopHead& head) {
  Spinner& self = spinner();
  Loop& loop = loop_for(self, head);
  const CarriedHash carried = hash_of(head.carried);
  const std::uint32_t step_count = scheduled(current()).step_count;
  Round round;
  round.has_effect = !has_come_round(self, loop.sample, carried) ||
                     loop.sample.waits != clocks_of(current()).waits ||
                     self.log.net_changes(loop.sample.log_start, {}) > 0;
  round.is_repeatable = !round.has_effect && step_count == loop.step_count + 1;
  loop.step_count = step_count;
  take_sample(self, loop, carried);
  return round;
}

bool would_see_change(const Thread& thread) {
  const Spinner& self = part<Spinners>().threads[thread];
  return self.period != 0 ? self.log.would_differ(self.idle_from, self.idle_to)
                          : self.log.is_stale(self.idle_from);
}

void point_at_idle_loop(const Thread& thread) {
  const Spinner& polling = part<Spinners>().threads[thread];
  if (polling.period == 0) return;
  Scheduled& state = scheduled(thread);
  state.site = polling.idle_site;
  state.frame = polling.idle_frame;
  state.next.site = polling.idle_user_site;
}

void order_polled_cells() {
  if (part<Histories>().contested == 0) return;
  for (const Thread* thread : live_threads()) {
    const bool is_paused = thread->status == Status::stopped && scheduled(*thread).stop == Stop::spin;
    if (!is_paused && !scheduled(*thread).is_spinning) continue;
    const Spinner& polling = part<Spinners>().threads[*thread];
    for (const AccessLog::Entry& entry : polling.log.since(polling.idle_from))
      if (entry.kind == Kind::read) order_contested_cells(entry.range);
  }
}

void watch_contended_polls() {
  const Spinners& all = part<Spinners>();
  for (const Word lock : all.polled_locks)
    if (all.is_tried.get(lock)) ask_to_watch(name_of_lock(lock));
}

}  // namespace heddle::rt::inline schedule
