#include "findings/race_order.hpp"

#include <map>
#include <set>
#include <vector>

namespace heddle::findings {
namespace {

/// Follows C11's happens-before from one access. Where vector clocks would hold all accesses, this needs one
/// bit: a thread *knows* the access if the access happens before the thread's next step.
class Knowledge {
 public:
  Knowledge(std::span<const Event> events, ThreadId first_to_know)
      : events_(events), is_published_by_(events.size()) {
    threads_[first_to_know].knows = true;
  }

  void take_step(std::size_t position) {
    const Event& step = events_[position];
    if (step.kind == EventKind::fence) {
      fence(step);
    } else if (is_memory_access(step.kind) && is_memory_access(step.intent)) {
      is_published_by_[position] = access(step);
    } else if (step.kind != EventKind::follow) {
      is_published_by_[position] = synchronise(step);
    }
  }

  [[nodiscard]] bool is_known_to(ThreadId thread) { return threads_[thread].knows; }

 private:
  struct Thread {
    bool knows = false;
    bool knew_at_release_fence = false;
    bool would_know_after_acquire_fence = false;
  };

  [[nodiscard]] bool source_publishes(const Event& step) const {
    return step.source != EventId::none && is_published_by_[index(step.source)];
  }

  void fence(const Event& step) {
    Thread& thread = threads_[step.thread];
    if (acquires(step.order) && thread.would_know_after_acquire_fence) thread.knows = true;
    if (releases(step.order)) thread.knew_at_release_fence = thread.knows;
  }

  /// Returns whether a thread that acquires from the step learns of the access.
  bool access(const Event& step) {
    if (step.order == MemoryOrder::plain) return false;
    Thread& thread = threads_[step.thread];
    const bool reads_published = step.kind != EventKind::write && source_publishes(step);
    if (reads_published) thread.would_know_after_acquire_fence = true;
    if (reads_published && acquires(step.order)) thread.knows = true;
    if (step.kind == EventKind::read) return false;
    // An update continues the release sequence of the write that it read.
    return reads_published || thread.knew_at_release_fence || (releases(step.order) && thread.knows);
  }

  /// As `access`, for a step on a thread, a lock or a queue.
  bool synchronise(const Event& step) {
    Thread& thread = threads_[step.thread];
    if (step.kind == EventKind::create) threads_[step.other].knows = thread.knows;
    if (step.kind == EventKind::join && threads_[step.other].knows) thread.knows = true;
    const bool has_object = step.footprint.size != 0;
    const bool is_offered = step.kind == EventKind::resume
                                ? source_publishes(step)
                                : has_object && publishing_objects_.contains(step.footprint.address);
    if (is_offered && acquires(step.order)) thread.knows = true;
    const bool publishes = releases(step.order) && thread.knows;
    if (publishes && has_object) publishing_objects_.insert(step.footprint.address);
    return publishes;
  }

  std::span<const Event> events_;
  std::map<ThreadId, Thread> threads_;
  /// By event.
  std::vector<bool> is_published_by_;
  std::set<std::uint64_t> publishing_objects_;
};

}  // namespace

bool would_be_ordered(std::span<const Event> events, const Failure& race) {
  if (race.other_position == 0 || race.other_position > events.size()) return false;
  // An atomic access can release itself.
  const Event& before = events[race.other_position - 1];
  const bool is_the_access = before.thread == race.other_thread && before.site == race.other_site &&
                             is_memory_access(before.kind) && before.order != MemoryOrder::plain;
  Knowledge knowledge(events, race.other_thread);
  for (std::size_t i = race.other_position - (is_the_access ? 1 : 0); i < events.size(); i++)
    if (events[i].is_step()) knowledge.take_step(i);
  return knowledge.is_known_to(race.thread);
}

}  // namespace heddle::findings
