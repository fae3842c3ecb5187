// `taskgroup` and its reductions. Each task that takes part gets a copy of the variable, and the group
// combines the copies as it ends, so the tasks share nothing.
#include "tasks.hpp"

namespace heddle::openmp {

/// libomp's `kmp_taskred_input_t`.
struct Reduction {
  void* shared;
  void* original;
  std::size_t size;
  void (*initialise)(void* copy, void* original);
  void (*destroy)(void* copy);
  void (*combine)(void* shared, void* copy);
  std::int32_t flags;
};

struct PrivateCopy {
  PrivateCopy* next;
  /// Null once the copy has been combined.
  const TaskGroup* group;
  const Reduction* reduction;
  void* value;
};

namespace {

PrivateCopy& add_copy(Task& task, const TaskGroup& group, const Reduction& reduction) {
  PrivateCopy& copy = *allocate<PrivateCopy>();
  copy = {task.copies, &group, &reduction, allocate<char>(reduction.size)};
  void* const original = reduction.original != nullptr ? reduction.original : reduction.shared;
  if (reduction.initialise != nullptr) reduction.initialise(copy.value, original);
  task.copies = &copy;
  return copy;
}

/// A task may know the variable only by an ancestor's copy.
bool stands_for(const void* variable, const Reduction& reduction, const Task& task) {
  if (variable == reduction.shared || variable == reduction.original) return true;
  for (const Task* ancestor = task.parent; ancestor != nullptr; ancestor = ancestor->parent)
    for (const PrivateCopy* copy = ancestor->copies; copy != nullptr; copy = copy->next)
      if (copy->value == variable) return copy->reduction == &reduction;
  return false;
}

void* copy_for(Task& task, const TaskGroup& group, const Reduction& reduction) {
  for (const PrivateCopy* copy = task.copies; copy != nullptr; copy = copy->next)
    if (copy->reduction == &reduction) return copy->value;
  return add_copy(task, group, reduction).value;
}

void combine_copies(const TaskGroup& group, const Task& parent, const Task* child_before) {
  for (const Task* child = parent.newest_child; child != child_before; child = child->elder_sibling) {
    for (PrivateCopy* copy = child->copies; copy != nullptr; copy = copy->next) {
      if (copy->group != &group) continue;
      copy->group = nullptr;
      copy->reduction->combine(copy->reduction->shared, copy->value);
      if (copy->reduction->destroy != nullptr) copy->reduction->destroy(copy->value);
    }
    combine_copies(group, *child, nullptr);
  }
}

}  // namespace

void free_copies(Task& task) {
  while (PrivateCopy* copy = task.copies) {
    task.copies = copy->next;
    std::free(copy->value);
    std::free(copy);
  }
}

HEDDLE_ENTRY void __kmpc_taskgroup() {
  Task& task = current_task();
  TaskGroup& group = *allocate<TaskGroup>();
  group.outer = task.group;
  group.child_before = task.newest_child;
  task.group = &group;
}

HEDDLE_ENTRY void __kmpc_end_taskgroup() {
  Task& task = current_task();
  TaskGroup& group = *task.group;
  if (task.newest_child != group.child_before)
    SchedulingPoint(task).await_descendants(task, group.child_before);
  if (group.reduction_count != 0) combine_copies(group, task, group.child_before);
  task.group = group.outer;
  std::free(group.reductions);
  std::free(&group);
}

HEDDLE_ENTRY TaskGroup* __kmpc_taskred_init(GlobalId /*id*/, int count, const Reduction* reductions) {
  TaskGroup& group = *current_task().group;
  group.reductions = allocate<Reduction>(count);
  group.reduction_count = count;
  for (int i = 0; i < count; i++) group.reductions[i] = reductions[i];
  return &group;
}

HEDDLE_ENTRY void* __kmpc_task_reduction_get_th_data(GlobalId /*id*/, const TaskGroup* group,
                                                     void* variable) {
  Task& task = current_task();
  if (task.team->size == 1) return variable;
  __heddle_openmp_assume("combines the parts of a reduction over tasks in one order");
  for (group = group != nullptr ? group : task.group; group != nullptr; group = group->outer)
    for (int i = 0; i < group->reduction_count; i++)
      if (stands_for(variable, group->reductions[i], task))
        return copy_for(task, *group, group->reductions[i]);
  __heddle_openmp_refuse("an in_reduction clause that belongs to no task group");
}

}  // namespace heddle::openmp
