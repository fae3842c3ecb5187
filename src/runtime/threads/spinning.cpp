#include "runtime/threads/spinning.hpp"

#include <bit>

#include "runtime/memory/access.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/threads/journal.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

using Kind = Journal::Kind;

constexpr unsigned max_loops = 8;
constexpr unsigned max_doomed = 4;
constexpr Word longest_skip = 64;

/// One activation of a loop, and its state when it was last looked at closely.
struct Loop {
  abi::Site site;
  const void* activation;
  Word last_used;
  Word rounds;
  Word skipped;
  /// Calls since its last step. The state is sampled anew at each power of two (Brent's cycle finding).
  Word quiet_calls;
  std::uint32_t events;

  /// `Spinner::progress` when it was sampled, or 0.
  Word sampled;
  unsigned journal_start;
  Word carried_hash[2];
  Word locks;
  std::uint32_t failed_exchanges;
  std::uint32_t spoiled_exchanges;
};

struct Spinner {
  Journal journal;
  Loop loops[max_loops];
  unsigned loop_count;
  Word calls;
  Word progress;
  bool open;
  /// A sum over the locks that it holds.
  Word locks;
  std::uint32_t failed_exchanges;
  std::uint32_t spoiled_exchanges;
  /// Loops whose last iteration took no step, by a hash of the site.
  abi::Site quiet_loops[16];
  /// The idle iteration's part of the journal, and its loop.
  unsigned idle_from;
  unsigned idle_to;
  abi::Site idle_site;
  /// The idle iteration let go of a lock. The thread waits when it is about to take that again.
  bool waits_at_lock;
  /// What a failed retry wrote. Once all of it is overwritten unread, that attempt has left no trace.
  Range doomed[max_doomed];
  unsigned doomed_count;
};

constinit Spinner* spinners[max_threads];

Spinner& spinner() { return *spinners[index(current->id)]; }

void add(Journal::Entry entry) {
  Spinner& self = spinner();
  if (self.open && !self.journal.add(entry)) note_progress();
}

void wait_for_change() {
  Spinner& self = spinner();
  self.journal.keep_outside_reads(self.idle_from);
  if (self.journal.mark_polled_locks(self.idle_from)) return note_progress();
  current->site = self.idle_site;
  if (settings.semantics.spinning == Spinning::stops || alone() || current->atomic_depth > 0)
    stop_thread(Stop::spin);
  current->spinning = true;
  const Poll changed = [](Thread& thread) {
    return would_see_change(thread) ? Readiness::ready : Readiness::blocked;
  };
  take_step(self.idle_site, step_on_name({}, EventKind::resume, Access::none), changed);
  current->spinning = false;
  note_progress();
}

void abandon_retry() {
  if (settings.semantics.spinning == Spinning::stops && current->atomic_depth == 0) stop_thread(Stop::retry);
}

void hash_carried(std::span<const abi::Carried> carried, Word (&hash)[2]) {
  hash[0] = hash[1] = 0;
  for (const abi::Carried& item : carried) {
    const Word value = item.shadow != 0 ? 0 : item.value;
    hash[0] = mix(mix(hash[0] + value) + item.shadow + 1);
    hash[1] = mix(mix(hash[1] + item.shadow + 2) ^ value);
  }
}

void sample(Spinner& self, Loop& loop, const Word (&hash)[2]) {
  if (self.journal.size() > Journal::capacity / 2 && !self.waits_at_lock) note_progress();
  revoke_tags();
  self.open = true;
  loop.sampled = self.progress;
  loop.journal_start = self.journal.size();
  std::ranges::copy(hash, loop.carried_hash);
  loop.locks = self.locks;
  loop.failed_exchanges = self.failed_exchanges;
  loop.spoiled_exchanges = self.spoiled_exchanges;
}

Loop& loop_for(Spinner& self, abi::Site site, const void* activation, bool entering) {
  const std::span loops(self.loops, self.loop_count);
  auto found = std::ranges::find_if(
      loops, [&](const Loop& loop) { return loop.site == site && loop.activation == activation; });
  const bool known = found != loops.end();
  Loop& loop = known                         ? *found
               : self.loop_count < max_loops ? self.loops[self.loop_count++]
                                             : *std::ranges::min_element(loops, {}, &Loop::last_used);
  if (!known || entering) loop = {.site = site, .activation = activation, .events = current->step_count};
  loop.last_used = ++self.calls;
  return loop;
}

/// The loop has come round to its sampled values.
void judge_iteration(Spinner& self, const Loop& loop, std::uint32_t flags) {
  const unsigned changes = self.journal.net_changes(loop.journal_start, self.doomed);
  if (changes > 0) {
    const bool spoiled = self.spoiled_exchanges != loop.spoiled_exchanges;
    if (spoiled && (flags & abi::loop_redoes_stores) != 0) return abandon_retry();
    if (spoiled && changes <= max_doomed) self.doomed_count = changes;
    return;
  }
  if ((flags & abi::loop_retries_exchange) != 0 && self.failed_exchanges != loop.failed_exchanges)
    return abandon_retry();
  self.idle_from = loop.journal_start;
  self.idle_to = self.journal.size();
  self.idle_site = loop.site;
  if (!alone() && self.journal.gives_up_a_lock(loop.journal_start))
    self.waits_at_lock = true;
  else
    wait_for_change();
}

