#pragma once

#include <memory>
#include <random>
#include <vector>

#include "search/systematic.hpp"

namespace heddle::search {

/// How many runs a whole search takes.
struct SearchSize {
  double runs = 0;
  /// Otherwise the search is probably larger, by an unknown factor.
  bool is_settled = false;
};

/// Estimates the size of a `dpor` or `graph` search from a random part of it.
///
/// The tasks of such a search are a tree: each task's run gives its children, whatever else has run. A *pass*
/// goes down that tree one generation at a time, and keeps only some tasks of each, its *width*. A task that
/// is kept with probability p stands for 1/p tasks, so the weights of the runs add up to an unbiased
/// estimate. Each pass is twice as wide as the last.
///
/// With a width of 1 this is Knuth's estimate of a backtrack tree, which mostly misses the few tasks with
/// large subtrees. So the tasks are put in strata by their kind and position, and a small stratum gets more
/// than its share of the sample.
class TreeEstimate {
 public:
  /// Null for a strategy whose tasks depend on one another, or that has no end.
  static std::unique_ptr<TreeEstimate> of(std::string_view strategy, SearchContext& context);
  TreeEstimate(std::unique_ptr<Strategy> search, std::uint64_t seed);

  /// As for a `Strategy`. Null when more runs would tell nothing new.
  [[nodiscard]] const Test* propose();
  void learn(const Trace& trace);
  [[nodiscard]] SearchSize size() const;

 private:
  struct WeightedTask {
    Task task;
    /// How many tasks of its generation it stands for.
    double weight = 1;
  };
  struct Pass {
    std::size_t width = 0;
    double runs = 0;
    bool has_dropped_tasks = false;
  };

  void begin_pass(std::size_t width);
  /// Moves the search's open tasks to the next generation.
  void collect_children(double weight);
  /// For each of `children_`, which it sorts. The chances add up to the width.
  std::vector<double> chances_to_stay();
  void begin_generation();

  std::unique_ptr<Strategy> strategy_;
  SystematicSearch& search_;
  std::mt19937_64 random_;
  std::vector<Pass> finished_;
  Pass pass_;
  std::vector<WeightedTask> generation_;
  std::vector<WeightedTask> children_;
  /// Of the task that is being run.
  double weight_ = 1;
};

}  // namespace heddle::search
