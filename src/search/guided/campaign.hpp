#pragma once

#include "search/guided/refinement.hpp"
#include "search/guided/steering.hpp"
#include "search/work_unit.hpp"

namespace heddle::search::guided {

/// What the campaigns of one search share.
struct Workshop {
  explicit Workshop(SearchContext& search)
      : context(search), analyses(search.program), random(search.options.seed) {}

  SearchContext& context;
  Analyses analyses;
  Routes routes{analyses};
  Refiner refiner{analyses, routes};
  std::mt19937_64 random;
  /// They share the memory.
  std::size_t campaigns = 1;
};

/// The trial that has got nearest to a goal.
struct Record {
  Trial trial;
  /// As in `TargetStatus`.
  std::uint32_t remoteness = UINT32_MAX;
  /// The fork that stood in its way, if any.
  SiteId decision = SiteId::none;
  SiteId wanted = SiteId::none;

  static constexpr std::uint32_t met = 0;
  static constexpr std::uint32_t reached = 1;

  static void transfer(auto& codec, auto& record) {
    codec(record.trial, record.remoteness, record.decision, record.wanted);
  }
};

/// The search for one goal: the paper's figure 4, best first.
///
/// Its trials start as the goal's abstract trace sets. Each run adds the trials that solve or refine what
/// stood in its way. They cost less after a run that got to a new fork, and more after one that met an old
/// fork with old values. The paper backtracks over every thread choice, depth first. Among tens of threads
/// that never gets back to the early ones, so here some runs repeat an earlier trial and turn off at random
/// choices.
class Campaign {
 public:
  Campaign(Goal goal, Workshop& workshop) : goal_(std::move(goal)), workshop_(&workshop) {}

  [[nodiscard]] const Goal& goal() const { return goal_; }
  [[nodiscard]] const Record& best() const { return best_; }
  [[nodiscard]] bool is_over() const { return is_over_; }

  /// None, and it is over, if no other run could differ.
  std::optional<Trial> next();
  void learn(Trial trial, const Itinerary& itinerary, const Trace& trace);
  /// A run, of this campaign's if `trial` is not null, has met the goal.
  void succeed(const Trial* trial);

  /// One of `shares` independent parts of what is left.
  void write(Encoder& out, std::size_t share, std::size_t shares);
  void read(Decoder& in);

 private:
  [[nodiscard]] std::size_t share_of(std::size_t limit) const;
  void start();
  void add(Trial trial);
  void remember(const Trial& trial, const Setback& setback);
  Trial backtrack();
  bool is_news(std::uint64_t feature) { return features_.insert(feature).second; }
  bool has_got_further(const Trial& trial, const Setback& setback);
  void refine(const Trial& trial, const Setback& setback, const Trace& trace);
  void refine_at_goal(const Trial& trial, const Setback& setback, const Trace& trace);

  Goal goal_;
  Workshop* workshop_;
  Steering steering_;
  std::multimap<std::uint32_t, Trial> waiting_;
  std::unordered_set<std::uint64_t> tried_;
  /// The forks, and the values at them, that have stood in the way.
  std::unordered_set<std::uint64_t> features_;
  /// A sample of the trials run, to backtrack from.
  std::vector<Trial> past_;
  Record best_;
  std::uint64_t runs_ = 0;
  bool has_started_ = false;
  /// Some run had a step or an input.
  bool can_vary_ = false;
  bool is_over_ = false;
};

}  // namespace heddle::search::guided
