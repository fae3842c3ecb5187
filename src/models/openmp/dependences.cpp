// `depend` clauses. They relate only the children of one task, so that task finds each child's predecessors
// by itself, with no synchronisation.
#include <algorithm>

#include "tasks.hpp"

namespace heddle::openmp {

struct Dependence {
  /// As the flags of `DependClause`.
  enum class Kind : std::uint8_t { in = 1, out = 3, mutex_set = 4, set = 8, all_memory = 0x80 };

  std::uintptr_t address;
  Kind kind;
  /// For `mutex_set`: the `mutex` of the set's first member.
  pthread_mutex_t* shared_mutex;
  pthread_mutex_t mutex;
};

namespace {

using Kind = Dependence::Kind;

Kind kind_of(const DependClause& clause) {
  const auto kind = static_cast<Kind>(clause.flags);
  const bool is_known = kind == Kind::in || kind == Kind::mutex_set || kind == Kind::set;
  return is_known || kind == Kind::all_memory ? kind : Kind::out;
}

/// One address that a task names in two ways counts as written.
void add_dependence(Task& task, std::uintptr_t address, Kind kind) {
  for (int i = 0; i < task.dependence_count; i++) {
    Dependence& known = task.dependences[i];
    if (known.address != address) continue;
    if (known.kind != kind) known.kind = Kind::out;
    return;
  }
  Dependence& added = task.dependences[task.dependence_count];
  task.dependence_count++;
  added.address = address;
  added.kind = kind;
  added.shared_mutex = &added.mutex;
}

void add_predecessor(Task& task, Task& sibling) {
  Task** const end = task.predecessors + task.predecessor_count;
  if (!sibling.is_deferred || std::find(task.predecessors, end, &sibling) != end) return;
  const std::size_t size = (task.predecessor_count + 1) * sizeof(Task*);
  task.predecessors = checked(static_cast<Task**>(std::realloc(static_cast<void*>(task.predecessors), size)));
  task.predecessors[task.predecessor_count] = &sibling;
  task.predecessor_count++;
}

/// Returns whether the sibling has waited for all the older ones that matter to `later`.
bool relate(Task& task, Dependence& later, Task& sibling, const Dependence& earlier) {
  const bool is_on_all = later.kind == Kind::all_memory || earlier.kind == Kind::all_memory;
  if (!is_on_all && later.address != earlier.address) return false;
  if (is_on_all || later.kind != earlier.kind || later.kind == Kind::out)
    add_predecessor(task, sibling);
  else
    later.shared_mutex = earlier.shared_mutex;
  return earlier.kind == Kind::all_memory || (earlier.kind == Kind::out && !is_on_all);
}

void find_predecessors(Task& task, const Task& parent, Dependence& dependence) {
  for (Task* sibling = parent.newest_child; sibling != parent.newest_awaited_child;
       sibling = sibling->elder_sibling) {
    for (int i = 0; i < sibling->dependence_count; i++)
      if (relate(task, dependence, *sibling, sibling->dependences[i])) return;
  }
}

template <class Use>
void for_each_mutex(const Task& task, Use use) {
  for (int i = 0; i < task.dependence_count; i++)
    if (task.dependences[i].kind == Kind::mutex_set) use(task.dependences[i].shared_mutex);
}

}  // namespace

void add_dependences(Task& task, const Task& parent, const DependClause* clauses, int count) {
  if (count == 0) return;
  task.dependences = allocate<Dependence>(count);
  // In the order of their addresses, in which every task then takes its mutexes.
  DependClause* const sorted = allocate<DependClause>(count);
  std::partial_sort_copy(clauses, clauses + count, sorted, sorted + count,
                         [](const DependClause& a, const DependClause& b) { return a.address < b.address; });
  for (int i = 0; i < count; i++) {
    const Kind kind = kind_of(sorted[i]);
    // What only waits cannot hold a mutex, and so waits for the whole set.
    add_dependence(task, sorted[i].address,
                   kind == Kind::mutex_set && task.block == nullptr ? Kind::out : kind);
  }
  std::free(sorted);
  for (int i = 0; i < task.dependence_count; i++) find_predecessors(task, parent, task.dependences[i]);
}

void exclude_siblings(const Task& task) { for_each_mutex(task, pthread_mutex_lock); }
void admit_siblings(const Task& task) { for_each_mutex(task, pthread_mutex_unlock); }

void free_dependences(Task& task) {
  std::free(task.dependences);
  std::free(static_cast<void*>(task.predecessors));
}

}  // namespace heddle::openmp
