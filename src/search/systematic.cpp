#include "search/systematic.hpp"

#include <algorithm>
#include <utility>

#include "search/figures.hpp"
#include "search/task_codec.hpp"

namespace heddle::search {
namespace {

using solver::Answer;
using solver::ExpressionPool;
using solver::ExprId;
using solver::Model;

/// How many values of one symbolic address, size or callee are tried after one prefix.
constexpr unsigned max_pinned_values = 256;
/// Past either, new tasks are taken depth first.
constexpr std::size_t max_open_tasks = 100'000;
constexpr std::size_t max_marks = 500'000;

bool ended_early(const Trace& trace) {
  if (trace.outcome == Outcome::asleep || trace.outcome == Outcome::diverged) return false;
  const auto is_enabled = [](const PendingThread& thread) {
    return thread.state == PendingThread::State::enabled;
  };
  return trace.outcome == Outcome::cut || std::ranges::any_of(trace.pending, is_enabled);
}

}  // namespace

SystematicSearch::SystematicSearch(SearchContext& context, Order order, Spinning spinning)
    : context_(context),
      frontier_(context, order),
      test_(context.blank_test()),
      inputs_(std::make_shared<Model>()) {
  test_.semantics.spinning = spinning;
  start_over();
}

void SystematicSearch::drop_tasks() {
  for (const Task* task : frontier_.list()) path_.release(task->path);
  frontier_.clear();
  path_.truncate(0);
  path_.tried_at(0).clear();
}

void SystematicSearch::start_over() {
  drop_tasks();
  is_whole_search_ = true;
  gaps_.clear();
  executions_ = 0;
  must_start_over_ = has_gaps_ = false;
  test_.watched = context_.watched;
  add({}, 0);
  queue_new_tasks();
}

void SystematicSearch::add(Task task, Position length) {
  task.path = path_.hold(length);
  task.inputs = inputs_;
  new_tasks_.push_back(std::move(task));
}

/// The deepest is next. It has the least left to search, so few tasks wait at a time.
void SystematicSearch::queue_new_tasks() {
  ranking_.clear();
  for (const Task& task : new_tasks_) ranking_.emplace_back(task.position, ranking_.size());
  std::ranges::sort(ranking_);
  const bool is_crowded = frontier_.size() > max_open_tasks || path_.marks_held() > max_marks;
  for (const auto& [position, number] : ranking_) frontier_.push(std::move(new_tasks_[number]), is_crowded);
  new_tasks_.clear();
}

Summary SystematicSearch::summary() const {
  Summary summary{.exhaustive = frontier_.empty() && !is_waiting_ && !is_stale() && !has_gaps_,
                  .gaps = {gaps_.begin(), gaps_.end()},
                  .figures = {{exhaustive_executions, executions_}}};
  if (hardenings_ > 0) summary.figures["hardenings"] = hardenings_;
  return summary;
}

/// Tasks are dealt out like cards, since the oldest tend to hold the most work. The first unit has the
/// oldest.
std::optional<Remainder> SystematicSearch::hand_over(std::size_t parts) {
  if (is_stale()) start_over();
  std::vector<std::vector<const Task*>> hands(std::min(parts, frontier_.size()));
  std::size_t dealt = 0;
  for (const Task* task : frontier_.list()) {
    const std::size_t hand = stands_alone(*task) ? dealt++ % hands.size() : hands.size() - 1;
    hands[hand].push_back(task);
  }
  Remainder remainder{.is_whole_search = is_whole_search_, .has_gaps = has_gaps_};
  for (const std::vector<const Task*>& hand : hands) {
    if (hand.empty()) continue;
    Encoder out = begin_unit();
    out(races_.order().hardened(), has_gaps_, gaps_);
    write_tasks(out, hand, path_, context_.solver.pool());
    remainder.units.push_back(out.take());
  }
  return remainder;
}

void SystematicSearch::take_over(std::string_view unit) {
  drop_tasks();
  is_whole_search_ = false;
  test_.watched = context_.watched;
  UnitDecoder in(unit);
  for (const Range footprint : in.read<std::vector<Range>>()) races_.order().harden(footprint);
  in(has_gaps_);
  gaps_ = in.read_gaps();
  for (Task& task : read_tasks(in, path_, context_.solver.pool())) frontier_.push(std::move(task), false);
}

Answer SystematicSearch::solve(std::span<const ExprId> path, ExprId goal, const Model& inputs) {
  const Answer answer = context_.solver.solve(path, goal, inputs, solution_);
  was_interrupted_ = was_interrupted_ || (answer == Answer::unknown && context_.solver.is_stopped());
  return answer;
}

const Test* SystematicSearch::propose() {
  if (is_stale()) start_over();
  while (!frontier_.empty()) {
    task_ = frontier_.pop();
    path_.go_to(task_.path);
    const bool has_run = prepare(task_);
    if (std::exchange(was_interrupted_, false)) {
      frontier_.push(std::move(task_), true);
      return nullptr;
    }
    path_.release(task_.path);
    if (!has_run) continue;

    is_waiting_ = true;
    const bool is_outcome = task_.kind == Task::Kind::decision || task_.kind == Task::Kind::choice;
    novelty_ = {.first = task_.kind == Task::Kind::start ? 0 : path_.size() - 1, .is_outcome = is_outcome};
    (task_.kind == Task::Kind::decision ? solution_ : *task_.inputs).write_inputs(test_.inputs);
    test_.prefix = path_.moves();
    finish(task_, test_);
    return &test_;
  }
  return nullptr;
}

bool SystematicSearch::prepare(const Task& task) {
  switch (task.kind) {
    case Task::Kind::decision: return solve_next_outcome(task);
    case Task::Kind::race: return reverse(task);
    case Task::Kind::choice: {
      Mark step = path_.pop();
      step.move = task.move;
      step.outcome = 1;
      path_.push(step);
      return true;
    }
    default: return true;
  }
}

bool SystematicSearch::solve_next_outcome(const Task& task) {
  ExpressionPool& pool = context_.solver.pool();
  Mark decision = path_.pop();
  const ExprId tried = decision.outcome == 0 ? decision.condition
                                             : pool.binary(Op::bit_or, decision.earlier, decision.condition);
  decision.condition = pool.negate(tried);
  const Answer answer = solve(path_.conditions(), decision.condition, *task.inputs);
  if (answer == Answer::unknown && !was_interrupted_)
    add_gap({GapKind::branch_undecided, decision.move.site});
  if (answer != Answer::sat) return false;
  if (decision.outcome + 1U >= max_pinned_values) {
    add_gap({.kind = GapKind::value_limit, .site = decision.move.site, .number = max_pinned_values});
    return false;
  }
  if (decision.kind != EventKind::concretise) decision.value = task.side ? 1 : 0;
  // Nothing lies beyond the false side of a `given`, so its true side stands as the first.
  if (decision.kind != EventKind::assume) {
    decision.earlier = tried;
    decision.outcome++;
  }
  path_.push(decision);
  return true;
}

void SystematicSearch::learn(const Trace& trace) {
  is_waiting_ = false;
  if (!trace.inputs.empty() || !inputs_->values().empty()) inputs_ = std::make_shared<Model>(trace);
  if (races_.harden_locks(trace)) start_over_hardened();
  if (trace.outgrows_watch_set()) must_start_over_ = true;
  if (must_start_over_) return;
  executions_ += trace.is_execution() ? 1 : 0;
  if (ended_early(trace)) has_gaps_ = true;

  const Position followed = followed_part(trace);
  if ((followed < path_.size() || trace.outcome == Outcome::diverged) && !recover(trace, followed)) return;
  extend_path(trace);
  novelty_.unchanged = path_.take_unchanged();
  study(trace, novelty_);
  add_outcomes(trace, novelty_.first);
  queue_new_tasks();
}

/// The prediction check.
Position SystematicSearch::followed_part(const Trace& trace) const {
  const auto limit = static_cast<Position>(std::min<std::size_t>(path_.size(), trace.events.size()));
  for (Position position = 0; position < limit; position++) {
    const Mark& mark = path_[position];
    const Event& event = trace.events[position];
    if (event.thread != mark.move.thread || event.is_step() != mark.is_step()) return position;
    if (event.site != mark.move.site) return position;
    if (mark.is_step()) continue;
    const bool wants_new_value = mark.kind == EventKind::concretise && position == novelty_.first;
    // An assumption that holds may be a `given`, where one that fails is a branch.
    if ((event.kind == EventKind::concretise) != (mark.kind == EventKind::concretise)) return position;
    if (event.before != mark.value && !wants_new_value) return position;
  }
  return limit;
}

/// Deals with a run that left its path. Returns whether to search on from there.
bool SystematicSearch::recover(const Trace& trace, Position followed) {
  const bool was_blocked = task_.doubtful && trace.outcome == Outcome::diverged && followed == novelty_.first;
  if (was_blocked || (followed == trace.events.size() && ended_early(trace))) return false;
  add_gap({GapKind::path_diverged, followed < path_.size() ? path_[followed].move.site : SiteId::none});
  // Searching on from every such run need not end, but there is only so much code to cover.
  if (trace.covered.empty() || trace.outcome == Outcome::diverged) return false;
  path_.truncate(followed);
  novelty_ = {.first = followed};
  return true;
}

void SystematicSearch::extend_path(const Trace& trace) {
  ExpressionPool& pool = context_.solver.pool();
  pool.begin_trace(trace);
  if (novelty_.is_outcome && path_[novelty_.first].kind == EventKind::concretise) {
    Mark pin = path_.pop();
    pin.condition = pool.condition_of(trace.events[novelty_.first]);
    pin.value = trace.events[novelty_.first].before;
    path_.push(pin);
  }
  for (const Event& event : trace.events.subspan(path_.size())) {
    Mark mark{.move = move_of(event), .kind = event.kind};
    if (!event.is_step()) {
      mark.condition = event.kind == EventKind::visit ? ExprId::always : pool.condition_of(event);
      mark.value = event.before;
    }
    path_.push(mark);
  }
}

void SystematicSearch::add_outcomes(const Trace& trace, Position from) {
  const std::optional<unsigned> bound = context_.options.depth;
  std::size_t depth = bound ? std::ranges::count_if(trace.events.first(from), counts_toward_depth) : 0;
  for (Position position = from; position < trace.events.size(); position++) {
    const Event& event = trace.events[position];
    if (bound && counts_toward_depth(event) && ++depth > *bound) {
      add_gap({.kind = GapKind::depth_bound, .site = event.site, .number = *bound});
      return;
    }
    if (!event.is_step()) {
      add_decision(event, position);
    } else if (event.alternatives > 1 && path_[position].outcome == 0) {
      for (std::uint16_t choice = event.alternatives; choice-- > 0;) {
        if (choice == event.choice) continue;
        Task task{
            .kind = Task::Kind::choice, .position = position, .move = {event.thread, choice, event.site}};
        annotate(task);
        add(std::move(task), position + 1);
      }
    }
  }
}

void SystematicSearch::add_decision(const Event& decision, Position position) {
  const Mark& mark = path_[position];
  if (mark.condition == ExprId::always) return;
  if (decision.kind == EventKind::branch && mark.outcome > 0) return;
  if (decision.kind == EventKind::assume && decision.before != 0) return;
  Task task{.kind = Task::Kind::decision,
            .side = decision.kind != EventKind::concretise && decision.before == 0,
            .position = position,
            .move = mark.move};
  annotate(task);
  add(std::move(task), position + 1);
}

}  // namespace heddle::search
