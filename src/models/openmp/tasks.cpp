// The life of an explicit task. A task stays among its parent's children until the next barrier, so that
// others can wait for it and for its descendants.
#include "tasks.hpp"

#include <sched.h>

#include <cstring>
#include <utility>

namespace heddle::openmp {
namespace {

/// Enough for any private variable. The bytes before a block say whose it is.
constexpr std::size_t block_alignment = 64;

// libomp's `kmp_tasking_flags`.
constexpr std::int32_t final_flag = 0x2;
constexpr std::int32_t destructors_flag = 0x8;
constexpr std::int32_t detachable_flag = 0x40;

constexpr std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

char* bytes_of(TaskBlock* block) { return reinterpret_cast<char*>(block); }
Task** header_of(TaskBlock* block) { return reinterpret_cast<Task**>(bytes_of(block) - block_alignment); }

Task& make_task(std::size_t block_size) {
  Task& parent = current_task();
  Task& task = *allocate<Task>();
  task.team = parent.team;
  task.settings = parent.settings;
  task.is_final = parent.is_final;
  task.parent = &parent;
  task.group = parent.group;
  task.block_size = block_size;
  const std::size_t size = block_alignment + round_up(block_size, block_alignment);
  char* const memory = checked(static_cast<char*>(std::aligned_alloc(block_alignment, size)));
  task.block = reinterpret_cast<TaskBlock*>(memory + block_alignment);
  *header_of(task.block) = &task;
  return task;
}

void free_block(Task& task) {
  if (task.has_destructors) task.block->destructors(0, task.block);
  std::free(static_cast<void*>(header_of(task.block)));
}

void free_task(Task& task) {
  free_descendants(task);
  free_dependences(task);
  free_copies(task);
  std::free(&task);
}

void add_to_parent(Task& child) {
  child.elder_sibling = child.parent->newest_child;
  child.parent->newest_child = &child;
}

void await_predecessors(Task& waiting, const Task& dependent) {
  if (dependent.predecessor_count == 0) return;
  SchedulingPoint point(waiting);
  for (int i = 0; i < dependent.predecessor_count; i++) point.await(*dependent.predecessors[i]);
}

void finish(Task& task) {
  while (std::exchange(task.has_next_part, false)) task.block->routine(0, task.block);
  free_block(task);
}

/// In a team of one, nothing is left to wait for.
void after_undeferred(Task& task) {
  if (task.team->size == 1)
    free_task(task);
  else
    add_to_parent(task);
}

}  // namespace

Task& task_of(TaskBlock* block) { return **header_of(block); }

Task& duplicate(const Task& original) {
  Task& copy = make_task(original.block_size);
  copy.is_final = original.is_final;
  copy.has_destructors = original.has_destructors;
  std::memcpy(copy.block, original.block, original.block_size);
  copy.block->shared =
      bytes_of(copy.block) + (static_cast<char*>(original.block->shared) - bytes_of(original.block));
  return copy;
}

void execute(Task& task, Member* member) {
  Task* const outer = std::exchange(this_thread.task, &task);
  task.member = member;
  exclude_siblings(task);
  task.block->routine(0, task.block);
  finish(task);
  admit_siblings(task);
  this_thread.task = outer;
}

void submit(Task& child, bool may_defer) {
  Task& parent = *child.parent;
  const bool is_alone = child.team->size == 1;
  if (may_defer && !parent.is_final && !is_alone) {
    add_to_parent(child);
    SchedulingPoint(parent).defer(child);
    return;
  }
  if (may_defer && is_alone) __heddle_openmp_assume("runs a task at once in a team of one thread");
  await_predecessors(parent, child);
  execute(child, parent.member);
  after_undeferred(child);
}

void discard(Task& task) {
  free_block(task);
  free_task(task);
}

void free_descendants(Task& parent) {
  while (Task* child = parent.newest_child) {
    parent.newest_child = child->elder_sibling;
    free_task(*child);
  }
  parent.newest_awaited_child = nullptr;
}

HEDDLE_ENTRY TaskBlock* __kmpc_omp_task_alloc(const Construct* /*construct*/, GlobalId /*id*/,
                                              std::int32_t flags, std::size_t size, std::size_t shared_size,
                                              TaskRoutine routine) {
  if ((flags & detachable_flag) != 0) __heddle_openmp_refuse("an OpenMP task with a detach clause");
  const std::size_t shared_offset = round_up(size, alignof(std::max_align_t));
  Task& task = make_task(shared_offset + shared_size);
  task.is_final |= (flags & final_flag) != 0;
  task.has_destructors = (flags & destructors_flag) != 0;
  *task.block = {.shared = bytes_of(task.block) + shared_offset, .routine = routine};
  return task.block;
}

HEDDLE_ENTRY std::int32_t __kmpc_omp_task(const Construct* /*construct*/, GlobalId /*id*/, TaskBlock* block) {
  Task& task = task_of(block);
  if (&task == this_thread.task)
    task.has_next_part = true;
  else
    submit(task, true);
  return 0;
}

/// Clang's list of dependences without aliases is always empty.
HEDDLE_ENTRY std::int32_t __kmpc_omp_task_with_deps(const Construct* /*construct*/, GlobalId /*id*/,
                                                    TaskBlock* block, std::int32_t count,
                                                    const DependClause* clauses) {
  Task& task = task_of(block);
  add_dependences(task, *task.parent, clauses, count);
  submit(task, true);
  return 0;
}

/// For `taskwait depend`, and before a task whose `if` clause is false.
HEDDLE_ENTRY void __kmpc_omp_taskwait_deps_51(const Construct* /*construct*/, GlobalId /*id*/,
                                              std::int32_t count, const DependClause* clauses,
                                              std::int32_t /*unaliased_count*/,
                                              const DependClause* /*unaliased*/, std::int32_t has_nowait) {
  if (has_nowait != 0) __heddle_openmp_refuse("OpenMP's taskwait with nowait");
  Task& waiting = current_task();
  Task stand_in = {};
  add_dependences(stand_in, waiting, clauses, count);
  await_predecessors(waiting, stand_in);
  free_dependences(stand_in);
}

/// The program calls the task's routine itself, between these two.
HEDDLE_ENTRY void __kmpc_omp_task_begin_if0(const Construct* /*construct*/, GlobalId /*id*/,
                                            TaskBlock* block) {
  Task& task = task_of(block);
  task.member = task.parent->member;
  this_thread.task = &task;
}

HEDDLE_ENTRY void __kmpc_omp_task_complete_if0(const Construct* /*construct*/, GlobalId /*id*/,
                                               TaskBlock* block) {
  Task& task = task_of(block);
  finish(task);
  this_thread.task = task.parent;
  after_undeferred(task);
}

HEDDLE_ENTRY std::int32_t __kmpc_omp_taskwait() {
  Task& task = current_task();
  if (task.newest_child == task.newest_awaited_child) return 0;
  SchedulingPoint point(task);
  for (const Task* child = task.newest_child; child != task.newest_awaited_child;
       child = child->elder_sibling)
    point.await(*child);
  task.newest_awaited_child = task.newest_child;
  return 0;
}

HEDDLE_ENTRY std::int32_t __kmpc_omp_taskyield() {
  Task& task = current_task();
  if (task.team->queues_tasks) SchedulingPoint(task).may_run_a_task();
  sched_yield();
  return 0;
}

/// A hint.
HEDDLE_ENTRY std::int32_t __kmpc_omp_reg_task_with_affinity() { return 0; }

}  // namespace heddle::openmp
