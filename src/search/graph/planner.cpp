#include "search/graph/planner.hpp"

#include <algorithm>

#include "search/graph/exchanges.hpp"
#include "search/graph/sources.hpp"

namespace heddle::search {

bool Planner::make_plan(const Task& task) {
  const bool lacks_last_step = graph_.size() < path_.size();
  find_open_read(task);
  if (!has_schedule(task)) return false;
  write_moves();
  if (lacks_last_step) plan_.moves.push_back(path_.moves().back());
  return true;
}

void Planner::find_open_read(const Task& task) {
  plan_.revisiting = nowhere;
  plan_.open.thread = ThreadId::none;
  plan_.outlook = task.outlook;
  plan_.stops_short = false;
  const Position last = path_.step_before(path_.size());
  if (last == nowhere || task.kind == Task::Kind::settle) return;
  const Reader& reader = path_[last].reader;
  if (reader.thread == ThreadId::none) {
    if (task.kind == Task::Kind::read || task.kind == Task::Kind::again) plan_.open = path_.records()[last];
    return;
  }

  plan_.revisiting = last;
  plan_.open = step_of(reader, path_.records()[last].footprint, last);
  plan_.open.ordinal =
      static_cast<std::uint32_t>(std::ranges::count(path_.records(), reader.thread, &Event::thread));
  if (task.kind != Task::Kind::again) plan_.outlook = reader.outlook;
}

/// If so, `checker_` has it.
bool Planner::has_schedule(const Task& task) {
  if (task.kind == Task::Kind::settle) return can_be_last(*task.detail);
  if (plan_.open.thread == ThreadId::none) return checker_.is_consistent(graph_);

  const Outlook outlook = plan_.outlook;
  if (fits(outlook)) return true;
  if (outlook == Outlook::unknown && (fits(Outlook::succeeds) || fits(Outlook::fails))) return true;
  if (plan_.revisiting == nowhere || outlook == Outlook::fails) return false;
  plan_.stops_short = true;
  graph_.truncate(path_.size());
  return checker_.is_consistent(graph_);
}

bool Planner::fits(Outlook outlook) {
  plan_.outlook = outlook;
  plan_.open = with_outcome(plan_.open, outlook);
  graph_.truncate(plan_.revisiting != nowhere ? path_.size() : path_.size() - 1);
  graph_.add(plan_.open, {});
  return checker_.is_consistent(graph_);
}

/// Whether the chain that each of these reads from can be its cell's last.
bool Planner::can_be_last(std::span<const Position> reads) {
  std::vector<consistency::Precedence> required;
  std::vector<consistency::WriteId> rivals;
  for (const Position read : reads) {
    list_maximal_writes(graph_, graph_[read].cell, {.prefix = graph_.size()}, rivals);
    for (const consistency::WriteId rival : rivals) required.push_back({rival, graph_[read].read});
  }
  return checker_.is_consistent(graph_, required);
}

void Planner::write_moves() {
  plan_.moves.clear();
  for (const consistency::Turn turn : checker_.schedule()) {
    plan_.moves.push_back(turn.step < path_.size() ? path_[turn.step].move : Move{plan_.open.thread});
    plan_.moves.back().missed = turn.missed;
  }
}

bool Planner::suits(const Event& open) const {
  if (outcome_of(open) == outcome_of(plan_.open)) return true;
  // Later moves have counted the write that did not come among those that they pass over.
  const bool is_last_move = plan_.moves.back().thread == open.thread;
  return plan_.outlook == Outlook::unknown && (is_last_move || graph_.model() == MemoryModel::sc);
}

}  // namespace heddle::search
