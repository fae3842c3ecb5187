// What the C++ library does as a thread ends, after the thread's `thread_local` objects are destroyed. The
// library's own version makes a future ready with atomics that the pass does not see.
#include <pthread.h>

#include <condition_variable>
#include <cstdlib>
#include <future>

#include "model.h"

namespace {

using Task = std::__at_thread_exit_elt;

/// Its value is the thread's latest task.
pthread_key_t tasks;

void run_tasks(void* latest) {
  for (auto* task = static_cast<Task*>(latest); task != nullptr;) {
    Task* earlier = task->_M_next;
    task->_M_cb(task);
    task = earlier;
  }
}

/// `exit` runs no destructors of keys.
void run_tasks_at_exit() {
  void* latest = pthread_getspecific(tasks);
  pthread_setspecific(tasks, nullptr);
  run_tasks(latest);
}

/// Before the program's own constructors, so that making the key orders no threads.
[[gnu::constructor(101)]] void make_key() { pthread_key_create(&tasks, run_tasks); }

void add_task(Task* task, void (*action)(void*)) {
  task->_M_cb = action;
  task->_M_next = static_cast<Task*>(pthread_getspecific(tasks));
  pthread_setspecific(tasks, task);
  if (task->_M_next == nullptr) std::atexit(run_tasks_at_exit);
}

struct Notification : Task {
  std::condition_variable* condition;
  std::mutex* mutex;
};

}  // namespace

void std::__future_base::_State_baseV2::_Make_ready::_M_set() {
  add_task(this, [](void* task) {
    const unique_ptr<_Make_ready> self(static_cast<_Make_ready*>(task));
    if (const shared_ptr<_State_baseV2> state = self->_M_shared_state.lock())
      state->_M_status._M_store_notify_all(_Status::__ready, memory_order_release);
  });
}

void std::notify_all_at_thread_exit(condition_variable& condition, unique_lock<mutex> lock) {
  add_task(new Notification{{}, &condition, lock.release()}, [](void* task) {
    const unique_ptr<Notification> self(static_cast<Notification*>(task));
    self->mutex->unlock();
    self->condition->notify_all();
  });
}
