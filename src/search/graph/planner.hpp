#pragma once

#include <span>
#include <vector>

#include "consistency/checker.hpp"
#include "search/frontier.hpp"

namespace heddle::search {

/// How a run is to realise a path.
struct Plan {
  std::vector<Move> moves;
  /// The path's last step, if that is a write whose revisited read has yet to follow it; otherwise `nowhere`.
  Position revisiting = nowhere;
  /// The read that takes a write that it has not taken before: that revisited read, or the path's last step.
  /// Its thread is `none` if there is no such read.
  Event open = {.thread = ThreadId::none};
  /// What has been planned for it.
  Outlook outlook = Outlook::unknown;
  /// The revisited read is an inconsistent update. It revisits all the same, and what the write's thread
  /// decides next is then part of its past. So the run goes that far, and no further.
  bool stops_short = false;
};

/// Finds out whether a task's path is consistent, and plans its run.
class Planner {
 public:
  /// Both must outlast this object. The planner adds the open read to the graph.
  Planner(const PathTree& path, consistency::ExecutionGraph& graph) : path_(path), graph_(graph) {}

  /// The graph must hold the path. It may lack the last step, which then goes last. False if there is no run.
  bool make_plan(const Task& task);
  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// Whether the plan was right for what the open read has done in the run.
  [[nodiscard]] bool suits(const Event& open) const;
  /// Whether the graph is consistent with that outcome of the open read, which the plan then has.
  bool fits(Outlook outlook);

 private:
  void find_open_read(const Task& task);
  bool has_schedule(const Task& task);
  bool can_be_last(std::span<const Position> reads);
  void write_moves();

  const PathTree& path_;
  consistency::ExecutionGraph& graph_;
  consistency::Checker checker_;
  Plan plan_;
};

}  // namespace heddle::search
