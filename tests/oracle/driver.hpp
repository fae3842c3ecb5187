#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "behaviour.hpp"
#include "classes.hpp"
#include "program.hpp"
#include "runner/runner.hpp"
#include "search/strategy.hpp"

namespace oracle {

/// Some programs, built by heddle's compiler into one executable in a temporary folder.
class Batch {
 public:
  explicit Batch(std::span<const Program> programs);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch();

  [[nodiscard]] std::unique_ptr<heddle::runner::Runner> start(std::size_t program) const;

 private:
  std::filesystem::path folder_;
};

using MakeStrategy = std::function<std::unique_ptr<heddle::search::Strategy>(heddle::search::SearchContext&)>;

/// A strategy with its options, and what it promises.
struct Contender {
  std::string name;
  MakeStrategy make;
  heddle::search::SearchOptions options;
  /// The strategy promises one execution for each class.
  bool is_optimal = false;
  /// The contender is tried on one program in this many.
  unsigned rarity = 1;
  /// The strategy has runs in which a thread spins and goes on, so its classes are not those of the others.
  /// It may also have runs that the memory model forbids, which count for nothing, as in the engine.
  bool samples = false;
  /// Otherwise the strategy never ends, and promises only to make nothing up.
  bool is_complete = true;
  Equivalence equivalence = Equivalence::conflict_order;
};

/// What a search met.
struct Observation {
  Behaviour behaviour;
  /// With the runs' own gaps added.
  heddle::search::Summary summary;
  /// False if the search reached the limit on runs.
  bool ended = false;
  std::uint64_t runs = 0;
  heddle::WatchSet watched;
  /// Since the search last started over: the `class_of` each execution.
  std::multiset<std::uint64_t> classes;
};

/// For the message of a failed test.
std::string describe(const heddle::Gap& gap);

/// Drives a strategy as the engine does under `--keep-going`.
Observation observe(heddle::runner::Runner& runner, heddle::solver::Solver& solver,
                    const Contender& contender, std::uint64_t max_runs);

}  // namespace oracle
