// The C++ library's ways to wait and to share draw no false alarm, and the search ends.
// CASE: -std=c++20 => verified
#include <cassert>
#include <future>
#include <iostream>
#include <mutex>
#include <random>
#include <shared_mutex>
#include <sstream>
#include <stdexcept>
#include <thread>

template <class A, class B>
static void together(A a, B b) {
  std::jthread other(a);
  b();
}

static void once_after_a_throw() {
  std::once_flag once;
  int value = 0;
  try {
    std::call_once(once, [] { throw std::runtime_error("not yet"); });
  } catch (const std::runtime_error &) {
  }
  std::call_once(once, [&] { value = 1; });
  assert(value == 1);
}

static void broken_promise() {
  std::promise<int> promise;
  std::future<int> future = promise.get_future();
  together([&] { promise.set_exception(std::make_exception_ptr(std::logic_error("no"))); },
           [&] {
             try {
               future.get();
               assert(false);
             } catch (const std::logic_error &error) {
               assert(error.what()[0] == 'n');
             }
           });
}

static void readers_and_printing() {
  std::shared_mutex mutex;
  int value = 0;
  together([&] { std::unique_lock lock(mutex); value = static_cast<int>(std::random_device()() % 5); },
           [&] {
             std::shared_lock lock(mutex);
             std::cout << "value " << value << std::endl;
           });
  std::ostringstream text;
  text << value;
  assert(text.str().size() == 1);
}

int main() {
  once_after_a_throw();
  broken_promise();
  readers_and_printing();
}
