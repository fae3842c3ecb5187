// A local ends with its block, even if a loop enters the block again or a coroutine's frame outlasts it.
// CASE: -std=c++20 -DRUN=reads_earlier_round => bug:use-after-free
// CASE: -std=c++20 -DRUN=keeps_what_was_yielded => bug:use-after-free
// CASE: -std=c++20 -DRUN=passes_temporary_to_coroutine => bug:use-after-free
// CASE: -std=c++20 -DRUN=stays_in_scope => verified
#include <pthread.h>

#include <cassert>
#include <coroutine>

struct Generator {
  struct promise_type {
    const int* current = nullptr;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const int& value) {
      current = &value;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };

  ~Generator() { handle.destroy(); }
  const int* next() const {
    handle.resume();
    return handle.promise().current;
  }

  std::coroutine_handle<promise_type> handle;
};

static int value_at(const int* pointer) { return *pointer; }  // BUG

void reads_earlier_round() {
  const int* previous = nullptr;
  for (int i = 0; i < 3; i++) {
    const int current = i * i;
    if (previous != nullptr) assert(value_at(previous) <= current);
    previous = &current;
  }
}

static Generator squares() {
  for (int i = 0;; i++) {
    const int square = i * i;
    co_yield square;
  }
}

void keeps_what_was_yielded() {
  const Generator numbers = squares();
  const int* first = numbers.next();
  numbers.next();
  value_at(first);
}

static Generator repeat(const int& value) {
  for (;;) co_yield value;
}

static Generator relay() {
  co_yield 1;
  const Generator inner = repeat(2);
  co_yield value_at(inner.next());
}

void passes_temporary_to_coroutine() {
  const Generator numbers = relay();
  numbers.next();
  numbers.next();
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int is_ready;

static void copy_flag(int* result) {
  pthread_mutex_lock(&mutex);
  *result = is_ready;
  pthread_mutex_unlock(&mutex);
}

static void* set_flag(void*) {
  pthread_mutex_lock(&mutex);
  is_ready = 1;
  pthread_mutex_unlock(&mutex);
  return nullptr;
}

void stays_in_scope() {
  const Generator numbers = squares();
  for (int i = 0; i < 300; i++) {
    alignas(64) const int expected = i * i;
    assert(value_at(numbers.next()) == value_at(&expected));
  }
  // This is still a spin loop, though its local moves.
  pthread_t setter;
  pthread_create(&setter, nullptr, set_flag, nullptr);
  for (;;) {
    int flag;
    copy_flag(&flag);
    if (flag) break;
  }
  pthread_join(setter, nullptr);
}

int main() { RUN(); }
