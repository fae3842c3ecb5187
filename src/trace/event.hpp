#pragma once

#include <cstdint>

#include "trace/ids.hpp"

namespace heddle::inline trace {

/// A *step* is what the scheduler picks: one operation that other threads can tell apart, and the
/// thread's private work up to its next step. The *decisions* that it meets in that work follow it
/// in the trace. A thread that is alone (each other thread has been joined) takes no steps but `create`.
///
/// Runners map their own language's primitives onto these. A wait on a condition variable, say, is
/// `wait`, `unlock`, `resume`, `lock`.
enum class EventKind : std::uint8_t {
  start,   ///< a new thread's first step; `source` is its `create`
  create,  ///< of the thread `other`
  join,    ///< blocks until `other` has ended; `source` is the last step of `other`
  read,    ///< an atomic or watched load, or any attempt that failed and changed nothing
  write,   ///< an atomic or watched store, or the end of a watched object's life
  update,  ///< an atomic read-modify-write

  // The state of a lock, in `before` and `after`, is its number of readers, or `held_exclusively`.
  lock,
  unlock,
  lock_shared,
  unlock_shared,

  // The state of a semaphore is its count.
  take,
  give,

  wait,    ///< joins the queue of a condition variable or a futex
  notify,  ///< wakes waiters; where it could pick several, `choice` says which
  /// Leaves a queue or a barrier. Without `attempt`, it blocks until `source` has woken it and touches
  /// nothing. With it, it is always enabled, writes the queue, and expires unless it has been woken.
  resume,
  /// At a barrier; all but the last to come `resume` later. Arrivals that commute only read. Each of them
  /// then has the number of its round in `before`, and a `resume` as its thread's next step.
  arrive,
  choose,  ///< whether the next wait or weak compare-exchange fails spuriously, or see `Event::fault`
  /// A whole atomic section. Unless its access is `everything`, its footprint spans all that it may touch,
  /// `before` is a bit that stands for it, and `after` has the bits of the sections that it may conflict
  /// with.
  section,
  call,   ///< into a binary library, which stands for its footprint
  fence,  ///< only under `MemoryModel::c11`
  /// Blocks until `source` has run, which is the step that the thread's elder twin takes where this thread
  /// takes its next. It orders nothing in the memory model. Only under `Semantics::symmetry`.
  follow,
  /// Under `Sleeps::order`, time passes from `before` to `after`, where the thread's sleep or timed wait
  /// ends. It is taken only when no other step can be. So it follows all earlier steps, precedes all later
  /// ones, and races with none. `intent` and `footprint` are those of the step that the thread waited to
  /// take.
  expire,

  // Decisions.
  branch,      ///< the truth value `expression` was `before`
  assume,      ///< `expression` is true, and runs in which it is false are of no interest
  concretise,  ///< `expression` was `before`, and each other value of it is another path
  visit,       ///< a guided run passed `site`
};

inline constexpr std::uint64_t held_exclusively = UINT64_MAX;

/// What a step does to its footprint. This alone decides which steps commute. `everything` writes
/// all memory; even so it commutes with `none`.
enum class Access : std::uint8_t { none, read, write, everything };

enum class MemoryOrder : std::uint8_t { plain, relaxed, acquire, release, acq_rel, seq_cst };

constexpr bool acquires(MemoryOrder order) {
  return order == MemoryOrder::acquire || order == MemoryOrder::acq_rel || order == MemoryOrder::seq_cst;
}

constexpr bool releases(MemoryOrder order) {
  return order == MemoryOrder::release || order == MemoryOrder::acq_rel || order == MemoryOrder::seq_cst;
}

struct Event {
  enum Flag : std::uint16_t {
    /// It never blocks, and what it does depends on the state that it finds: a compare-exchange, or a
    /// try or timed operation. `intent` is what it would be if it succeeded.
    attempt = 1,
    /// An attempt that did not succeed.
    failed = 2,
    /// The thread that ran before could have gone on, and had not offered to yield.
    preempts = 4,
    /// A branch that heddle added, such as a bounds test. It is true when all is well. Or a step that heddle
    /// added, which the program did not ask for.
    check = 8,
    /// A branch that stops the thread when false.
    assumption = 16,
    /// A step inside an atomic section, which no other thread can come before. Only under
    /// `Semantics::fresh_reads`.
    in_section = 32,
    /// A compare-exchange whose `expected` depends on inputs.
    expects_symbol = 64,
    /// A compare-exchange that fails whatever it finds.
    spurious = 128,
    /// The step only loads or stores its footprint, a *cell* of memory. If it reads, `source` is the write
    /// that
    /// it reads from; if it only writes, the write that it replaces. Only under `Semantics::reads_from`.
    on_cell = 256,
    /// The step is `on_cell`, in an iteration of a loop that was found to change nothing.
    idle = 512,
    /// A compare-exchange whose outcome is the next event, a branch that is true for success.
    decides = 1024,
    /// A `choose` of whether the thread's next operation has a fault. `expected` is the `Fault` chosen.
    fault = 2048,
  };

