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

  [[nodiscard]] std::unique_ptr<heddle::Runner> start(std::size_t program) const;

 private:
  std::filesystem::path folder_;
};

using MakeStrategy = std::function<std::unique_ptr<heddle::Strategy>(heddle::SearchContext&)>;

/// What a search met.
struct Observation {
  Behaviour behaviour;
  /// With the runs' own reasons added.
  heddle::Account account;
  /// False if it reached the limit on runs.
  bool ended = false;
  std::uint64_t runs = 0;
  std::vector<heddle::Range> watched;
  /// Since `watched` last grew: a hash of each execution's path and Mazurkiewicz class.
  std::multiset<std::uint64_t> classes;
};

/// Drives a strategy as the engine does under `--keep-going`.
Observation observe(heddle::Runner& runner, heddle::Solver& solver, const MakeStrategy& make,
                    heddle::SearchOptions options, std::uint64_t max_runs);

}  // namespace oracle
