#pragma once

#include <span>
#include <unordered_set>
#include <vector>

#include "behaviour.hpp"
#include "execution.hpp"
#include "machine.hpp"

namespace oracle {

/// Counts the `Classes` among some executions.
class ClassCounter {
 public:
  /// What each thread is to be called.
  using Renaming = std::array<Byte, max_threads>;

  explicit ClassCounter(std::span<const Routine> routines);

  /// `state` is the one in which the execution ends.
  void add(const Execution& execution, const State& state);
  [[nodiscard]] Classes classes() const { return {.all = all_.size(), .fewest = fewest_.size()}; }

 private:
  std::span<const Routine> routines_;
  /// Each way to exchange twins. The first exchanges none.
  std::vector<Renaming> renamings_;
  /// Hashes.
  std::unordered_set<std::size_t> all_;
  std::unordered_set<std::size_t> fewest_;
};

}  // namespace oracle
