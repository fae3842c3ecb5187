#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace heddle::solver {

template <std::size_t words>
using Key = std::array<std::uint32_t, words>;

/// Fibonacci hashing of a sequence of integers or ids.
template <class Words>
constexpr std::uint64_t hash_of(const Words& words) {
  constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
  constexpr unsigned fold_distance = 29;
  std::uint64_t hash = 0;
  for (const auto word : words) {
    hash = (hash ^ hash >> fold_distance ^ static_cast<std::uint64_t>(word)) * golden_ratio + 1;
  }
  // A product's high half is the better mixed, and a table takes the low bits.
  return std::rotl(hash, 32);
}

/// A hash table in one array, for the look-ups that every run makes. It never erases, and `Value{}` means
/// that a key is absent.
template <class KeyType, class Value>
class FlatMap {
 public:
  [[nodiscard]] Value find(const KeyType& key) const { return slots_[place_of(key)].value; }

  void set(const KeyType& key, Value value) {
    Slot& slot = slots_[place_of(key)];
    if (slot.value == Value{}) ++size_;
    slot = {key, value};
    if (size_ * 8 > slots_.size() * max_load_in_eighths) grow();
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes_used() const { return slots_.size() * sizeof(Slot); }

 private:
  static constexpr std::size_t max_load_in_eighths = 5;
  /// A power of two.
  static constexpr std::size_t first_capacity = 64;

  struct Slot {
    KeyType key{};
    Value value{};
  };

  [[nodiscard]] std::size_t place_of(const KeyType& key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = hash_of(key) & mask;
    while (slots_[place].value != Value{} && slots_[place].key != key) place = (place + 1) & mask;
    return place;
  }

  void grow() {
    const std::vector<Slot> old_slots = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
    for (const Slot& slot : old_slots) {
      if (slot.value != Value{}) slots_[place_of(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(first_capacity);
  std::size_t size_ = 0;
};

}  // namespace heddle::solver
