// The creator keeps a pointer to the copy of the function object that the elder twin runs.
// CASE: -std=c++20 --strategy graph => bug:assertion
#include <semaphore.h>

#include <atomic>
#include <cassert>
#include <thread>

struct Drawer;

static std::atomic<int> tickets;
static sem_t drawn;
static sem_t may_end;
static Drawer* latest_copy;

struct Drawer {
  Drawer() = default;
  Drawer(Drawer&&) { latest_copy = this; }

  void operator()() {
    ticket = tickets++;
    sem_post(&drawn);
    sem_wait(&may_end);
  }

  int ticket = -1;
};

int main() {
  sem_init(&drawn, 0, 0);
  sem_init(&may_end, 0, 0);
  std::thread elder{Drawer()};
  const Drawer* elders_copy = latest_copy;
  std::thread younger{Drawer()};
  for (int i = 0; i < 2; i++) sem_wait(&drawn);
  assert(elders_copy->ticket == 0);  // BUG
  for (int i = 0; i < 2; i++) sem_post(&may_end);
  elder.join();
  younger.join();
}
