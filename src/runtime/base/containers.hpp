// Containers that never use the program's heap. All of them are ready without a constructor having run,
// since libraries call `malloc` before the runtime's constructors would.
#pragma once

#include <cstring>
#include <new>

#include "runtime/base/kernel.hpp"

namespace heddle::rt {

/// A vector whose items never move.
template <class T, Word Capacity>
class Buffer {
 public:
  T& push(const T& item) {
    if (items_ == nullptr) items_ = static_cast<T*>(reserve(sizeof(T[Capacity])));
    if (full()) die("a table is full");
    return items_[size_++] = item;
  }
  void pop() { size_--; }
  void shrink_to(Word size) { size_ = size; }
  void clear() { size_ = 0; }

  [[nodiscard]] Word size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool full() const { return size_ == Capacity; }
  T& operator[](Word position) const { return items_[position]; }
  [[nodiscard]] T& back() const { return items_[size_ - 1]; }
  [[nodiscard]] T* begin() const { return items_; }
  [[nodiscard]] T* end() const { return items_ + size_; }

 private:
  T* items_ = nullptr;
  Word size_ = 0;
};

constexpr Word mix(Word value) {
  value = (value ^ value >> 32) * 0x9e37'79b9'7f4a'7c15;
  return value ^ value >> 29;
}

/// A hash map from words to small values, which is emptied in constant time.
template <class T>
class WordMap {
 public:
  [[nodiscard]] T* find(Word key) const {
    if (size_ == 0) return nullptr;
    Slot& slot = slot_for(key);
    return slot.generation == generation_ ? &slot.value : nullptr;
  }

  /// A new entry is `T{}`. The reference lasts until the next insertion.
  T& operator[](Word key) {
    if (2 * size_ >= capacity_) grow();
    Slot& slot = slot_for(key);
    if (slot.generation != generation_) {
      slot = {key, generation_, T{}};
      size_++;
    }
    return slot.value;
  }

  void clear() {
    generation_++;
    size_ = 0;
  }

 private:
  struct Slot {
    Word key;
    Word generation;
    T value;
  };

  [[nodiscard]] Slot& slot_for(Word key) const {
    for (Word probe = mix(key);; probe++) {
      Slot& slot = slots_[probe & (capacity_ - 1)];
      if (slot.generation != generation_ || slot.key == key) return slot;
    }
  }

  void grow() {
    Slot* old = slots_;
    const Word old_capacity = capacity_;
    capacity_ = old == nullptr ? 128 : 2 * capacity_;
    slots_ = static_cast<Slot*>(reserve(capacity_ * sizeof(Slot)));
    for (Word i = 0; i < old_capacity; i++)
      if (old[i].generation == generation_) slot_for(old[i].key) = old[i];
    if (old != nullptr) kernel(SYS_munmap, old, old_capacity * sizeof(Slot));
  }

  Slot* slots_ = nullptr;
  Word capacity_ = 0;
  Word size_ = 0;
  Word generation_ = 1;
};

/// Memory that lasts for one run.
class RunArena {
 public:
  static constexpr Word capacity = Word{8} << 30;

  template <class T>
  T* make_uninitialized(Word count = 1) {
    if (start_ == 0) start_ = address_of(reserve(capacity));
    const Word start = start_ + used_;
    used_ += round_up(count * sizeof(T), 8);
    if (used_ > capacity) die("a run needs too much memory for its bookkeeping");
    return pointer_to<T>(start);
  }

  /// Zeroed.
  template <class T>
  T* make(Word count = 1) {
    return static_cast<T*>(
        std::memset(static_cast<void*>(make_uninitialized<T>(count)), 0, count * sizeof(T)));
  }

  void clear() { used_ = 0; }

 private:
  Word start_ = 0;
  Word used_ = 0;
};

inline constinit RunArena run_arena;

}  // namespace heddle::rt
