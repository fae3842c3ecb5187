#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace oracle {

/// Random draws that are the same on every machine.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::uint8_t below(std::size_t limit) { return random_() % limit; }
  bool one_in(unsigned odds) { return below(odds) == 0; }

  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  template <class Items>
  auto& one_of(Items& items) {
    return items[below(std::size(items))];
  }

  /// Before any item, or at the end.
  template <class Items>
  auto place_in(Items& items) {
    return items.begin() + below(items.size() + 1);
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace oracle
