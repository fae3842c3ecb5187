#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "trace/test.hpp"

namespace heddle::search {

/// A run that did something new, kept to be varied.
struct Seed {
  std::vector<InputValue> inputs;
  std::vector<Move> schedule;
  std::uint32_t uses = 0;

  static void transfer(auto& codec, auto& seed) { codec(seed.inputs, seed.schedule, seed.uses); }
};

/// The seeds of a sampling search, in bounded memory. The seeds used least are favoured, so a new seed gets a
/// spell of attention. The seeds used most make room.
class Corpus {
 public:
  [[nodiscard]] bool empty() const { return seeds_.empty(); }

  void add(Seed seed, std::mt19937_64& random);
  /// Lasts until the next `add`.
  const Seed& pick(std::mt19937_64& random);
  /// For when schedules have gained steps, and the old ones no longer fit.
  void forget_schedules();
  /// As many of the latest seeds as are cheap to send to another worker.
  [[nodiscard]] std::span<const Seed> latest() const;

 private:
  std::vector<Seed> seeds_;
  std::size_t bytes_ = 0;
};

}  // namespace heddle::search
