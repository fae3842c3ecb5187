#pragma once

#include <cstdint>

#include "dice.hpp"
#include "program.hpp"

namespace oracle {

/// Gives a program weaker memory orders and fences, a late `pthread_mutex_init`, or calls into a binary
/// library. It draws its own numbers, so a seed that draws no variation has the same program as if none were
/// allowed.
class Variations : Dice {
 public:
  /// The masks are of `Feature`s.
  Variations(std::uint64_t seed, std::uint32_t allowed, std::uint32_t required);

  /// The other features that go with the variations drawn.
  [[nodiscard]] std::uint32_t basic_allowed() const;
  [[nodiscard]] std::uint32_t basic_required() const;

  /// Most random programs race whatever their orders are. So half of those that vary are a `hand_over`
  /// instead.
  bool wants_hand_over();
  /// One thread prepares some data and raises a flag. The others use the data only if they see the flag.
  Program hand_over();

  Program vary(Program program);

 private:
  [[nodiscard]] bool has(std::uint32_t features) const { return (features_ & features) != 0; }

  Statement use_data(bool prepares);
  Statement raise_flag(std::uint8_t flag);
  Block receive(std::uint8_t flag, Block then);

  void weaken(Block& block);
  void initialise_late(Program& program);
  void move_into_library(Program& program);

  std::uint32_t allowed_;
  std::uint32_t required_;
  std::uint32_t features_ = 0;
};

}  // namespace oracle
