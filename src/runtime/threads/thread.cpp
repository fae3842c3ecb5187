#include "runtime/threads/thread.hpp"

#include "runtime/core/modules.hpp"
#include "runtime/core/recorder.hpp"
#include "runtime/memory/locals.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

constinit Buffer<Thread, max_threads> by_id;
constinit Buffer<Thread*, max_threads> by_rank;
constinit Buffer<Thread*, max_threads> live;

/// Covers the first `names_indexed` entries of the channel's table.
constinit WordMap<ThreadId> ids_by_name;
constinit std::uint32_t names_indexed = 0;

Word key_of(ThreadName name) { return Word{index(name.creator)} << 16 | name.ordinal; }

ThreadId id_for(ThreadName name) {
  auto& names = channel->threads;
  for (; names_indexed < names.size; names_indexed++)
    ids_by_name[key_of(names[names_indexed])] = static_cast<ThreadId>(names_indexed);
  if (const ThreadId* known = ids_by_name.find(key_of(name))) return *known;
  if (names.full()) cut_run(calling_site(), GapKind::thread_limit, {.number = max_threads});
  names.push(name);
  return static_cast<ThreadId>(names.size - 1);
}

Thread& add_thread(ThreadName name) {
  const ThreadId id = id_for(name);
  while (by_id.size() <= index(id)) by_id.push({});
  Thread& thread = by_id[index(id)] = {.id = id, .rank = static_cast<std::uint16_t>(by_rank.size())};
  thread.clock.tick(thread.rank);
  by_rank.push(&thread);
  live.push(&thread);
  std::rotate(std::ranges::upper_bound(live.begin(), live.end() - 1, id, {}, &Thread::id), live.end() - 1,
              live.end());
  begin_locals(id);
  begin_journal(id);
  return thread;
}

}  // namespace

void reset_threads() {
  for (Thread* thread : by_rank) thread->id = ThreadId::none;
  by_rank.clear();
  live.clear();
  current = &add_thread({});
  current->thread_pointer = main_thread_pointer();
}

ThreadId next_child_id() { return id_for({current->id, current->child_count}); }
Thread& child_of(const Thread& parent, std::uint16_t ordinal) {
  return by_id[index(id_for({parent.id, ordinal}))];
}
Thread& add_child() { return add_thread({current->id, current->child_count++}); }

void retire(Thread& thread) {
  thread.status = Status::ended;
  live.shrink_to(std::remove(live.begin(), live.end(), &thread) - live.begin());
}

Thread* thread_named(ThreadId id) {
  return index(id) < by_id.size() && by_id[index(id)].id == id ? &by_id[index(id)] : nullptr;
}

std::span<Thread* const> threads_of_run() { return {by_rank.begin(), by_rank.end()}; }
std::span<Thread* const> live_threads() { return {live.begin(), live.end()}; }

}  // namespace heddle::rt
