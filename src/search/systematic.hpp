#pragma once

#include <memory>
#include <set>

#include "search/frontier.hpp"
#include "search/path_tree.hpp"
#include "search/races.hpp"
#include "search/strategy.hpp"
#include "solver/solver.hpp"
#include "support/codec.hpp"

namespace heddle::search {

/// What the complete strategies have in common: the concolic search of CUTE (Sen, Marinov and Agha), with
/// every other way off a path left to the subclass.
///
/// Each run follows a known path, leaves it at one point, and then goes where the runner takes it. Only that
/// new part gives new tasks: the other outcomes of its decisions and choices, and its races. A run that does
/// not follow its path fails the prediction check; the paper starts again from random inputs, while this
/// class records a gap and keeps its other tasks.
class SystematicSearch : public Strategy {
 public:
  [[nodiscard]] const Test* propose() final;
  void learn(const Trace& trace) final;
  [[nodiscard]] Summary summary() const final;
  [[nodiscard]] std::optional<Remainder> hand_over(std::size_t parts) final;
  void take_over(std::string_view unit) final;

 protected:
  SystematicSearch(SearchContext& context, Order order, Spinning spinning);

  /// Called for each run that followed its path, once `path_` holds all of it. Adds tasks for its races.
  virtual void analyse(const Trace& trace, NewPart new_part) = 0;
  /// Changes `path_` from the task's path to the one that the task's run must follow. False if there is none.
  /// It may add tasks.
  virtual bool prepare(const Task& task);
  /// The same for a `race`.
  virtual bool reverse(const Task& race) = 0;
  /// The run's events in the order of `path_`, where the test had another. Null if the run is of no use.
  virtual const Trace* arrange(const Task& /*task*/, const Trace& trace, NewPart& /*new_part*/) {
    return &trace;
  }
  /// Adds the run's new events to `path_`.
  virtual void extend_path(const Trace& trace) { append(trace.events.subspan(path_.size())); }
  /// What the subclass has learnt of the program, for a work unit.
  virtual void write_knowledge(Encoder& /*out*/) {}
  virtual void read_knowledge(Decoder& /*in*/) {}
  /// Completes a task for another outcome of an event of the run just studied.
  virtual void complete_task(Task& /*outcome*/) {}
  /// Completes the test for a task.
  virtual void complete_test(const Task& /*task*/, Test& /*test*/) {}
  /// Whether the task and all tasks that follow from it can be a work unit. May move `path_`.
  virtual bool is_independent(const Task& /*task*/) { return true; }

  /// `task` will start from the path's first `length` events.
  void add(Task task, Position length);
  /// Events of the run that is being learnt.
  void append(std::span<const Event> events);
  /// The rest of what this run shows is dropped with all other tasks.
  void start_over_soon() { must_start_over_ = true; }
  /// The same, because more steps conflict than before.
  void start_over_with_more_conflicts() {
    must_start_over_ = true;
    conflict_restarts_++;
  }
  void add_gap(const Gap& gap) { gaps_.insert(gap); }
  [[nodiscard]] const std::set<Gap>& gaps() const { return gaps_; }
  /// `inputs` must satisfy `path`. A solution goes to `solution_`.
  solver::Answer solve(std::span<const solver::ExprId> path, solver::ExprId goal,
                       const solver::Model& inputs);

  SearchContext& context_;
  PathTree path_;
  RaceFinder races_;
  Test test_;

 private:
  /// It decides itself which tasks are run.
  friend class TreeEstimate;

  void queue_new_tasks();
  void drop_tasks();
  void start_over();
  [[nodiscard]] bool is_stale() const { return must_start_over_ || test_.watched != context_.watched; }
  bool solve_next_outcome(const Task& task);
  [[nodiscard]] Position followed_part(const Trace& trace) const;
  bool recover(const Trace& trace, Position followed);
  void study(const Trace& trace);
  void note_concretised_value(const Trace& trace);
  void add_outcomes(const Trace& trace, Position from);
  void add_decision(const Event& decision, Position position);
  void add_choices(const Event& step, Position position);

  Frontier frontier_;
  std::vector<Task> new_tasks_;
  /// The position and the index of each new task.
  std::vector<std::pair<Position, std::size_t>> ranking_;
  /// The task of the last test.
  Task task_;
  NewPart new_part_;
  solver::Model solution_;
  /// They lead along `path_`.
  std::shared_ptr<const solver::Model> inputs_;
  bool must_start_over_ = false;
  /// False for a part that was taken over.
  bool is_whole_search_ = true;
  /// A test has been proposed and its trace has not come back.
  bool awaits_trace_ = false;
  /// The search as a whole was stopped during a query.
  bool was_interrupted_ = false;
  /// A run ended while threads could have gone on.
  bool has_short_run_ = false;
  std::set<Gap> gaps_;
  /// Since the last restart or `take_over`.
  std::uint64_t executions_ = 0;
  std::uint64_t conflict_restarts_ = 0;
};

}  // namespace heddle::search
