// Recognises loop iterations that change nothing, so that busy waiting needs no annotation and an endless
// loop is a proved `hang`.
//
// At the head of a loop the thread takes a *sample*: it notes the loop's carried values and the locks that it
// holds, and opens an access log. Its tags are revoked, so the first read and the first write of each byte
// reach the runtime and are logged. Anything that cannot be undone is *progress*, and closes the log. If the
// loop comes round with the same carried values, the same locks, no progress and every written byte as it
// was, then the iteration is *idle*: it would only repeat until something that it read changes.
//
// An example, in which thread A waits for thread B:
//
//     A: while (!atomic_load(&ready)) { tries = tries | 1; }      B: atomic_store(&ready, 1);
//
//   round 1   log: read ready = 0, read tries = 0, write tries (was 0). At the head, `tries` holds 1, so the
//             round changed something. A takes a new sample.
//   round 2   log: read ready = 0, read tries = 1, write tries (was 1). At the head, all is as it was: idle.
//
// What follows depends on `Semantics::spinning`. Under `waits`, A is blocked until `ready` or `tries` holds
// something else, which B's store brings about. Under `stops`, A takes no further step. B's store then makes
// the run `redundant`, and the search reverses the race between that store and A's last load, which gives the
// run in which A reads 1. In either mode, if no thread ever changes what A read, the run fails as a `hang`.
// Had A counted with `tries++`, no round would be idle; but see counted_spins.hpp.
//
// A compare-exchange loop is treated alike. A round whose exchange *lost*, since another thread wrote between
// the round's load and its exchange, leaves no trace once the next round overwrites its *dead stores*. Under
// `stops` the thread then stops, because the run in which it came later shows the same behaviour.
//
// Under `Sleeps::order`, an idle iteration that sleeps is not stopped, since its thread may only look again
// at the times at which it wakes. Its next sleeps are *idle* too, and schedule/expiry.hpp skips whole rounds.
//
// Every judgement rests on the thread's own history alone, so it is the same in all equivalent schedules.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/schedule/access_log.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

/// 128 bits, so that two different sets of carried values are never taken for equal.
using CarriedHash = std::array<Word, 2>;

/// One activation of a loop.
struct Loop {
  abi::Site site;
  const void* activation;
  /// `Spinner::calls` when the loop last came round.
  Word last_used;
  /// Rounds that have not been counted against the run's steps.
  Word rounds;
  /// Back edges that the program passes before it calls the runtime again.
  Word skipped;
  /// Calls since the loop's last step. A sample is taken at each power of two (Brent's cycle finding).
  Word quiet_calls;
  std::uint32_t step_count;

  /// The thread's state at the loop's last sample.
  struct Sample {
    /// `Spinner::progress`, or 0 if there is no sample.
    Word progress;
    unsigned log_start;
    /// How many events the run had.
    std::uint32_t first_event;
    CarriedHash carried;
    Word locks;
    std::uint32_t idle_exchanges;
    std::uint32_t lost_exchanges;
    Time slept;
    std::uint32_t waits;
  } sample;
};

/// The spin detector's state for one thread.
struct Spinner {
  static constexpr unsigned max_loops = 8;
  static constexpr unsigned max_dead_stores = 4;
  static constexpr unsigned remembered_quiet_loops = 16;

  bool is_open = false;
  /// Counts the times that progress has closed the log.
  Word progress = 1;
  /// A sum of hashes of the locks that the thread holds.
  Word locks = 0;
  /// Compare-exchanges that changed nothing, and those of them that lost to another thread's write.
  std::uint32_t idle_exchanges = 0;
  std::uint32_t lost_exchanges = 0;

  Word calls = 0;
  unsigned loop_count = 0;
  /// Loops whose last iteration took no step, by a hash of the site.
  abi::Site quiet_loops[remembered_quiet_loops] = {};

  /// The idle iteration's part of the log, and its loop.
  unsigned idle_from = 0;
  unsigned idle_to = 0;
  std::uint32_t idle_first_event = 0;
  abi::Site idle_site = nullptr;
  /// The idle iteration let go of a lock. The thread waits when it is about to take that lock again.
  bool waits_at_lock = false;
  /// Under `Sleeps::order`: how long the thread has slept in all, and in the idle iteration.
  Time slept = 0;
  Time period = 0;
  /// The rest of where the loop is, if it has a period.
  const abi::Frame* idle_frame = nullptr;
  SiteId idle_user_site = SiteId::none;

  /// What a round that lost its exchange wrote. Once all of it is overwritten unread, the round has left no
  /// trace.
  unsigned dead_store_count = 0;
  Range dead_stores[max_dead_stores];

  /// The counted loop whose head the thread passed last, while no rounds of it are skipped.
  struct CountedLoop {
    abi::Site site = nullptr;
    std::uint32_t step_count = 0;
    bool is_sampled = false;
  } last_counted_loop;

  AccessLog log;
  Loop loops[max_loops];
};

struct Spinners : RunPart<Spinners> {
  PerThread<Spinner> threads;
  /// Locks that an idle loop took, and locks that some thread tried without blocking. Such a try can notice
  /// the idle rounds.
  RunBuffer<Word, 1 << 24> polled_locks;
  RunMap<bool> is_polled;
  RunMap<bool> is_tried;
};

inline Spinner& spinner() { return part<Spinners>().threads[current()]; }
inline bool log_is_open() { return spinner().is_open; }

/// The running thread did something that an idle iteration does not.
void note_progress();

/// Logs what the range holds now.
void log_read(Range range);
/// Logs what a step on a cell has read, which may be stale.
void log_read(Range range, Value value);
/// For a write that no other thread sees before this thread's next release.
void log_private_write(Range range, Value old);
/// What happens to a local that is born inside an iteration does not count.
void log_birth(Range range);
/// A compare-exchange found `seen`, and changed nothing. Call it before `log_read`.
void log_idle_exchange(Range range, Word seen);
void log_lock(Word lock, bool is_taken);

/// The thread is about to make its writes visible.
void before_release();
/// The thread is about to go for a lock. A polling loop that lets go of its lock waits here.
void before_lock(Word lock, bool is_attempt);

/// The thread is about to sleep under `Sleeps::order`. Returns whether the sleep is idle.
bool begin_sleep(Time duration);

/// The arguments of `abi::__heddle_loop`.
struct LoopHead {
  abi::Site site;
  const void* activation;
  std::uint32_t flags;
  std::span<const abi::Carried> carried;

  [[nodiscard]] bool is_entry() const { return (flags & abi::loop_entry) != 0; }
};

/// As `abi::__heddle_loop`.
Word pass_loop_head(const LoopHead& head);

/// What a loop has done since its last sample.
struct Round {
  /// It has left something behind or let time pass, or there was no sample.
  bool has_effect = true;
  /// It had no effect, and took one step.
  bool is_repeatable = false;
};

/// Takes the next sample too. It never stops the thread.
Round sample_round(const LoopHead& head);

/// Whether a thread that spins would now read something new.
bool would_see_change(const Thread& thread);

/// For a report: moves a thread that is in an idle sleep to the head of its loop.
void point_at_idle_loop(const Thread& thread);

/// Time is about to pass. Whether a spinning thread would go on first must not depend on modification order.
void order_polled_cells();

/// As the run ends: each lock that it both polled and tried is watched from now on, and idle loops then do
/// not leave that lock out.
void watch_contended_polls();

}  // namespace heddle::rt::inline schedule