  EventKind kind = EventKind::start;
  EventKind intent = EventKind::start;
  Access access = Access::none;
  /// Outside memory, it says whether the step acquires or releases what its footprint or `source` passes on.
  MemoryOrder order = MemoryOrder::plain;
  /// For a compare-exchange, the two that `order` can be.
  MemoryOrder success_order = MemoryOrder::plain;
  MemoryOrder failure_order = MemoryOrder::plain;
  std::uint16_t flags = 0;
  ThreadId thread = ThreadId::main;
  ThreadId other = ThreadId::none;
  /// Which of `alternatives` outcomes the step had. Their number and order depend only on the steps
  /// that happen before it.
  std::uint16_t choice = 0;
  std::uint16_t alternatives = 1;
  /// How many events its thread had before it.
  std::uint32_t ordinal = 0;
  /// For a step, the innermost site in the user's own code; for a decision, its very own.
  SiteId site = SiteId::none;
  /// The step that enabled a `start`, `join` or `resume`; for others, the last step that wrote the footprint.
  EventId source = EventId::none;
  /// Where the footprint's object was declared or allocated. Only under `Recording::explain`.
  SiteId object = SiteId::none;
  /// A decision's subject, or what the footprint held before the step.
  NodeId expression = NodeId::none;
  /// What the step stored.
  NodeId stored = NodeId::none;
  /// The fresh variable that stands for what it read. Only under `Semantics::fresh_reads`.
  NodeId symbol = NodeId::none;
  /// As `Move::missed`.
  std::uint32_t missed = 0;
  Range footprint;
  /// The footprint's low 64 bits, or a synchronisation object's state, before and after the step.
  std::uint64_t before = 0;
  std::uint64_t after = 0;
  /// What a compare-exchange hoped to find, the most that a `notify` wakes, or how many a barrier takes.
  std::uint64_t expected = 0;

  [[nodiscard]] constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
  [[nodiscard]] constexpr bool is_step() const { return kind < EventKind::branch; }
};

constexpr bool is_memory_access(EventKind kind) {
  return kind == EventKind::read || kind == EventKind::write || kind == EventKind::update;
}

constexpr bool is_bounded_section(const Event& step) {
  return step.kind == EventKind::section && step.access != Access::everything;
}

/// Whether both are sections, and have nothing to do with each other even if their footprints overlap.
constexpr bool are_unrelated_sections(const Event& a, const Event& b) {
  return is_bounded_section(a) && is_bounded_section(b) &&
         ((a.before & b.after) == 0 || (b.before & a.after) == 0);
}

/// Whether the order of two steps of different threads matters.
constexpr bool conflict(const Event& a, const Event& b) {
  if (a.access == Access::none || b.access == Access::none) return false;
  if (a.access == Access::everything || b.access == Access::everything) return true;
  return (a.access == Access::write || b.access == Access::write) && a.footprint.overlaps(b.footprint) &&
         !are_unrelated_sections(a, b);
}

/// Whether an operation gets through when its lock or semaphore is in `state`.
constexpr bool admits(EventKind kind, std::uint64_t state) {
  switch (kind) {
    case EventKind::lock: return state == 0;
    case EventKind::lock_shared: return state != held_exclusively;
    case EventKind::take: return state > 0;
    default: return true;
  }
}

}  // namespace heddle::inline trace
