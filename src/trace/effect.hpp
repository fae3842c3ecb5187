// The one description of an operation. Each load, store, lock, atomic, library call and system call gives an
// `Effect`, and the runtime's `perform` does with it all that heddle does about any operation. The `Event`
// that strategies see derives from it.
#pragma once

#include <cstdint>

#include "trace/event.hpp"

namespace heddle::inline trace {

/// A few items, held in place.
template <class T, unsigned Capacity>
class SmallVector {
 public:
  constexpr SmallVector() = default;
  template <class... Items>
    requires(sizeof...(Items) <= Capacity)
  constexpr SmallVector(Items... items) : items_{items...}, size_(sizeof...(Items)) {}

  [[nodiscard]] constexpr unsigned size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  constexpr const T& operator[](unsigned position) const { return items_[position]; }

  /// Calls `visit(item, position)`. There is no loop, so that the compiler can keep the items in registers.
  template <unsigned From = 0, class Visit>
  [[gnu::always_inline]] constexpr void for_each(Visit visit) const {
    if constexpr (From < Capacity) {
      if (From >= size_) return;
      [[clang::always_inline]] visit(items_[From], From);
      for_each<From + 1>(visit);
    }
  }

 private:
  T items_[Capacity] = {};
  unsigned size_ = 0;
};

/// What kind of thing an operation touches, which decides how the access is checked.
enum class Space : std::uint8_t {
  /// Up to 16 bytes that the operation reads or writes itself, or an object whose life ends. Checked for
  /// bounds and races.
  memory,
  /// Bytes that a library or a bulk copy handles all at once. Checked likewise, but their values go unseen.
  buffer,
  /// An object, or a library's data, that an unknown call can reach. A race there is a gap.
  reachable,
  /// A lock, semaphore, condition variable or barrier, named by its first byte. That byte must be alive. If
  /// the access races with a write, the byte is watched, but that is no finding.
  sync_object,
  /// A word that the kernel reads for a futex. Checked for bounds alone.
  futex_word,
  /// A queue of waiting threads, named by memory that may be gone. Not checked.
  wait_queue,

  // The range of each of these is a name, and no address.
  library_state,
  kernel_object,
  /// What heddle itself keeps, such as a request to cancel a thread.
  scheduler,
};

struct Location {
  Space space = Space::memory;
  Range range;
};

enum class Mode : std::uint8_t {
  /// The operation only waits there, and conflicts with nothing.
  await,
  read,
  /// A change that commutes with reads and with its like: a reader takes or leaves a read-write lock.
  share,
  write,
  update,
  /// A library may write some of these bytes, or none. A race there is a gap.
  may_write,
  initialise,
  destroy,
};

/// One access of an operation.
struct Use {
  Location where;
  Mode mode = Mode::read;
  MemoryOrder order = MemoryOrder::plain;
  /// In memory: the pointer that the address was computed from, which tells which object is meant. 0 if that
  /// is the address itself.
  std::uint64_t base = 0;
  /// Outside the program's memory: the word in which the runtime keeps the location's state, if any.
  const std::uint64_t* state = nullptr;
};

/// When other threads get a turn before the operation, which makes it a step.
enum class Visibility : std::uint8_t { never, if_watched, always };

enum class Readiness : std::uint8_t {
  blocked,
  /// The operation can go ahead, but only by timing out.
  by_time_out,
  ready,
};

/// Virtual nanoseconds since the run began.
using Time = std::int64_t;

inline constexpr Time microsecond = 1000;
inline constexpr Time millisecond = 1000 * microsecond;
inline constexpr Time second = 1000 * millisecond;

/// Deadlines with a special meaning.
inline constexpr Time for_ever = INT64_MAX;
inline constexpr Time no_wait = INT64_MIN;

struct Condition {
  /// Says whether the pending step can be taken now, and brings it up to date. Null if it always can.
  Readiness (*poll)(const Condition& condition, Event& pending) = nullptr;
  /// For `poll`.
  const void* subject = nullptr;
  Time deadline = no_wait;
  /// For a lock: where its holder is noted.
  const ThreadId* holder = nullptr;
};

/// One of a run's vector clocks. A clock carries virtual time too.
enum class ClockId : std::uint32_t {};

/// What becomes of an input that goes into an operation.
enum class InputUse : std::uint8_t {
  /// The operation sees only the value tried, which is a gap.
  unknown,
  /// The result stays symbolic.
  followed,
  /// Each possible value is a path of its own.
  enumerated,
  /// The value cannot change what the program does next.
  irrelevant,
};

struct Effect {
  static constexpr unsigned max_accesses = 2;

  EventKind kind = EventKind::call;
  Visibility visibility = Visibility::always;
  /// The first is the footprint of the step, and decides what the step conflicts with.
  SmallVector<Use, max_accesses> accesses;
  /// The step conflicts with every step that has an access.
  bool conflicts_with_all = false;
  /// Of a fence, which has no access to carry it.
  MemoryOrder order = MemoryOrder::plain;

  /// The operation may fail, and then it only reads, with `failure_order`, and acquires nothing.
  bool is_attempt = false;
  MemoryOrder failure_order = MemoryOrder::plain;
  Condition enabled_when;
  bool is_cancellation_point = false;

  SmallVector<ClockId, 2> acquires;
  SmallVector<ClockId, 2> releases;
  /// An unknown call runs, whose own atomics may order accesses where heddle cannot see it.
  bool may_order_unseen = false;
  /// The operation changes something that `accesses` does not show, so a loop that holds it is not idle.
  bool is_progress = false;
  InputUse inputs = InputUse::followed;

  // As in `Event`, where they are known before the step.
  ThreadId other = ThreadId::none;
  std::uint64_t before = 0;
  std::uint64_t after = 0;
  std::uint64_t expected = 0;
};

constexpr Access access_of(const Effect& effect) {
  if (effect.conflicts_with_all) return Access::everything;
  if (effect.accesses.empty()) return Access::none;
  switch (effect.accesses[0].mode) {
    case Mode::await: return Access::none;
    case Mode::read:
    case Mode::share: return Access::read;
    default: return Access::write;
  }
}

}  // namespace heddle::inline trace
