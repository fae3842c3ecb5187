// Containers that never use the program's heap. All of them are ready without a constructor having run,
// since libraries call `malloc` before the runtime's constructors would.
#pragma once

#include <cstring>
#include <new>
#include <span>

#include "runtime/base/system.hpp"

namespace heddle::rt::inline base {

/// A vector whose items never move.
template <class T, Word Capacity>
class Buffer {
 public:
  /// Default-initialises the new item.
  T& add() { return *new (make_room()) T; }
  T& push(const T& item) { return *new (make_room()) T(item); }
  void pop() { size_--; }
  void shrink_to(Word size) { size_ = size; }
  void clear() { size_ = 0; }

  /// Reserves the items' memory, which otherwise waits for the first of them.
  void prepare() {
    if (items_ == nullptr) items_ = static_cast<T*>(reserve_staggered(sizeof(T[Capacity])));
  }

  [[nodiscard]] Word size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool full() const { return size_ == Capacity; }
  T& operator[](Word position) const { return items_[position]; }
  [[nodiscard]] T& back() const { return items_[size_ - 1]; }
  [[nodiscard]] T* begin() const { return items_; }
  [[nodiscard]] T* end() const { return items_ + size_; }
  [[nodiscard]] std::span<T> view() const { return {items_, size_}; }

 private:
  void* make_room() {
    prepare();
    if (full()) die("a table is full");
    size_++;
    return static_cast<void*>(&back());
  }

  T* items_ = nullptr;
  Word size_ = 0;
};

/// 2^64 divided by the golden ratio.
inline constexpr Word golden_gamma = 0x9e37'79b9'7f4a'7c15;

constexpr Word mix(Word value) {
  const Word spread = (value ^ value >> 32) * golden_gamma;
  return spread ^ spread >> 29;
}

/// One key for a `WordMap`, from two numbers of 32 bits.
constexpr Word key_of(std::uint32_t high, std::uint32_t low) { return Word{high} << 32 | low; }

/// A hash map from words to small values, which is emptied in constant time.
template <class T>
class WordMap {
 public:
  [[nodiscard]] T* find(Word key) const {
    if (size_ == 0) return nullptr;
    Slot& slot = slot_for(key);
    return slot.generation == generation_ ? &slot.value : nullptr;
  }

  /// `T{}` if there is no entry.
  [[nodiscard]] T get(Word key) const {
    const T* value = find(key);
    return value != nullptr ? *value : T{};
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

  [[nodiscard]] Word size() const { return size_; }

  /// Calls `visit(key, value)` for each entry. Their order depends on earlier runs.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Slot& slot : std::span(slots_, capacity_))
      if (slot.generation == generation_) visit(slot.key, slot.value);
  }

 private:
  static constexpr Word first_capacity = 128;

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
    capacity_ = old == nullptr ? first_capacity : 2 * capacity_;
    slots_ = static_cast<Slot*>(reserve(capacity_ * sizeof(Slot)));
    for (Word i = 0; i < old_capacity; i++)
      if (old[i].generation == generation_) slot_for(old[i].key) = old[i];
    if (old != nullptr) system_call(SYS_munmap, old, old_capacity * sizeof(Slot));
  }

  Slot* slots_ = nullptr;
  Word capacity_ = 0;
  Word size_ = 0;
  Word generation_ = 1;
};

/// Hands out memory, and takes it all back at once.
class Arena {
 public:
  template <class T>
  T* make_uninitialized(Word count = 1) {
    if (start_ == 0) start_ = address_of(reserve(capacity));
    used_ = round_up(used_, alignof(T));
    const Word start = start_ + used_;
    used_ += count * sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
    if (used_ > capacity) die("a run needs too much memory for its bookkeeping");
    return pointer_to<T>(start);
  }

  template <class T>
  T* make_zeroed(Word count) {
    T* items = make_uninitialized<T>(count);
    std::memset(static_cast<void*>(items), 0, count * sizeof(T));
    return items;
  }

  template <class T>
  T& copy(const T& item) {
    return *new (make_uninitialized<T>()) T(item);
  }

  /// A number of 32 bits for an item that is aligned to a word, and the item for such a number.
  std::uint32_t number_of(const void* item) const { return (address_of(item) - start_) / sizeof(Word); }
  template <class T>
  [[nodiscard]] T& item_numbered(std::uint32_t number) const {
    return *pointer_to<T>(start_ + number * sizeof(Word));
  }

  void clear() { used_ = 0; }
  [[nodiscard]] std::span<const char> used() const { return {pointer_to<char>(start_), used_}; }

 private:
  static constexpr Word capacity = Word{8} << 30;

  Word start_ = 0;
  Word used_ = 0;
};

}  // namespace heddle::rt::inline base
