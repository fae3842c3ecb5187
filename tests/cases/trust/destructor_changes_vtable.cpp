// The thread must be joined before a destructor changes the object's class, here one with a virtual base.
// CASE: => bug:data-race
// CASE: -DFIXED => verified
#include <pthread.h>

struct Root {
  virtual ~Root() = default;
};

struct Task : virtual Root {
  pthread_t thread;
  virtual void step() {}
#ifndef FIXED
  ~Task() override { pthread_join(thread, nullptr); }
#endif
};

struct Background : Task {
  void step() override {}
#ifdef FIXED
  ~Background() override { pthread_join(thread, nullptr); }
#endif
};

int main() {
  Background task;
  const auto run = [](void* argument) -> void* {
    static_cast<Task*>(argument)->step();
    return nullptr;
  };
  pthread_create(&task.thread, nullptr, run, static_cast<Task*>(&task));
}
