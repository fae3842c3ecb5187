#pragma once

#include "search/guided/input_solver.hpp"
#include "search/guided/refinement.hpp"
#include "search/work_unit.hpp"

namespace heddle::search::guided {

/// What the target searches of one strategy share.
struct SharedState {
  explicit SharedState(SearchContext& search)
      : context(search), analyses(search.program), random(search.options.seed) {}

  SearchContext& context;
  Analyses analyses;
  TraceCache traces{analyses};
  Refiner refiner{analyses, traces};
  std::mt19937_64 random;
  /// How many target searches share the limits on memory.
  std::size_t searches = 1;
};

/// The trial that has got nearest to a goal.
struct BestTrial {
  Trial trial;
  /// As in `TargetStatus`.
  std::uint32_t remoteness = UINT32_MAX;
  /// The branch that stood in its way, if any.
  SiteId decision = SiteId::none;
  SiteId wanted = SiteId::none;

  // Values of `remoteness`.
  static constexpr std::uint32_t met = 0;
  static constexpr std::uint32_t reached = 1;

  static void transfer(auto& codec, auto& record) {
    codec(record.trial, record.remoteness, record.decision, record.wanted);
  }
};

/// The search for one goal: the paper's figure 4, best first.
///
/// The trials start as the goal's abstract trace sets. Each run adds the trials that solve or refine what
/// stood in its way. The new trials cost less after a run that got to a new branch point, and more after a
/// run that met an old one with old values. The paper backtracks over every thread choice, depth first. Among
/// tens of threads that never gets back to the early choices, so here some runs repeat an earlier trial with
/// random detours.
class TargetSearch {
 public:
  TargetSearch(Goal goal, SharedState& shared) : goal_(std::move(goal)), shared_(&shared) {}

  [[nodiscard]] const Goal& goal() const { return goal_; }
  [[nodiscard]] const BestTrial& best() const { return best_; }
  [[nodiscard]] bool is_over() const { return is_over_; }

  /// Gives none, and ends the search, if no other run could differ.
  std::optional<Trial> next();
  void learn(Trial trial, const RankedTraces& ranked_traces, const Trace& trace);
  /// A run has met the goal. `trial` is null if the run was another search's.
  void succeed(const Trial* trial);

  /// Writes one of `shares` independent parts of what is left.
  void write(Encoder& out, std::size_t share, std::size_t shares);
  void read(Decoder& in);

 private:
  [[nodiscard]] std::size_t share_of(std::size_t limit) const;
  void start();
  void add(Trial trial);
  void remember(const Trial& trial, const Divergence& divergence);
  Trial backtrack();
  /// Returns whether the feature is new.
  bool note_feature(std::uint64_t feature) { return features_.insert(feature).second; }
  bool has_got_further(const Trial& trial, const Divergence& divergence);
  void refine(const Trial& trial, const Divergence& divergence, const Trace& trace);
  void refine_at_goal(const Trial& trial, const Divergence& divergence, const Trace& trace);

  Goal goal_;
  SharedState* shared_;
  InputSolver input_solver_;
  /// By cost.
  std::multimap<std::uint32_t, Trial> waiting_;
  /// Hashes of trials.
  std::unordered_set<std::uint64_t> tried_;
  /// The branches, and the values at them, that have stood in the way.
  std::unordered_set<std::uint64_t> features_;
  /// A sample of the trials run, to backtrack from.
  std::vector<Trial> past_;
  BestTrial best_;
  std::uint64_t runs_ = 0;
  bool has_started_ = false;
  /// Some run had a step or an input.
  bool can_vary_ = false;
  bool is_over_ = false;
};

}  // namespace heddle::search::guided
