// The threads of teams. Each thread keeps those that it has led, and gives each the same number again, so
// that `threadprivate` variables last from one region to the next.
#include "openmp.hpp"

namespace heddle::openmp {

struct Worker {
  pthread_t thread;
  sem_t team_starts;
  sem_t team_ends;
  /// Null tells it to end.
  Member* member;
  Worker* next_idle;
};

namespace {

pthread_key_t clean_up_key;

void* work(void* raw) {
  Worker& self = *static_cast<Worker*>(raw);
  while (self.member != nullptr) {
    run_member(*self.member);
    sem_post(&self.team_ends);
    take(self.team_starts);
  }
  return nullptr;
}

Worker& take_idle_worker() {
  Worker& worker = *this_thread.idle_workers;
  this_thread.idle_workers = worker.next_idle;
  __heddle_openmp_count_idle(-1);
  return worker;
}

void clean_up(void* /*unused*/) {
  while (this_thread.idle_workers != nullptr) {
    Worker& worker = take_idle_worker();
    worker.member = nullptr;
    sem_post(&worker.team_starts);
    pthread_join(worker.thread, nullptr);
    std::free(&worker);
  }
  if (this_thread.initial_team != nullptr) free_team(this_thread.initial_team);
  free_held_locks();
  this_thread = {};
}

[[gnu::constructor]] void make_key() { pthread_key_create(&clean_up_key, clean_up); }

}  // namespace

void clean_up_at_thread_exit() { pthread_setspecific(clean_up_key, &clean_up_key); }

void start_worker(Member& member) {
  if (this_thread.idle_workers != nullptr) {
    member.worker = &take_idle_worker();
    member.worker->member = &member;
    sem_post(&member.worker->team_starts);
    return;
  }
  clean_up_at_thread_exit();
  member.worker = allocate<Worker>();
  member.worker->member = &member;
  if (pthread_create(&member.worker->thread, nullptr, work, member.worker) != 0)
    __heddle_openmp_lack_resources();
}

void await_worker(Member& member) {
  take(member.worker->team_ends);
  member.worker->next_idle = this_thread.idle_workers;
  this_thread.idle_workers = member.worker;
  __heddle_openmp_count_idle(1);
}

}  // namespace heddle::openmp
