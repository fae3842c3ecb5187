// Each of the standard library's ways to wait hands plain data over, and loses no wake-up.
// CASE: -std=c++20 -DPART=latch => verified
// CASE: -std=c++20 -DPART=barrier => verified
// CASE: -std=c++20 -DPART=semaphore => verified
// CASE: -std=c++20 -DPART=int_wait => verified
// CASE: -std=c++20 -DPART=bool_wait => verified
// CASE: -std=c++20 -DPART=once => verified
// CASE: -std=c++20 -DPART=future => verified
// CASE: -std=c++20 -DPART=stop => verified
// CASE: -std=c++20 -DPART=owners => verified
// CASE: -std=c++20 -DPART=atomic_owner => verified
// CASE: -std=c++20 -DPART=relaxed_wait => bug:data-race
#include <atomic>
#include <barrier>
#include <cassert>
#include <future>
#include <latch>
#include <memory>
#include <mutex>
#include <semaphore>
#include <stop_token>
#include <thread>

namespace {

void hand_over(auto send, auto receive) {
  int data = 0;
  const std::jthread sender([&] {
    data = 1;  // BUG
    send();
  });
  receive();
  assert(data == 1);  // BUG
}

template <class T>
void wait_for_store(std::memory_order storing, std::memory_order loading) {
  std::atomic<T> flag{0};
  const auto send = [&] {
    flag.store(1, storing);
    flag.notify_one();
  };
  hand_over(send, [&] { flag.wait(0, loading); });
}

inline void latch() {
  std::latch done(1);
  hand_over([&] { done.count_down(); }, [&] { done.wait(); });
}

inline void barrier() {
  std::barrier<> both(2);
  hand_over([&] { both.arrive_and_drop(); }, [&] { both.arrive_and_wait(); });
}

inline void semaphore() {
  std::binary_semaphore bell(0);
  hand_over([&] { bell.release(); }, [&] { bell.acquire(); });
}

/// An `int` is its own futex. Other types share a counter.
inline void int_wait() { wait_for_store<int>(std::memory_order_release, std::memory_order_acquire); }
inline void bool_wait() { wait_for_store<bool>(std::memory_order_release, std::memory_order_acquire); }

inline void relaxed_wait() { wait_for_store<int>(std::memory_order_relaxed, std::memory_order_relaxed); }

inline void once() {
  std::once_flag flag;
  int calls = 0;
  const auto use = [&] {
    std::call_once(flag, [&] { calls++; });
    static const int copy = calls;
    assert(calls == 1 && copy == 1);
  };
  const std::jthread other(use);
  use();
}

inline void future() {
  std::promise<void> promise;
  std::future<void> result = promise.get_future();
  hand_over([&] { std::promise(std::move(promise)).set_value(); }, [&] { result.get(); });
}

inline void stop() {
  std::stop_source source;
  int calls = 0;
  const std::jthread requester([&] { source.request_stop(); });
  {
    const std::stop_callback callback(source.get_token(), [&] { calls++; });
  }
  assert(calls == 0 || source.stop_requested());
}

inline void owners() {
  auto owner = std::make_shared<int>(1);
  const std::jthread other([copy = owner, weak = std::weak_ptr(owner)]() mutable {
    copy.reset();
    if (const auto again = weak.lock()) assert(*again == 1);
    weak.reset();
  });
  assert(*owner == 1);
  owner.reset();
}

inline void atomic_owner() {
  std::atomic<std::shared_ptr<int>> owner(std::make_shared<int>(1));
  const std::jthread writer([&] { owner.store(std::make_shared<int>(2), std::memory_order_release); });
  assert(*owner.load(std::memory_order_acquire) > 0);
}

}  // namespace

int main() { PART(); }
