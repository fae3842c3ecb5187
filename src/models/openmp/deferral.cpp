// Who runs a deferred task, and how others wait for it. There are two ways.
//
// At first each task gets a thread of its own. Tasks are then ordered by what OpenMP promises and by nothing
// else, so one run shows every race between them, and independent tasks need one execution in all.
//
// That fails if the program can tell which thread runs a task, or if a failure needs more tasks at once than
// the team has threads. The search then starts over with a *queue*, from which the team's own threads take
// tasks as in a real runtime. It tries each thread and each order. The program also uses the queue when it
// runs without heddle.
#include "tasks.hpp"

namespace heddle::openmp {
namespace {

void count_busy(const Team& team, int change) {
  if (team.size > 1 && !team.queues_tasks) __heddle_openmp_count_busy(&team, change, team.size);
}

void* run_on_own_thread(void* raw) {
  Task& task = *static_cast<Task*>(raw);
  __heddle_openmp_begin_task_thread();
  for (int i = 0; i < task.predecessor_count; i++) __heddle_openmp_await(task.predecessors[i]->own_thread);
  count_busy(*task.team, 1);
  execute(task, nullptr);
  count_busy(*task.team, -1);
  return nullptr;
}

bool descends_from(const Task& task, const Task& ancestor) {
  const Task* each = task.parent;
  while (each != nullptr && each != &ancestor) each = each->parent;
  return each != nullptr;
}

}  // namespace

SchedulingPoint::SchedulingPoint(Task& task, Runs runs) : task_(task), team_(*task.team), runs_(runs) {
  count_busy(team_, -1);
  if (team_.queues_tasks) pthread_mutex_lock(&team_.mutex);
}

SchedulingPoint::~SchedulingPoint() {
  if (team_.queues_tasks) pthread_mutex_unlock(&team_.mutex);
  count_busy(team_, 1);
}

void SchedulingPoint::defer(Task& child) const {
  child.is_deferred = true;
  if (team_.queues_tasks) {
    __heddle_openmp_assume("defers each task that it may, and moves no task between threads");
    child.next_queued = team_.queue;
    team_.queue = &child;
    pthread_cond_broadcast(&team_.has_changed);
    return;
  }
  __heddle_openmp_before_task_thread(sizeof this_thread);
  __heddle_openmp_assume("defers each task that it may, and finds a thread for each that is ready");
  if (pthread_create(&child.own_thread, nullptr, run_on_own_thread, &child) != 0)
    __heddle_openmp_lack_resources();
}

bool SchedulingPoint::can_run(const Task& queued) const {
  for (int i = 0; i < queued.predecessor_count; i++)
    if (!queued.predecessors[i]->has_ended) return false;
  return runs_ == Runs::any || descends_from(queued, task_);
}

unsigned SchedulingPoint::find_candidates(Task** (&links)[max_candidates]) {
  unsigned candidates = 0;
  for (Task** link = &team_.queue; *link != nullptr && candidates < max_candidates;
       link = &(*link)->next_queued) {
    if (!can_run(**link)) continue;
    links[candidates] = link;
    candidates++;
  }
  return candidates;
}

void SchedulingPoint::run_queued(Task*& link) {
  Task& chosen = *link;
  link = chosen.next_queued;
  pthread_mutex_unlock(&team_.mutex);
  execute(chosen, task_.member);
  pthread_mutex_lock(&team_.mutex);
  chosen.has_ended = true;
  pthread_cond_broadcast(&team_.has_changed);
}

void SchedulingPoint::run_a_task_or_sleep() {
  Task** links[max_candidates];
  const unsigned candidates = find_candidates(links);
  if (candidates == 0)
    pthread_cond_wait(&team_.has_changed, &team_.mutex);
  else
    run_queued(*links[__heddle_openmp_choose(candidates)]);
}

void SchedulingPoint::may_run_a_task() {
  // Without a limit, the search of a loop that yields would never end.
  constexpr int max_declined = 3;
  Task** links[max_candidates];
  const unsigned candidates = find_candidates(links);
  if (candidates == 0) return;
  const bool may_decline = task_.yields_declined < max_declined;
  if (!may_decline)
    __heddle_openmp_assume("runs a ready task at a taskyield, once it has three times not done so");
  const unsigned choice = __heddle_openmp_choose(may_decline ? candidates + 1 : candidates);
  if (choice == candidates)
    task_.yields_declined++;
  else
    run_queued(*links[choice]);
}

void SchedulingPoint::await(const Task& other) {
  if (!other.is_deferred) return;
  if (!team_.queues_tasks) {
    __heddle_openmp_await(other.own_thread);
    return;
  }
  while (!other.has_ended) run_a_task_or_sleep();
}

void SchedulingPoint::await_descendants(const Task& parent, const Task* child_before) {
  for (const Task* child = parent.newest_child; child != child_before; child = child->elder_sibling) {
    await(*child);
    await_descendants(*child);
  }
}

void SchedulingPoint::await_team() {
  if (!team_.queues_tasks) {
    pthread_barrier_wait(&team_.barrier);
    return;
  }
  const unsigned passed_before = team_.barriers_passed;
  team_.arrivals++;
  if (team_.arrivals == team_.size) {
    team_.arrivals = 0;
    team_.barriers_passed++;
    pthread_cond_broadcast(&team_.has_changed);
  }
  while (team_.barriers_passed == passed_before) run_a_task_or_sleep();
}

void wait_at_barrier(Member& member) {
  if (member.task.team->size == 1) return;
  member.has_ordered_loop_since_barrier = false;
  {
    SchedulingPoint point(member.task, SchedulingPoint::Runs::any);
    point.await_descendants(member.task);
    point.await_team();
  }
  // A task group that is still open needs its tasks' parts of reductions.
  if (member.task.group == nullptr) free_descendants(member.task);
}

void begin_implicit_task(Member& member) { count_busy(*member.task.team, 1); }

void end_implicit_task(Member& member) {
  const Team& team = *member.task.team;
  if (team.queues_tasks) {
    wait_at_barrier(member);
    return;
  }
  // Only the team's creator goes on, and it waits for each worker.
  SchedulingPoint(member.task).await_descendants(member.task);
  free_descendants(member.task);
  count_busy(team, -1);
}

}  // namespace heddle::openmp
