#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "enumerator.hpp"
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

/// What a search met.
struct Observation {
  Behaviour behaviour;
  /// With the runs' own gaps added.
  heddle::search::Summary summary;
  /// False if the search reached the limit on runs.
  bool ended = false;
  std::uint64_t runs = 0;
  heddle::WatchSet watched;
  /// Since `watched` last grew: a hash of each execution's path and Mazurkiewicz class.
  std::multiset<std::uint64_t> classes;
};

/// For the message of a failed test.
std::string describe(const heddle::Gap& gap);

/// Drives a strategy as the engine does under `--keep-going`.
Observation observe(heddle::runner::Runner& runner, heddle::solver::Solver& solver, const MakeStrategy& make,
                    heddle::search::SearchOptions options, std::uint64_t max_runs);

}  // namespace oracle
