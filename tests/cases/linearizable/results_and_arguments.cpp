// What counts as an argument and as a result, and in which thread an order is tried.
// CASE: -std=c++17 -DTEST=nested_owners => verified assuming:which
// CASE: -std=c++17 -DTEST=reentrant_lock => verified
// CASE: -std=c++17 -DTEST=lock_that_two_get => bug:not-linearizable
// CASE: -std=c++17 -DTEST=failed_exchange_reloads => bug:not-linearizable
// CASE: -std=c++17 -DTEST=record_by_reference => bug:not-linearizable
// CASE: -std=c++17 -DTEST=object_by_reference => verified assuming:default-constructed
// CASE: -std=c++17 -DTEST=assumption_on_state => inconclusive reason:heddle_assume
#include <atomic>
#include <heddle/linearizable.hpp>
#include <mutex>
#include <utility>

// These are templates, so that a case compiles only its own test.

template <class Item = std::optional<std::unique_ptr<int>>>
void nested_owners() {
  struct Slot {
    std::mutex mutex;
    Item item;
  };
  const auto put = [](Item& item, int value) { item = std::make_unique<int>(value); };
  const auto take = [](Item& item) { return std::pair(true, std::exchange(item, std::nullopt)); };
  heddle::Linearizable<Slot, Item> test;
  test.operation(
      "put",
      [=](Slot& slot, int value) {
        heddle_assume(value > 0);
        std::lock_guard guard(slot.mutex);
        put(slot.item, value);
      },
      put);
  test.operation(
      "take",
      [=](Slot& slot) {
        std::lock_guard guard(slot.mutex);
        return take(slot.item);
      },
      take);
  test.check({2, 1});
}

template <class Lock = std::recursive_mutex>
void reentrant_lock() {
  heddle::Linearizable<Lock> test;
  test.operation("try_lock", [](Lock& lock) { return lock.try_lock(); });
  test.depends_on_thread();
  test.check({2, 1, 0, 1});
}

// One thread alone could get it twice.
template <class Owner = std::atomic<pthread_t>>
void lock_that_two_get() {
  heddle::Linearizable<Owner> test;
  test.operation("try_lock", [](Owner& owner) {
    if (owner == 0) owner = pthread_self();
    return owner == pthread_self();
  });
  test.depends_on_thread();
  test.check({2, 1});
}

// It can fail, and then report the very value that was expected.
template <class Cell = std::atomic<int>>
void failed_exchange_reloads() {
  const auto exchange = [](Cell& cell, int& expected, int wanted) {
    int seen = expected;
    if (cell.compare_exchange_strong(seen, wanted)) return true;
    expected = cell.load();
    return false;
  };
  heddle::Linearizable<Cell> test;
  test.operation("exchange", exchange).only_in_thread(0);
  test.operation("set", [](Cell& cell, int value) { cell = value; }).only_in_thread(1);
  test.check({2, 1});
}

struct Order {
  unsigned amount;
  bool operator==(const Order& other) const { return amount == other.amount; }
};

template <class Balance = std::atomic<unsigned>>
void record_by_reference() {
  heddle::Linearizable<Balance> test;
  test.operation("deposit", [](Balance& balance, Order& order) { return balance = balance + order.amount; });
  test.check({2, 1});
}

template <class Text = std::string>
void object_by_reference() {
  heddle::Linearizable<const Text> test;
  test.operation("copy", [](const Text& text, Text& out) { out = text; });
  test.check({2, 1});
}

// The order that has `get` first breaks its assumption, which must not hide that no order explains the run.
template <class Flag = std::atomic<bool>>
void assumption_on_state() {
  struct Box {
    Flag is_full{false};
    std::atomic<int> value{0};
  };
  heddle::Linearizable<Box> test;
  test.operation("get",
                 [](Box& box) {
                   heddle_assume(box.is_full);
                   return box.value.load();
                 })
      .only_in_thread(0);
  test.operation("put",
                 [](Box& box) {
                   box.is_full = true;
                   box.value = 7;
                 })
      .only_in_thread(1);
  test.check({2, 1});
}

int main() { TEST(); }
