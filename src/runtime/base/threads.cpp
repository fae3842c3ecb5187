#include "runtime/base/threads.hpp"

#include <algorithm>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"

namespace heddle::rt::inline base {
namespace {

/// An index of the channel's table of thread names, which outlasts runs.
struct NameIndex {
  WordMap<ThreadId> ids;
  /// How many of the table's entries `ids` covers.
  std::uint32_t size = 0;
};

constinit NameIndex name_index;

Word key_for(ThreadName name) { return key_of(index(name.creator), name.ordinal); }

ThreadId id_for(ThreadName name) {
  auto& names = channel->threads;
  for (; name_index.size < names.size; name_index.size++)
    name_index.ids[key_for(names[name_index.size])] = static_cast<ThreadId>(name_index.size);
  if (const ThreadId* known = name_index.ids.find(key_for(name))) return *known;
  if (names.full()) cut_run(calling_site(), GapKind::thread_limit, {.number = max_threads});
  names.push(name);
  return static_cast<ThreadId>(names.size - 1);
}

Thread& add_thread(ThreadName name) {
  Threads& threads = part<Threads>();
  const ThreadId id = id_for(name);
  HEDDLE_CHECK(thread_named(id) == nullptr);
  Thread& thread =
      threads.by_rank.push({.id = id, .rank = static_cast<std::uint16_t>(threads.by_rank.size())});
  while (threads.by_id.size() <= index(id)) threads.by_id.push(nullptr);
  threads.by_id[index(id)] = &thread;

  Thread** const last = &threads.live.push(&thread);
  Thread** const place = std::ranges::upper_bound(threads.live.begin(), last, id, {}, &Thread::id);
  std::rotate(place, last, last + 1);
  return thread;
}

}  // namespace

Threads::Threads() {
  running_thread = &add_thread({});
  running_thread->thread_pointer = main_thread_pointer();
}

ThreadId next_child_id() { return id_for({current().id, current().child_count}); }

Thread& add_child() {
  Thread& child = add_thread({current().id, current().child_count});
  current().child_count++;
  part<Threads>().unjoined++;
  return child;
}

Thread& child_of(const Thread& parent, std::uint16_t ordinal) {
  HEDDLE_CHECK(ordinal < parent.child_count);
  return *thread_named(id_for({parent.id, ordinal}));
}

void retire(Thread& thread) {
  auto& live = part<Threads>().live;
  thread.status = Status::ended;
  live.shrink_to(std::remove(live.begin(), live.end(), &thread) - live.begin());
}

void note_joined(const Thread& thread) {
  // The main thread goes on to exit the program, even after it has been joined.
  if (thread.id == ThreadId::main || semantics().fresh_reads) return;
  HEDDLE_CHECK(!alone());
  part<Threads>().unjoined--;
}

}  // namespace heddle::rt::inline base
