// What the files on explicit tasks share.
#pragma once

#include "openmp.hpp"

namespace heddle::openmp {

using TaskRoutine = std::int32_t (*)(GlobalId id, TaskBlock* block);

/// libomp's `kmp_task_t`. The task's private variables follow it, and then what `shared` points to.
struct TaskBlock {
  void* shared;
  TaskRoutine routine;
  std::int32_t part;
  TaskRoutine destructors;
};

/// libomp's `kmp_depend_info`.
struct DependClause {
  std::uintptr_t address;
  std::size_t size;
  std::uint8_t flags;
};

struct Reduction;

struct TaskGroup {
  TaskGroup* outer;
  /// Of the task that opened the group: its newest child at that time.
  Task* child_before;
  Reduction* reductions;
  int reduction_count;
};

/// While one of these exists, the task is at a point where its thread may run others.
class SchedulingPoint {
 public:
  /// In a barrier a thread may run any task, and elsewhere only those that descend from the one that waits.
  enum class Runs : std::uint8_t { descendants, any };

  explicit SchedulingPoint(Task& task, Runs runs = Runs::descendants);
  ~SchedulingPoint();
  SchedulingPoint(const SchedulingPoint&) = delete;
  SchedulingPoint& operator=(const SchedulingPoint&) = delete;

  void defer(Task& child) const;
  void await(const Task& other);
  /// For the children of `parent` that are newer than `child_before`, and for all their descendants.
  void await_descendants(const Task& parent, const Task* child_before = nullptr);
  void await_team();
  /// For `taskyield`, in a team that queues its tasks.
  void may_run_a_task();

 private:
  /// The orders of more tasks than this could never all be tried.
  static constexpr unsigned max_candidates = 16;

  /// Finds the links of the queue that lead to tasks which can run here. Returns how many.
  unsigned find_candidates(Task** (&links)[max_candidates]);
  void run_queued(Task*& link);
  void run_a_task_or_sleep();
  [[nodiscard]] bool can_run(const Task& queued) const;

  Task& task_;
  Team& team_;
  Runs runs_;
};

// tasks.cpp
Task& task_of(TaskBlock* block);
/// A task like the other, which has not started, with a copy of its block.
Task& duplicate(const Task& original);
/// Runs the child of the current task now or later.
void submit(Task& child, bool may_defer);
/// Runs all of the task on this thread.
void execute(Task& task, Member* member);
/// For a task that will never run.
void discard(Task& task);
void free_descendants(Task& parent);

// dependences.cpp
/// Gives the task its dependences, and finds the children of `parent` that it has to wait for.
void add_dependences(Task& task, const Task& parent, const DependClause* clauses, int count);
/// For `mutexinoutset`.
void exclude_siblings(const Task& task);
void admit_siblings(const Task& task);
void free_dependences(Task& task);

// task_groups.cpp
void free_copies(Task& task);

}  // namespace heddle::openmp
