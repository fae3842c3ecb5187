#include "search/systematic.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "search/figures.hpp"
#include "search/task_codec.hpp"
#include "support/check.hpp"

namespace heddle::search {
namespace {

using solver::Answer;
using solver::ExpressionPool;
using solver::ExprId;
using solver::Model;

/// How many values of one symbolic address, size or callee are tried after one prefix.
constexpr unsigned max_concretised_values = 256;
/// Past either limit, new tasks are taken depth first.
constexpr std::size_t max_open_tasks = 100'000;
constexpr std::size_t max_path_events = 500'000;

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
      test_(context.blank_test()),
      frontier_(context, order),
      inputs_(std::make_shared<Model>()) {
  test_.semantics.spinning = spinning;
  start_over();
}

void SystematicSearch::drop_tasks() {
  for (const Task* task : frontier_.list()) path_.release(task->path);
  frontier_.clear();
  path_.truncate(0);
  path_.tried_at(0).clear();
  // Only tasks and the current path hold paths.
  HEDDLE_CHECK(new_tasks_.empty() && path_.events_held() == 1);
}

void SystematicSearch::start_over() {
  drop_tasks();
  is_whole_search_ = true;
  gaps_.clear();
  executions_ = 0;
  must_start_over_ = false;
  has_short_run_ = false;
  test_.watched = context_.watched;
  add({}, 0);
  queue_new_tasks();
}

void SystematicSearch::add(Task task, Position length) {
  task.path = path_.hold(length);
  task.inputs = inputs_;
  new_tasks_.push_back(std::move(task));
}

/// The deepest task is next. It has the least left to search, so few tasks wait at a time.
void SystematicSearch::queue_new_tasks() {
  ranking_.clear();
  for (const Task& task : new_tasks_) ranking_.emplace_back(task.position, ranking_.size());
  std::ranges::sort(ranking_);
  const bool is_crowded = frontier_.size() > max_open_tasks || path_.events_held() > max_path_events;
  for (const auto& [position, number] : ranking_) frontier_.push(std::move(new_tasks_[number]), is_crowded);
  new_tasks_.clear();
}

Summary SystematicSearch::summary() const {
  Summary summary{.exhaustive = frontier_.empty() && !awaits_trace_ && !is_stale() && !has_short_run_,
                  .gaps = {gaps_.begin(), gaps_.end()},
                  .figures = {{exhaustive_executions, executions_}}};
  if (conflict_restarts_ > 0) summary.figures["hardenings"] = conflict_restarts_;
  return summary;
}

/// Tasks are dealt out like cards, since the oldest tend to hold the most work. The first unit has the
/// oldest.
std::optional<Remainder> SystematicSearch::hand_over(std::size_t parts) {
  if (is_stale()) start_over();
  std::vector<std::vector<const Task*>> hands(std::min(parts, frontier_.size()));
  std::size_t dealt = 0;
  for (const Task* task : frontier_.list()) {
    if (is_independent(*task)) {
      hands[dealt % hands.size()].push_back(task);
      dealt++;
    } else {
      hands.back().push_back(task);
    }
  }
  Remainder remainder{.is_whole_search = is_whole_search_, .has_gaps = has_short_run_};
  for (const std::vector<const Task*>& hand : hands) {
    if (hand.empty()) continue;
    Encoder out = begin_unit();
    out(races_.order().treated_as_writes(), has_short_run_, gaps_);
    write_knowledge(out);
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
  for (const Range footprint : in.read<std::vector<Range>>()) races_.order().treat_as_write(footprint);
  in(has_short_run_);
  gaps_ = in.read<std::set<Gap>>();
  read_knowledge(in);
  for (Task& task : read_tasks(in, path_, context_.solver.pool())) frontier_.push(std::move(task), false);
}

Answer SystematicSearch::solve(std::span<const ExprId> path, ExprId goal, const Model& inputs) {
  const Answer answer = context_.solver.solve(path, goal, inputs, solution_);
  was_interrupted_ = was_interrupted_ || (answer == Answer::unknown && context_.solver.is_stopped());
  return answer;
}

const Test* SystematicSearch::propose() {
  HEDDLE_CHECK(!awaits_trace_);
  if (is_stale()) start_over();
  while (!frontier_.empty()) {
    task_ = frontier_.pop();
    path_.go_to(task_.path);
    inputs_ = task_.inputs;
    const bool has_run = prepare(task_);
    if (!new_tasks_.empty()) queue_new_tasks();
    if (was_interrupted_) {
      was_interrupted_ = false;
      frontier_.push(std::move(task_), true);
      return nullptr;
    }
    path_.release(task_.path);
    if (!has_run && context_.solver.is_stopped()) return nullptr;
    if (!has_run) continue;

    awaits_trace_ = true;
    const bool is_outcome = task_.kind != Task::Kind::start && task_.kind != Task::Kind::race;
    new_part_ = {.first = task_.kind == Task::Kind::start ? 0 : path_.size() - 1, .is_outcome = is_outcome};
    const Model& inputs = task_.kind == Task::Kind::decision ? solution_ : *task_.inputs;
    inputs.write_inputs(test_.inputs);
    test_.prefix = path_.moves();
    complete_test(task_, test_);
    return &test_;
  }
  return nullptr;
}

bool SystematicSearch::prepare(const Task& task) {
  switch (task.kind) {
    case Task::Kind::decision: return solve_next_outcome(task);
    case Task::Kind::race: return reverse(task);
    case Task::Kind::choice: {
      PathEvent step = path_.pop();
      HEDDLE_CHECK(step.is_step());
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
  PathEvent decision = path_.pop();
  HEDDLE_CHECK(!decision.is_step());
  const ExprId tried = decision.outcome == 0
                           ? decision.condition
                           : pool.binary(Op::bit_or, decision.earlier_outcomes, decision.condition);
  decision.condition = pool.negate(tried);
  const Answer answer = solve(path_.conditions(), decision.condition, *task.inputs);
  if (answer == Answer::unknown && !was_interrupted_)
    add_gap({GapKind::branch_undecided, decision.move.site});
  if (answer != Answer::sat) return false;
  if (decision.outcome + 1U >= max_concretised_values) {
    add_gap({.kind = GapKind::value_limit, .site = decision.move.site, .number = max_concretised_values});
    return false;
  }
  if (decision.kind != EventKind::concretise) decision.value = task.side ? 1 : 0;
  // Nothing lies beyond the false side of an `assume`, so its true side stands as the first.
  if (decision.kind != EventKind::assume) {
    decision.earlier_outcomes = tried;
    decision.outcome++;
  }
  path_.push(decision);
  return true;
}

void SystematicSearch::learn(const Trace& trace) {
  HEDDLE_CHECK(awaits_trace_);
  awaits_trace_ = false;
  if (!trace.inputs.empty() || !inputs_->values().empty()) inputs_ = std::make_shared<Model>(trace);
  if (races_.treat_read_locks_as_writes(trace)) start_over_with_more_conflicts();
  if (trace.outgrows_watch_set()) must_start_over_ = true;
  if (must_start_over_) return;
  const Trace* arranged = arrange(task_, trace, new_part_);
  if (arranged != nullptr) study(*arranged);
  queue_new_tasks();
}

void SystematicSearch::study(const Trace& trace) {
  executions_ += trace.is_execution() ? 1 : 0;
  if (ended_early(trace)) has_short_run_ = true;

  const Position followed = followed_part(trace);
  const bool has_diverged = followed < path_.size() || trace.outcome == Outcome::diverged;
  if (has_diverged && !recover(trace, followed)) return;
  context_.solver.pool().begin_trace(trace);
  note_concretised_value(trace);
  extend_path(trace);
  HEDDLE_CHECK(path_.size() == trace.events.size());
  new_part_.unchanged = path_.take_unchanged();
  analyse(trace, new_part_);
  add_outcomes(trace, new_part_.first);
}

/// The prediction check: how many events of the run are those of `path_`.
Position SystematicSearch::followed_part(const Trace& trace) const {
  const auto limit = static_cast<Position>(std::min<std::size_t>(path_.size(), trace.events.size()));
  for (Position position = 0; position < limit; position++) {
    const PathEvent& planned = path_[position];
    const Event& event = trace.events[position];
    if (event.thread != planned.move.thread || event.is_step() != planned.is_step()) return position;
    if (event.site != planned.move.site) return position;
    if (planned.is_step()) continue;
    const bool wants_new_value = planned.kind == EventKind::concretise && position == new_part_.first;
    // An assumption that holds may be an `assume`, where one that fails is a branch.
    if ((event.kind == EventKind::concretise) != (planned.kind == EventKind::concretise)) return position;
    if (event.before != planned.value && !wants_new_value) return position;
  }
  return limit;
}

/// Deals with a run that left its path. Returns whether to search on from there.
bool SystematicSearch::recover(const Trace& trace, Position followed) {
  const bool was_blocked =
      task_.may_block && trace.outcome == Outcome::diverged && followed == new_part_.first;
  if (was_blocked || (followed == trace.events.size() && ended_early(trace))) return false;
  add_gap({GapKind::path_diverged, followed < path_.size() ? path_[followed].move.site : SiteId::none});
  // Searching on from every such run need not end, but there is only so much code to cover.
  if (trace.covered.empty() || trace.outcome == Outcome::diverged) return false;
  path_.truncate(followed);
  new_part_ = {.first = followed};
  return true;
}

void SystematicSearch::note_concretised_value(const Trace& trace) {
  if (!new_part_.is_outcome || path_[new_part_.first].kind != EventKind::concretise) return;
  PathEvent decision = path_.pop();
  decision.condition = context_.solver.pool().condition_of(trace.events[new_part_.first]);
  decision.value = trace.events[new_part_.first].before;
  path_.push(decision);
}

void SystematicSearch::append(std::span<const Event> events) {
  ExpressionPool& pool = context_.solver.pool();
  for (const Event& event : events) {
    PathEvent added{.move = move_of(event), .kind = event.kind};
    if (!event.is_step()) {
      added.condition = is_decision(event) ? pool.condition_of(event) : ExprId::always;
      added.value = event.before;
    }
    path_.push(added, &event);
  }
}

void SystematicSearch::add_outcomes(const Trace& trace, Position from) {
  const std::optional<unsigned> bound = context_.options.depth;
  std::size_t depth = bound ? std::ranges::count_if(trace.events.first(from), counts_toward_depth) : 0;
  for (Position position = from; position < trace.events.size(); position++) {
    const Event& event = trace.events[position];
    if (bound && counts_toward_depth(event)) depth++;
    if (bound && depth > *bound) {
      add_gap({.kind = GapKind::depth_bound, .site = event.site, .number = *bound});
      return;
    }
    if (!event.is_step()) {
      add_decision(event, position);
    } else if (event.alternatives > 1 && path_[position].outcome == 0) {
      add_choices(event, position);
    }
  }
}

/// The lowest choice is added last, and so comes first.
void SystematicSearch::add_choices(const Event& step, Position position) {
  for (const std::uint16_t choice :
       std::views::iota(std::uint16_t{0}, step.alternatives) | std::views::reverse) {
    if (choice == step.choice) continue;
    Task task{.kind = Task::Kind::choice, .position = position, .move = {step.thread, choice, step.site}};
    complete_task(task);
    add(std::move(task), position + 1);
  }
}

void SystematicSearch::add_decision(const Event& decision, Position position) {
  const PathEvent& planned = path_[position];
  if (planned.condition == ExprId::always) return;
  if (decision.kind == EventKind::branch && planned.outcome > 0) return;
  if (decision.kind == EventKind::assume && decision.before != 0) return;
  Task task{.kind = Task::Kind::decision,
            .side = decision.kind != EventKind::concretise && decision.before == 0,
            .position = position,
            .move = planned.move};
  complete_task(task);
  add(std::move(task), position + 1);
}

}  // namespace heddle::search
