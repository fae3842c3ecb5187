// A test that sleeps to let a worker finish.
#include <gtest/gtest.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>

std::atomic<bool> finished;

TEST(Worker, Finishes) {
  pthread_t worker;
  pthread_create(&worker, nullptr, [](void*) -> void* { return finished = true, nullptr; }, nullptr);
  usleep(100000);
  EXPECT_TRUE(finished);
  pthread_join(worker, nullptr);
}
