// Which threads there are. Each part of the runtime keeps what else it knows of them in a `PerThread`.
#pragma once

#include <span>

#include "runtime/base/layout.hpp"
#include "runtime/base/process.hpp"

namespace heddle::rt::inline base {

enum class Status : std::uint8_t { active, stopped, ended };

inline constexpr Word usual_stack_size = 8 * layout::megabyte;

/// A thread of the program, during one run.
struct Thread {
  ThreadId id = ThreadId::none;
  /// Its place in the order of creation, which indexes vector clocks.
  std::uint16_t rank = 0;
  Status status = Status::active;
  std::uint16_t child_count = 0;
  std::uint32_t event_count = 0;
  Word thread_pointer = 0;
  /// What its stack would have without heddle.
  Word stack_size = usual_stack_size;
  /// Null for the program's own threads; see schedule/helpers.hpp.
  void (*helper_body)(void*) = nullptr;
  void* helper_argument = nullptr;

  [[nodiscard]] bool is_helper() const { return helper_body != nullptr; }

  /// One for each `PerThread`; null until that is first asked about this thread.
  static constexpr unsigned max_records = 28;
  mutable void* records[max_records] = {};
};

struct Threads : RunPart<Threads> {
  /// Makes the main thread, which is then the running one.
  Threads();

  RunBuffer<Thread, max_threads> by_rank;
  RunBuffer<Thread*, max_threads> by_id;
  RunBuffer<Thread*, max_threads> live;
  unsigned records_in_use = 0;
  /// Threads made and not yet joined, the main one included. Under `Semantics::fresh_reads` it never falls.
  unsigned unjoined = 1;
};

/// No member of `Threads`, since nearly every function of the runtime starts from it.
inline constinit Thread* running_thread = nullptr;

inline Thread& current() { return *running_thread; }

/// A `T` for each thread, made when it is first asked for. All of them lie together in the run's arena, since
/// each further page that a short run touches costs it a miss in the TLB.
template <class T>
class PerThread {
 public:
  PerThread() {
    slot_ = part<Threads>().records_in_use;
    HEDDLE_CHECK(slot_ < Thread::max_records);
    part<Threads>().records_in_use++;
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): C++20 has no static operator[].
  T& operator[](const Thread& thread) const {
    void*& record = thread.records[slot_];
    if (record == nullptr) [[unlikely]]
      record = make();
    return *static_cast<T*>(record);
  }

 private:
  [[gnu::noinline]] static T* make() { return new (run_arena().make_uninitialized<T>()) T; }

  /// Static, which saves a load on each use. So a type has at most one `PerThread`.
  static inline constinit unsigned slot_ = 0;
};

/// Every other thread has been joined. Nothing can race with this one, under any schedule that leads here.
inline bool alone() { return part<Threads>().unjoined == 1; }

/// By rank.
inline std::span<Thread> threads_of_run() { return part<Threads>().by_rank.view(); }
/// Those that have not ended, by id.
inline std::span<Thread* const> live_threads() { return part<Threads>().live.view(); }

/// Null unless the thread exists in this run.
inline Thread* thread_named(ThreadId id) {
  const auto& by_id = part<Threads>().by_id;
  return index(id) < by_id.size() ? by_id[index(id)] : nullptr;
}

ThreadId next_child_id();
Thread& add_child();
Thread& child_of(const Thread& parent, std::uint16_t ordinal);
void retire(Thread& thread);
void note_joined(const Thread& thread);

}  // namespace heddle::rt::inline base
