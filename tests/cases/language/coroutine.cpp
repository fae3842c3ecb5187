// An input stays symbolic in a coroutine's frame, across suspensions.
// CASE: -std=c++20 => bug:assertion
#include <heddle.h>

#include <cassert>
#include <coroutine>

struct Generator {
  struct promise_type {
    int value;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) { return value = next, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

Generator multiples(int step) {
  for (int value = step;; value += step) co_yield value;
}

int main() {
  Generator generator = multiples(heddle_range(1, 1000));
  for (int i = 0; i < 3; i++) generator.handle.resume();
  assert(generator.handle.promise().value != 369);  // BUG
  generator.handle.destroy();
}
