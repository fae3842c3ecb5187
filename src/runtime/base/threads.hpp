// Which threads there are. Each part of the runtime keeps what else it knows of them in a `PerThread`.
#pragma once

#include <span>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline base {

enum class Status : std::uint8_t { active, stopped, ended };

/// A thread of the program, during one run.
struct Thread {
  ThreadId id = ThreadId::none;
  /// Its place in the order of creation, which indexes vector clocks.
  std::uint16_t rank = 0;
  Status status = Status::active;
  std::uint16_t child_count = 0;
  std::uint32_t event_count = 0;
  Word thread_pointer = 0;
};

/// A `T` for each thread, made when it is first asked for.
template <class T>
class PerThread {
 public:
  T& operator[](const Thread& thread) {
    if (items_.size() <= thread.rank) [[unlikely]]
      extend_to(thread.rank);
    return items_[thread.rank];
  }

  [[nodiscard]] T* begin() const { return items_.begin(); }
  [[nodiscard]] T* end() const { return items_.end(); }

 private:
  [[gnu::noinline]] void extend_to(unsigned rank) {
    while (items_.size() <= rank) items_.add();
  }

  RunBuffer<T, max_threads> items_;
};

struct Threads : RunPart<Threads> {
  /// Makes the main thread, which is then the running one.
  Threads();

  RunBuffer<Thread, max_threads> by_rank;
  RunBuffer<Thread*, max_threads> by_id;
  RunBuffer<Thread*, max_threads> live;
  Thread* running = nullptr;
  /// Threads made and not yet joined, the main one included. Under `Semantics::fresh_reads` it never falls.
  unsigned unjoined = 1;
};

inline Thread& current() { return *part<Threads>().running; }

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
