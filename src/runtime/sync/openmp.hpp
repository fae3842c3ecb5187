// What the OpenMP model of src/models/openmp cannot do with pthreads: make choices, and start the search
// over.
//
// The model begins with the guesses that need the fewest executions. A run that disproves one asks for a
// pseudo-object to be watched, which every later test then carries.
#pragma once

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline sync {

struct OpenMp : RunPart<OpenMp> {
  /// By thread: it runs one task, in place of a thread of the task's team.
  RunMap<bool> is_task_thread;
  unsigned task_threads = 0;
  /// By team: how many of its tasks are under way and at no scheduling point.
  RunMap<int> busy_tasks;
  /// Those have been more than a team has threads.
  bool has_overbooked_team = false;
  /// Workers that wait for their next team, and hold no pointer of the program's in a register.
  unsigned idle_workers = 0;
};

/// A step whose every alternative the search tries. It conflicts with nothing.
unsigned choose_among(unsigned alternatives);

/// In how many patterns work is dealt to threads. 0 while it goes to whoever asks first.
unsigned dealing_patterns();
void need_dealing_patterns(unsigned count);

/// Whether a team's own threads run its tasks. Otherwise each task gets a thread.
bool queues_tasks();
/// Ends the run. From the next on, `queues_tasks`.
[[noreturn]] void need_task_queue();

/// Needs the queue if there would be too many threads, or if the program has thread-local variables, which a
/// task would find in the wrong state. The model itself has so many bytes of them.
void before_task_thread(Word own_thread_locals);
void begin_task_thread();
/// The running thread does something that depends on which thread it is.
void need_team_thread();

void count_busy_tasks(Word team, int change, int team_size);
/// As the run ends: a failure that may have needed more threads than its team has is sought again with the
/// queue. Returns what the outcome is then.
Outcome review_task_threads(Outcome outcome);

}  // namespace heddle::rt::inline sync
