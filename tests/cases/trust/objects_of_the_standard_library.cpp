// The C++ library's own code reads and writes the objects that it is given.
// CASE: -DRUN=asks_during_join => bug:data-race
// CASE: -DRUN=asks_before_join => verified
// CASE: -DRUN=joins_twice => verified
// CASE: -DRUN=destroys_used_stream => bug:data-race
// CASE: -DRUN=asks_for_buffer => verified
// CASE: -DRUN=cancelled_in_cout => inconclusive reason:cancellation
// CASE: -DRUN=hands_over_recursive_mutex => inconclusive reason:recursive
#include <pthread.h>

#include <cassert>
#include <iostream>
#include <mutex>
#include <optional>
#include <sstream>
#include <system_error>
#include <thread>

void asks_during_join() {
  std::thread worker([] {});
  std::thread monitor([&] { std::cout << worker.joinable(); });
  worker.join();
  monitor.join();
}

void asks_before_join() {
  std::thread worker([] {});
  std::thread monitor([&] { assert(worker.joinable()); });
  monitor.join();
  worker.detach();
  assert(!worker.joinable());
}

void joins_twice() {
  std::thread worker([] {});
  worker.join();
  try {
    worker.join();
    assert(false);
  } catch (const std::system_error& error) {
    assert(error.code().value() == EINVAL);
  }
}

void destroys_used_stream() {
  std::optional<std::ostringstream> log(std::in_place);
  std::ostream& out = *log;
  std::thread worker([&] { out << 42; });
  std::this_thread::yield();
  log.reset();
  worker.join();
}

void asks_for_buffer() {
  const std::istringstream text("abc");
  std::thread worker([&] { assert(text.rdbuf() != nullptr); });
  assert(text.rdbuf() != nullptr);
  worker.join();
}

void cancelled_in_cout() {
  std::mutex mutex;
  mutex.lock();
  std::thread worker([&] {
    mutex.lock();
    std::cout << "working" << std::endl;
    mutex.unlock();
  });
  pthread_cancel(worker.native_handle());
  mutex.unlock();
  worker.join();
}

void hands_over_recursive_mutex() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  std::thread([held = std::move(lock)]() mutable { held.unlock(); }).join();
}

int main() { RUN(); }
