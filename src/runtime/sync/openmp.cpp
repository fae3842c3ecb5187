#include "runtime/sync/openmp.hpp"

#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline sync {
namespace {

/// Each costs time in every later step, and a search can name only `max_threads`.
constexpr unsigned max_task_threads = 2000;

constexpr Range name_of_queue = layout::pseudo_object(layout::Pseudo::openmp);

constexpr Range name_of_pattern(unsigned number) {
  return layout::pseudo_object(layout::Pseudo::openmp, number + 1);
}

Readiness offer_alternatives(const Condition& condition, Event& pending) {
  pending.alternatives = *static_cast<const std::uint16_t*>(condition.subject);
  return Readiness::ready;
}

}  // namespace

unsigned choose_among(unsigned alternatives) {
  if (alternatives == 1) return 0;
  const auto count = static_cast<std::uint16_t>(alternatives);
  unsigned chosen = 0;
  perform(calling_site(),
          {.kind = EventKind::choose, .enabled_when = {offer_alternatives, &count}, .is_progress = true},
          [&](Operation& operation) { chosen = operation.choice(); });
  return chosen;
}

unsigned dealing_patterns() {
  unsigned count = 0;
  while (is_watched_name(name_of_pattern(count))) count++;
  return count;
}

void need_dealing_patterns(unsigned count) {
  if (is_watched_name(name_of_pattern(count - 1))) return;
  for (unsigned number = 0; number < count; number++) ask_to_watch(name_of_pattern(number));
}

bool queues_tasks() { return is_watched_name(name_of_queue); }

void need_task_queue() {
  ask_to_watch(name_of_queue);
  end_run(Outcome::redundant);
}

void before_task_thread(Word own_thread_locals) {
  part<OpenMp>().task_threads++;
  const bool has_thread_locals = thread_local_variables(current().thread_pointer).size > own_thread_locals;
  if (has_thread_locals || part<OpenMp>().task_threads > max_task_threads) need_task_queue();
}

void begin_task_thread() { part<OpenMp>().is_task_thread[index(current().id)] = true; }

void need_team_thread() {
  if (part<OpenMp>().is_task_thread.get(index(current().id))) need_task_queue();
}

void count_busy_tasks(Word team, int change, int team_size) {
  int& busy = part<OpenMp>().busy_tasks[team];
  busy += change;
  part<OpenMp>().has_overbooked_team |= busy > team_size;
}

Outcome review_task_threads(Outcome outcome) {
  if (!part<OpenMp>().has_overbooked_team || recorded().failures.size == 0) return outcome;
  recorded().failures.size = 0;
  ask_to_watch(name_of_queue);
  return Outcome::redundant;
}

}  // namespace heddle::rt::inline sync