void forget_doomed_if_read(Spinner& self, Range range) {
  for (const Range doomed : std::span(self.doomed, self.doomed_count))
    if (doomed.overlaps(range)) self.doomed_count = 0;
}

void overwrite_doomed(Spinner& self, Range range) {
  const auto covered = [&](Range doomed) {
    return range.address <= doomed.address && doomed.end() <= range.end();
  };
  self.doomed_count = std::remove_if(self.doomed, self.doomed + self.doomed_count, covered) - self.doomed;
  if (self.doomed_count == 0) abandon_retry();
}

}  // namespace

void begin_journal(ThreadId thread) {
  Spinner*& self = spinners[index(thread)];
  if (self == nullptr) self = static_cast<Spinner*>(reserve(sizeof(Spinner)));
  self->journal.clear();
  self->loop_count = self->doomed_count = 0;
  self->progress = 1;
  self->locks = 0;
  self->open = self->waits_at_lock = false;
  if (self->calls != 0) std::ranges::fill(self->quiet_loops, nullptr);
  self->calls = 0;
}

bool journal_is_open() { return spinner().open; }

void note_progress() {
  Spinner& self = spinner();
  if (!self.open) return;
  self.progress++;
  self.journal.clear();
  self.open = self.waits_at_lock = false;
  self.doomed_count = 0;
}

void journal_read(Range range, Word value, Shadow shadow) {
  if (!journal_is_open() || alone()) return;
  forget_doomed_if_read(spinner(), range);
  add({range, value, shadow, Kind::read});
}

void journal_write(Range range, Word old_value, Shadow old_shadow) {
  if (spinner().doomed_count > 0) overwrite_doomed(spinner(), range);
  add({range, old_value, old_shadow, Kind::write});
}

void journal_shared_write(Range range, Word value, Shadow shadow) {
  if (!journal_is_open()) return;
  const auto old_value = static_cast<Word>(peek(nullptr, range));
  const Shadow old_shadow = read_shadow(range);
  // It stays idle only for as long as the value that it stores is the one that is there.
  if (value == old_value && shadow == old_shadow)
    journal_read(range, value, shadow);
  else
    note_progress();
}

void journal_birth(Range range) { add({range, 0, 0, Kind::birth}); }

void journal_failed_exchange(Range range, Word seen) {
  Spinner& self = spinner();
  self.failed_exchanges++;
  if (self.open && self.journal.last_read_differs(range, seen)) self.spoiled_exchanges++;
}

void journal_release() {
  Spinner& self = spinner();
  if (!self.open) return;
  self.doomed_count = 0;
  // Once others may have seen a change, undoing it does not make the iteration idle.
  for (Loop& loop : std::span(self.loops, self.loop_count))
    if (loop.sampled == self.progress && self.journal.net_changes(loop.journal_start, {}) > 0)
      loop.sampled = 0;
}

void journal_before_lock() {
  Spinner& self = spinner();
  if (!self.waits_at_lock || !self.journal.gives_up_a_lock(self.idle_to)) return;
  self.waits_at_lock = false;
  if (self.journal.repeats(self.idle_from, self.idle_to)) wait_for_change();
}

void journal_lock(SyncPoint& lock, bool taken) {
  Spinner& self = spinner();
  self.locks += taken ? mix(address_of(&lock)) : -mix(address_of(&lock));
  add({{address_of(&lock), 0}, 0, 0, taken ? Kind::lock : Kind::unlock});
}

bool would_see_change(const Thread& thread) {
  const Spinner& self = *spinners[index(thread.id)];
  return self.journal.is_stale(self.idle_from);
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

Word abi::__heddle_loop(Site site, const void* activation, std::uint32_t flags, const Carried* carried,
                        Word count) {
  if (!running()) return UINT32_MAX;
  Spinner& self = spinner();
  const bool entering = (flags & loop_entry) != 0;
  Loop& loop = loop_for(self, site, activation, entering);
  Site& known_quiet = self.quiet_loops[mix(index(site_id(site))) % std::size(self.quiet_loops)];
  const bool watch_first_round = (flags & loop_may_step) != 0 && !alone() && known_quiet != site;
  if (entering && !watch_first_round) return loop.skipped = alone() ? 8 : 0;

  Word hash[2];
  hash_carried({carried, count}, hash);
  if (entering) return sample(self, loop, hash), 0;

  for (loop.rounds += loop.skipped + 1; loop.rounds >= iterations_per_step;
       loop.rounds -= iterations_per_step)
    spend_step(site);
  if (loop.sampled == self.progress && loop.locks == self.locks &&
      std::ranges::equal(hash, loop.carried_hash))
    judge_iteration(self, loop, flags);

  const bool stepped = loop.events != current->step_count;
  loop.events = current->step_count;
  if (stepped) {
    if (known_quiet == site) known_quiet = nullptr;
    loop.quiet_calls = 0;
    sample(self, loop, hash);
    return loop.skipped = 0;
  }
  known_quiet = site;
  constexpr Word first_quiet_sample = 16;
  loop.quiet_calls++;
  if (loop.quiet_calls >= first_quiet_sample && std::has_single_bit(loop.quiet_calls))
    sample(self, loop, hash);
  return loop.skipped = std::min(loop.quiet_calls, longest_skip);
}

void abi::__heddle_tick(Site site) {
  if (running()) spend_step(site);
}

void abi::__heddle_yield() {
  if (running()) current->yielded = true;
}
