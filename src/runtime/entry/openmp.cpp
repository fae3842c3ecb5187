// The functions of models/openmp/hooks.hpp. Outside a run, the model is a plain OpenMP runtime with a queue.
#include "runtime/sync/openmp.hpp"

#include <sched.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/sync/lifetime.hpp"
#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline entry {
namespace {

[[noreturn]] void stop_program(const char* problem, const char* subject) {
  std::fprintf(stderr, "heddle's OpenMP runtime %s %s\n", problem, subject);
  std::abort();
}

}  // namespace

HEDDLE_EXPORT void __heddle_openmp_assume(const char* predicate) {
  if (running()) add_assumption(AssumptionKind::openmp_runtime, {predicate});
}

HEDDLE_EXPORT void __heddle_openmp_assume_team_size(int size) {
  if (running()) add_assumption(AssumptionKind::openmp_team_size, {.number = static_cast<Word>(size)});
}

HEDDLE_EXPORT void __heddle_openmp_refuse(const char* operation) {
  if (running()) cut_run(calling_site(), GapKind::not_followed, {operation});
  stop_program("does not cover", operation);
}

/// In a run, only a fault brings this about. A real runtime would end the program, which is no bug in it.
HEDDLE_EXPORT void __heddle_openmp_lack_resources() {
  if (running()) stop_thread(Stop::assumption);
  stop_program("has run out of", "memory or threads");
}

HEDDLE_EXPORT unsigned __heddle_openmp_choose(unsigned alternatives) {
  return running() ? choose_among(alternatives) : 0;
}

HEDDLE_EXPORT unsigned __heddle_openmp_patterns() { return running() ? dealing_patterns() : 0; }

HEDDLE_EXPORT void __heddle_openmp_need_patterns(unsigned count) {
  if (running()) need_dealing_patterns(count);
}

HEDDLE_EXPORT bool __heddle_openmp_queues_tasks() { return !running() || queues_tasks(); }

// Only a run gives tasks threads of their own.
HEDDLE_EXPORT void __heddle_openmp_before_task_thread(std::size_t own_thread_locals) {
  before_task_thread(own_thread_locals);
}
HEDDLE_EXPORT void __heddle_openmp_begin_task_thread() { begin_task_thread(); }
HEDDLE_EXPORT void __heddle_openmp_need_queue() { need_task_queue(); }
HEDDLE_EXPORT void __heddle_openmp_await(pthread_t thread) { await_thread(thread); }
HEDDLE_EXPORT void __heddle_openmp_count_busy(const void* team, int change, int size) {
  count_busy_tasks(address_of(team), change, size);
}

HEDDLE_EXPORT void __heddle_openmp_count_idle(int change) {
  if (running()) part<OpenMp>().idle_workers += change;
}

/// The name of a critical section is zeroed memory that is too small for a mutex.
HEDDLE_EXPORT void __heddle_openmp_lock(int* word) {
  if (running()) {
    acquire(sync_object_at(address_of(word)), EventKind::lock);
    return;
  }
  while (std::atomic_ref(*word).exchange(1, std::memory_order_acquire) != 0) sched_yield();
}

HEDDLE_EXPORT void __heddle_openmp_unlock(int* word) {
  if (running())
    release(sync_object_at(address_of(word)), EventKind::unlock);
  else
    std::atomic_ref(*word).store(0, std::memory_order_release);
}

}  // namespace heddle::rt::inline entry
