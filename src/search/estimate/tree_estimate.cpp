#include "search/estimate/tree_estimate.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "search/dpor/dpor.hpp"
#include "search/graph/graph.hpp"

namespace heddle::search {
namespace {

constexpr std::size_t first_width = 4;
constexpr std::size_t max_width = 4096;
/// No search of this many runs ends.
constexpr double endless = 1e15;
/// The estimate is settled if the last pass is so wide, and is within this factor of the one before.
constexpr std::size_t least_settled_width = 64;
constexpr double max_disagreement = 3;
/// This part of a sample is spread evenly over the strata, and the rest by weight.
constexpr double even_share = 0.5;

std::pair<Task::Kind, Position> stratum_of(const Task& task) { return {task.kind, task.position}; }

/// Scales the chances so that they add up to `total`, with none above 1.
void scale_to(std::vector<double>& chances, double total) {
  std::vector<double> ascending = chances;
  std::ranges::sort(ascending);
  std::vector<double> sums(ascending.size());
  std::partial_sum(ascending.begin(), ascending.end(), sums.begin());
  std::size_t last = ascending.size() - 1;
  while (last > 0 && ascending[last] * total > sums[last]) {
    total--;
    last--;
  }
  for (double& chance : chances) chance = std::min(chance * total / sums[last], 1.0);
}

}  // namespace

std::unique_ptr<TreeEstimate> TreeEstimate::of(std::string_view strategy, SearchContext& context) {
  if (context.options.preemptions) return nullptr;
  if (strategy == "auto" || strategy == "graph")
    return std::make_unique<TreeEstimate>(make_graph(context, Order::dfs), context.options.seed);
  if (strategy == "dpor" || strategy == "egt")
    return std::make_unique<TreeEstimate>(make_dpor(context, Order::dfs), context.options.seed);
  return nullptr;
}

TreeEstimate::TreeEstimate(std::unique_ptr<Strategy> search, std::uint64_t seed)
    : strategy_(std::move(search)), search_(dynamic_cast<Dpor&>(*strategy_)), random_(seed) {
  begin_pass(first_width);
}

void TreeEstimate::begin_pass(std::size_t width) {
  for (const WeightedTask& each : generation_) search_.path_.release(each.task.path);
  for (const WeightedTask& each : children_) search_.path_.release(each.task.path);
  generation_.clear();
  children_.clear();
  pass_ = {.width = width};
  search_.start_over();
  collect_children(1);
}

void TreeEstimate::collect_children(double weight) {
  while (!search_.frontier_.empty()) children_.push_back({search_.frontier_.pop(), weight});
}

std::vector<double> TreeEstimate::chances_to_stay() {
  if (children_.size() <= pass_.width) return std::vector(children_.size(), 1.0);
  std::ranges::shuffle(children_, random_);
  std::ranges::sort(children_, {}, [](const WeightedTask& each) { return stratum_of(each.task); });
  std::map<std::pair<Task::Kind, Position>, double> strata;
  double total = 0;
  for (const auto& [task, weight] : children_) {
    strata[stratum_of(task)] += weight;
    total += weight;
  }
  std::vector<double> chances;
  for (const auto& [task, weight] : children_) {
    const double even = weight / strata[stratum_of(task)] / static_cast<double>(strata.size());
    chances.push_back(even_share * even + (1 - even_share) * weight / total);
  }
  scale_to(chances, static_cast<double>(pass_.width));
  return chances;
}

/// Systematic sampling: the chances are laid end to end, and a task stays if a whole number falls on it.
void TreeEstimate::begin_generation() {
  const std::vector<double> chances = chances_to_stay();
  double offset = std::uniform_real_distribution()(random_);
  for (std::size_t i = 0; i < children_.size(); i++) {
    offset += chances[i];
    if (offset >= 1) {
      offset--;
      generation_.push_back({std::move(children_[i].task), children_[i].weight / chances[i]});
    } else {
      search_.path_.release(children_[i].task.path);
      pass_.has_dropped_tasks = true;
    }
  }
  children_.clear();
}

const Test* TreeEstimate::propose() {
  while (pass_.runs < endless && !search_.context_.solver.is_stopped()) {
    if (generation_.empty()) begin_generation();
    if (generation_.empty()) {
      finished_.push_back(pass_);
      if (!pass_.has_dropped_tasks || pass_.width == max_width) break;
      begin_pass(2 * pass_.width);
      continue;
    }
    weight_ = generation_.back().weight;
    search_.frontier_.push(std::move(generation_.back().task), true);
    generation_.pop_back();
    if (const Test* test = search_.propose()) return test;
  }
  return nullptr;
}

void TreeEstimate::learn(const Trace& trace) {
  search_.learn(trace);
  pass_.runs = std::min(pass_.runs + weight_, endless);
  collect_children(weight_);
  if (!search_.is_stale()) return;
  // The search has learnt something that makes its tree another.
  finished_.clear();
  begin_pass(first_width);
}

SearchSize TreeEstimate::size() const {
  if (finished_.empty()) return {.runs = pass_.runs};
  const Pass& last = finished_.back();
  if (!last.has_dropped_tasks) return {.runs = last.runs, .is_settled = true};
  double sum = 0;
  double widths = 0;
  for (const Pass& pass : finished_) {
    sum += pass.runs * static_cast<double>(pass.width);
    widths += static_cast<double>(pass.width);
  }
  const double mean = sum / widths;
  if (last.width < least_settled_width) return {.runs = std::max(mean, pass_.runs)};
  const auto [low, high] = std::minmax(last.runs, finished_[finished_.size() - 2].runs);
  return {.runs = std::max(mean, pass_.runs), .is_settled = high <= low * max_disagreement};
}

}  // namespace heddle::search
