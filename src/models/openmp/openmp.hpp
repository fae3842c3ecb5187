// An OpenMP runtime with the interface of LLVM's libomp, which clang's code calls. It is compiled with
// heddle's pass and built on pthreads, so heddle knows what it orders as it does for any program.
//
// A real runtime is written to be fast. This one is written to order no more than OpenMP promises, and to
// need few executions. So threads meet at semaphores and barriers whose steps come in one order or commute,
// and each free choice is made in one place: shares.cpp for work that a team divides, and deferral.cpp for
// tasks.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <cstdint>
#include <cstdlib>

#include "../model.h"
#include "hooks.hpp"

#define HEDDLE_ENTRY extern "C" [[gnu::visibility("default")]]

namespace heddle::openmp {

/// libomp's `ident_t`, which clang passes to most entry points.
struct Construct {
  std::int32_t reserved;
  std::int32_t flags;
};

/// libomp's number for the calling thread. Clang only passes it back, and the model has no use for it.
using GlobalId = std::int32_t;

/// As `omp_sched_t`.
enum class Schedule : std::uint32_t { unset, fixed, dynamic, guided, automatic };

/// OpenMP's internal control variables. Each task has its own, which start as its creator's.
struct Settings {
  /// 0 stands for the number of processors.
  int team_size;
  /// The rest of a list in `OMP_NUM_THREADS`, for nested regions.
  const char* nested_team_sizes;
  int max_active_levels;
  int thread_limit;
  Schedule schedule;
  int chunk_size;
  bool is_team_size_given;
  bool is_nesting_given;
  bool is_dynamic;
  bool can_cancel;
};

struct Dependence;
struct Member;
struct PrivateCopy;
struct TaskBlock;
struct TaskGroup;
struct Team;

/// An explicit task, or the implicit one that each member of a team runs.
struct Task {
  Team* team;
  /// Who runs it. Null if the task has a thread of its own, or is part of one that has.
  Member* member;
  Settings settings;
  bool is_final;

  /// Null for an implicit task.
  Task* parent;
  Task* newest_child;
  Task* elder_sibling;
  /// This child and its elder siblings are known to have ended.
  Task* newest_awaited_child;
  TaskGroup* group;
  PrivateCopy* copies;

  TaskBlock* block;
  std::size_t block_size;
  bool has_destructors;
  /// An untied task has returned, and has asked to go on with its next part.
  bool has_next_part;

  Dependence* dependences;
  int dependence_count;
  Task** predecessors;
  int predecessor_count;

  bool is_deferred;
  pthread_t own_thread;
  Task* next_queued;
  /// How often it has gone on from a `taskyield` while another task could have run.
  int yields_declined;
  /// For a task that was queued. The team's mutex guards it.
  bool has_ended;
};

/// Consecutive pieces of work, each of which one member of a team takes.
struct Shares {
  /// The first one's number, among those of the team.
  std::uint64_t first;
  /// Each goes to the member that asks first, and not by a pattern.
  bool are_contended;
};

/// A loop whose chunks a member asks for one at a time.
struct Loop {
  std::uint64_t first_iteration;
  std::uint64_t iterations;
  std::uint64_t chunk_size;
  std::uint64_t chunks;
  std::uint64_t next_chunk;
  Schedule schedule;
  bool has_one_block_each;
  Shares shares;

  bool is_ordered;
  bool has_turn;
  /// Of the current chunk. 0 once the turn has been passed on.
  std::uint64_t iterations_left;
};

struct DoacrossLoop;
struct Worker;

/// A thread's place in a team.
struct Member {
  Task task;
  int number;
  /// Null for the thread that made the team.
  Worker* worker;

  // Every member meets the same constructs, and so counts alike.
  std::uint64_t next_share;
  unsigned outcomes;
  unsigned doacross_loops;
  bool has_ordered_loop_since_barrier;

  Loop loop;
  DoacrossLoop* doacross;
  bool is_combining_in_turn;
  sem_t turn_to_combine;
  sem_t turn_in_loop;
};

/// How work is dealt, once there is too much to try every way.
struct Pattern {
  bool is_chosen;
  bool is_used;
  unsigned number;
  bool is_turned;
};

struct ContendedShare {
  int is_taken;
  sem_t turn_in_loop;
};

/// So many ways to divide a run's work are all tried.
inline constexpr unsigned max_outcomes = 64;
inline constexpr unsigned max_contended_shares = __builtin_ctz(max_outcomes);

using Region = void (*)(GlobalId* id, std::int32_t* number, ...);

struct Team {
  /// The task that met the `parallel` construct. Null for a thread's initial team.
  Task* creator;
  int size;
  int level;
  int active_level;
  Member* members;

  Region region;
  void* const* arguments;
  int argument_count;

  pthread_barrier_t barrier;
  pthread_mutex_t combining;
  void* copyprivate_source;
  Pattern pattern;
  ContendedShare contended[max_contended_shares];

  bool queues_tasks;
  /// It guards the rest.
  pthread_mutex_t mutex;
  pthread_cond_t has_changed;
  Task* queue;
  int arrivals;
  unsigned barriers_passed;
  DoacrossLoop* doacross_loops;
};

struct HeldLock;

/// The model's only thread-local variable, so that the runtime can tell whether the program has any.
struct ThreadState {
  Task* task;
  Team* initial_team;
  Worker* idle_workers;
  /// From a `num_threads` clause, for the next region.
  int requested_size;
  Pattern pattern;
  /// In how many ways the teams that this thread has led could have divided their work.
  unsigned outcomes;
  HeldLock* held_locks;
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local ThreadState this_thread = {};

template <class T>
T* checked(T* memory) {
  if (memory == nullptr) __heddle_openmp_lack_resources();
  return memory;
}

/// Zeroed, which also initialises a mutex, a condition variable or a semaphore.
template <class T>
T* allocate(std::size_t count = 1) {
  return checked(static_cast<T*>(std::calloc(count, sizeof(T))));
}

inline void take(sem_t& semaphore) {
  while (sem_wait(&semaphore) != 0) {
  }
}

// teams.cpp
void run_member(Member& member);
void free_team(Team* team);
Task& current_task();
/// For an operation that depends on which thread of the team runs the task.
Member& member_running(const Task& task);
inline Member& current_member() { return member_running(current_task()); }

// workers.cpp
/// Has a thread that waits for work, or else a new one, call `run_member`.
void start_worker(Member& member);
void await_worker(Member& member);
void clean_up_at_thread_exit();

// settings.cpp
Settings settings_from_environment();
Settings settings_of_member(const Settings& of_creator);
int size_of_next_team(const Task& creator);

// shares.cpp
void prepare_shares(Team& team);
Shares next_shares(Member& member, std::uint64_t count);
bool takes_share(Member& member, Shares shares, std::uint64_t position);
/// For a share that is not contended.
int owner_of_share(const Team& team, std::uint64_t share);
/// The first of `count` shares that cannot be contended, and that need at least so many patterns.
std::uint64_t next_dealt_shares(Member& member, std::uint64_t count, std::uint64_t patterns);

// locks.cpp
void free_held_locks();

// doacross.cpp
void free_doacross_loops(Team& team);

// deferral.cpp
/// With the team's tasks, as OpenMP's barriers are.
void wait_at_barrier(Member& member);
/// As a member begins and ends its part of a region.
void begin_implicit_task(Member& member);
void end_implicit_task(Member& member);

}  // namespace heddle::openmp
