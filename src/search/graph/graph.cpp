#include "search/graph/graph.hpp"

#include <algorithm>

#include "search/dpor/dpor.hpp"
#include "search/flip/bounded.hpp"
#include "search/graph/arrangement.hpp"
#include "search/graph/exchanges.hpp"
#include "search/graph/maximality.hpp"
#include "search/graph/sources.hpp"
#include "support/check.hpp"
#include "trace/encoding.hpp"

namespace heddle::search {
namespace {

using consistency::WriteId;

/// A step with more tasks than this has them listed only when their turn comes. Otherwise a long
/// run could have as many as the square of its length.
constexpr std::size_t max_tasks_of_step = 16;

bool has_weak_order(const Event& step) {
  const auto is_weak = [](MemoryOrder order) {
    return order != MemoryOrder::plain && order != MemoryOrder::seq_cst;
  };
  return step.has(Event::on_cell) &&
         (is_weak(step.order) || is_weak(step.success_order) || is_weak(step.failure_order));
}

/// One execution for each class of inputs and reads-from: TruSt (Kokologiannakis et al., POPL 2022) for the
/// steps on cells, and `dpor` for all others, such as locks, whose order is all that they read.
///
/// The path is a graph, in an order in which each event follows all that it depends on. Take a prefix and the
/// read `r` that the runner chose after it. In each execution with that prefix, `r` reads either a write of
/// the prefix, or a write `w` that comes with its own past:
///
///  - Each other write of the prefix is a `read` task.
///  - Each `w` shows in some run below `r`, and is a `revisit` task: the past of `w` is carried to the place
///  of
///    `r`, and `r` follows. Rules 1 and 2 of `dpor` hold here too, so only one run revisits `r` with that
///    past: the one in which all that is dropped is the runner's first choice or `Maximality` accepts it.
///
/// Example. Thread p reads x, and threads q and r write x. A star marks a revisited read.
///
///     run  path       p reads  what follows
///     1    p q r      initial  q revisits p in run 3, and r in run 2
///     2    r p* q     r        q does not revisit p: r would be dropped, so p is not maximal
///     3    q p* r     q        likewise
///
/// The order of q and r is never a choice. Before each run, `Planner` finds a modification order and a
/// schedule that realise the path. The runner then reads the last write and appends each store, which is
/// always consistent.
///
/// An update may read a write that another has taken. That graph is inconsistent and has no run, but the
/// update still revisits: so the two change places.
///
/// A program whose atomics are all seq_cst has only sequentially consistent executions, so the search checks
/// that simpler model until it meets a weaker order.
class GraphSearch final : public Dpor {
 public:
  GraphSearch(SearchContext& context, Order order) : Dpor(context, order) {
    path_.keep_records();
    test_.semantics.memory_model = context.options.memory_model;
    test_.semantics.reads_from = true;
    test_.semantics.symmetry = context.options.symmetry;
    races_.limit_races_of_acquire(max_tasks_of_step, [this](RaceFinder::Batch batch) { put_off(batch); });
  }

 private:
  bool prepare(const Task& task) override;
  void complete_test(const Task& task, Test& test) override;
  const Trace* arrange(const Task& task, const Trace& trace, NewPart& new_part) override;
  void extend_path(const Trace& trace) override;
  void analyse(const Trace& trace, NewPart new_part) override;
  bool may_drop_for(const Race& race) override;
  void write_knowledge(Encoder& out) override { out(model_, names_); }
  void read_knowledge(Decoder& in) override { in(model_, names_); }

  // Before a run.
  bool change_path(const Task& task);
  bool revisit(const Task& task);
  bool follow_flipped_exchange();
  void replace_record(Position position, const Event& record);
  [[nodiscard]] Trace path_as_trace(Position length) const;
  void load_path(Position length);
  void list_races(const Task& task);
  void catch_up();

  // After a run.
  const Trace* arrange_by_outcomes(const Task& task);
  void refresh_last_step(const Trace& trace);
  void add_other_sources(const Trace& trace, Position read);
  void add_reads(Position read, const WrittenValues* values);
  void add_revisits(Position write, Position end, std::optional<std::uint64_t> value);
  void put_off(RaceFinder::Batch batch);
  void consider_last_writes(const Trace& trace);

  MemoryModel model_ = MemoryModel::sc;
  std::vector<ThreadName> names_{1};
  consistency::ExecutionGraph graph_;
  Maximality maximality_{path_, races_.order(), graph_, names_};
  Planner planner_{path_, graph_};
  Arrangement arrangement_{path_, planner_.plan()};
  /// Of the run in hand, if `has_values_`.
  WrittenValues values_;
  bool has_values_ = false;

  // Scratch space, kept to save allocations.
  std::vector<WriteId> writes_;
};

// Before a run.

bool GraphSearch::prepare(const Task& task) {
  if (task.kind == Task::Kind::races) {
    list_races(task);
    return false;
  }
  if (!change_path(task)) return false;
  // What such a step does is known only after its run. Nothing in the path depends on it, so it can go last.
  const bool is_last_unknown = task.kind == Task::Kind::race || task.kind == Task::Kind::choice;
  load_path(path_.size() - (is_last_unknown ? 1 : 0));
  const Position last = path_.size() - 1;
  if (task.kind == Task::Kind::reads) {
    list_sources(graph_, path_.records(), last, SIZE_MAX, writes_);
    add_reads(last, nullptr);
    return false;
  }
  if (task.kind == Task::Kind::revisits) {
    add_revisits(last, task.position + 1, std::nullopt);
    return false;
  }
  if (task.kind == Task::Kind::read && task.outlook != Outlook::fails) add_revisits(last, last, std::nullopt);
  return planner_.make_plan(task);
}

bool GraphSearch::change_path(const Task& task) {
  switch (task.kind) {
    case Task::Kind::read: {
      Event step = with_outcome(path_.records().back(), task.outlook);
      step.source = static_cast<EventId>(task.source);
      replace_record(task.position, step);
      return true;
    }
    case Task::Kind::revisit: return revisit(task);
    case Task::Kind::decision: return Dpor::prepare(task) && follow_flipped_exchange();
    default: return Dpor::prepare(task);
  }
}

bool GraphSearch::revisit(const Task& task) {
  const PathEvent& read = path_[task.position];
  const Position from = read.role == PathEvent::Role::revisited ? read.revisited_from : task.position;
  const Reader reader = reader_of(path_.records()[task.position], task.outlook);
  if (!carry(task)) return false;
  const Event record = with_outcome(path_.records().back(), Outlook::succeeds);
  PathEvent write = path_.pop();
  write.reader = reader;
  write.revisited_from = from;
  path_.push(write, &record);
  return true;
}

/// If the decision that has just been flipped is a compare-exchange's, that has the other outcome now.
bool GraphSearch::follow_flipped_exchange() {
  if (path_.size() < 2) return true;
  const Position step = path_.size() - 2;
  if (!path_.records()[step].has(Event::decides)) return true;
  const bool succeeds = path_[step + 1].value != 0;
  if (!succeeds && path_[step].reader.thread != ThreadId::none) return false;
  replace_record(step, with_outcome(path_.records()[step], succeeds ? Outlook::succeeds : Outlook::fails));
  return true;
}

/// For the last event, or a step with one decision after it.
void GraphSearch::replace_record(Position position, const Event& record) {
  HEDDLE_CHECK(position + 2 >= path_.size());
  std::optional<PathEvent> decision;
  if (position + 1 < path_.size()) decision = path_.pop();
  path_.push(path_.pop(), &record);
  if (decision) path_.push(*decision);
}

Trace GraphSearch::path_as_trace(Position length) const {
  Trace trace;
  trace.outcome = Outcome::exited;
  trace.events = path_.records().first(length);
  trace.threads = names_;
  return trace;
}

/// Brings the order and the graph to the path's first `length` events.
void GraphSearch::load_path(Position length) {
  const Position unchanged = std::min(path_.take_unchanged(), length);
  note_departures(unchanged, path_.size());
  HappensBefore& order = races_.order();
  order.begin(path_as_trace(length), unchanged);
  while (order.has_next()) order.add_next();
  graph_.truncate(unchanged);
  catch_up();
  maximality_.forget();
}

void GraphSearch::list_races(const Task& task) {
  const RaceFinder::Batch batch = {
      .acquire = path_.size() - 1, .earliest = task.source, .latest = task.position};
  load_path(batch.acquire);
  const Trace trace = path_as_trace(path_.size());
  races_.find_in_batch(trace, batch, [&](const Race& race) { consider(trace, race); });
}

/// Brings the graph as far as the order.
void GraphSearch::catch_up() {
  const HappensBefore& order = races_.order();
  graph_.configure(model_, order.threads());
  while (graph_.size() < order.size())
    graph_.add(path_.records()[graph_.size()], order.past_of(graph_.size()));
}

void GraphSearch::complete_test(const Task& task, Test& test) {
  test.prefix = planner_.plan().moves;
  Dpor::complete_test(task, test);
  std::vector<ThreadId>& asleep = std::get<Continue>(test.policy).asleep;
  asleep.clear();
  if (!planner_.plan().stops_short) return;
  for (std::size_t thread = 0; thread < names_.size(); thread++)
    asleep.push_back(static_cast<ThreadId>(thread));
}

// After a run.

const Trace* GraphSearch::arrange(const Task& task, const Trace& trace, NewPart& new_part) {
  names_.assign(trace.threads.begin(), trace.threads.end());
  if (model_ != context_.options.memory_model && std::ranges::any_of(trace.events, has_weak_order)) {
    model_ = context_.options.memory_model;
    // The first run has told nothing that depends on the model.
    if (task.kind != Task::Kind::start) {
      start_over_soon();
      return nullptr;
    }
  }
  if (task.kind == Task::Kind::settle) new_part = {.first = path_.size()};
  arrangement_.begin(trace);
  return arrange_by_outcomes(task);
}

/// A compare-exchange may have had the outcome that was not planned for.
const Trace* GraphSearch::arrange_by_outcomes(const Task& task) {
  const Plan& plan = planner_.plan();
  const bool is_revisit = plan.revisiting != nowhere;
  if (const Event* write = is_revisit ? arrangement_.find(path_.records()[plan.revisiting]) : nullptr) {
    // It may yet succeed with other inputs.
    if (write->kind == EventKind::read) return &arrangement_.up_to_last_step();
    if (plan.stops_short) return &arrangement_.up_to_revisited_read();
  }
  const Event* open = arrangement_.find(plan.open);
  if (open == nullptr || planner_.suits(*open)) return &arrangement_.whole_run();

  if (task.kind == Task::Kind::again) {
    add_gap({GapKind::path_diverged, open->site});
    return nullptr;
  }
  const Outlook outcome = outcome_of(*open);
  if (!planner_.fits(outcome))
    return is_revisit ? &arrangement_.up_to_revisited_read() : &arrangement_.up_to_last_step();
  add({.kind = Task::Kind::again, .outlook = outcome, .position = path_.size(), .move = task.move},
      path_.size());
  return nullptr;
}

void GraphSearch::extend_path(const Trace& trace) {
  refresh_last_step(trace);
  const Position revisited = arrangement_.revisited();
  if (revisited != nowhere) {
    append(trace.events.first(revisited).subspan(path_.size()));
    const Event& read = trace.events[revisited];
    path_.push({.move = move_of(read),
                .kind = read.kind,
                .role = PathEvent::Role::revisited,
                .revisited_from = path_[planner_.plan().revisiting].revisited_from},
               &read);
  }
  append(trace.events.subspan(path_.size()));
}

/// Only the run tells what a step has done in its new place, with its new source, or with its other outcome.
void GraphSearch::refresh_last_step(const Trace& trace) {
  if (path_.size() == 0) return;
  const Position last = path_.size() - 1;
  if (path_[last].is_step())
    replace_record(last, trace.events[last]);
  else if (last > 0 && trace.events[last - 1].has(Event::decides))
    replace_record(last - 1, trace.events[last - 1]);
}

void GraphSearch::analyse(const Trace& trace, NewPart new_part) {
  // The planned outcome of the open read, and a model that the first run has changed, do not stay.
  graph_.truncate(std::min(new_part.unchanged, new_part.first));
  maximality_.forget();
  Dpor::analyse(trace, new_part);
  catch_up();

  has_values_ = false;
  for (Position position = new_part.first + (new_part.is_outcome ? 1 : 0); position < graph_.size();
       position++) {
    const Event& step = trace.events[position];
    if (reads_cell(step) && path_[position].role == PathEvent::Role::chosen)
      add_other_sources(trace, position);
    if (!may_write_cell(step)) continue;
    const bool has_run = !planner_.plan().stops_short;
    add_revisits(position, position, has_run ? value_written_by(step) : std::nullopt);
  }
  if (trace.outcome == Outcome::redundant && new_part.first < path_.size()) consider_last_writes(trace);
}

bool GraphSearch::may_drop_for(const Race& race) {
  catch_up();
  if (graph_.reads().empty() || graph_.reads().back() < race.first) return true;
  // A revisit is one move of the search, so a race that shows in the middle of it drops the read.
  const bool ends_in_revisit =
      race.shown_by < graph_.size() && path_[race.shown_by].role == PathEvent::Role::revisited;
  maximality_.keep(race.past, race.shown_by + (ends_in_revisit ? 1 : 0));
  return maximality_.allows_dropping_from(race.first);
}

void GraphSearch::add_other_sources(const Trace& trace, Position read) {
  const Event& step = trace.events[read];
  if (!list_sources(graph_, trace.events, read, max_tasks_of_step, writes_)) {
    add({.kind = Task::Kind::reads, .position = read, .move = move_of(step)}, read + 1);
    return;
  }
  const bool needs_values = writes_.size() > 1 && is_exchange(step);
  if (needs_values && !has_values_) {
    values_.collect(trace.events, graph_);
    has_values_ = true;
  }
  add_reads(read, needs_values ? &values_ : nullptr);
}

/// For each of `writes_` but the one that the read has.
void GraphSearch::add_reads(Position read, const WrittenValues* values) {
  const Event& step = path_.records()[read];
  const Position previous = graph_[read].previous;
  for (const WriteId write : writes_) {
    if (write == graph_[read].read) continue;
    const Outlook outlook = outlook_of(step, values != nullptr ? (*values)[write] : std::nullopt);
    // No revisit could drop an update that is in the read's own past.
    const WriteId taker = graph_[write].next;
    if (outlook == Outlook::succeeds && taker != WriteId::none && previous != nowhere) {
      const Position update = graph_[taker].position;
      if (holds(races_.order().past_of(previous), graph_[update].thread, update)) continue;
    }
    add({.kind = Task::Kind::read,
         .outlook = outlook,
         .source = graph_[write].position,
         .position = read,
         .move = move_of(step)},
        read + 1);
  }
}

/// Of the reads before `end`.
void GraphSearch::add_revisits(Position write, Position end, std::optional<std::uint64_t> value) {
  const consistency::Vertex& vertex = graph_[write];
  const Clock past = races_.order().past_of(write);
  // An update that has taken the same write has to be dropped.
  const WriteId rival = vertex.read != WriteId::none ? graph_[vertex.read].next : WriteId::none;
  if (rival != WriteId::none && graph_[rival].position < write) {
    const Position update = graph_[rival].position;
    if (holds(past, graph_[update].thread, update)) return;
    end = std::min(end, update + 1);
  }

  Position read = last_read_outside(graph_, vertex.cell, past, end);
  if (read != nowhere) maximality_.keep(past, write);
  for (std::size_t count = 0; read != nowhere; count++) {
    // A revisit drops all that the one before it would, so the first that is not allowed ends them.
    if (drops_departure(read, write, past) || !maximality_.allows_dropping_from(read)) return;
    const Event& step = path_.records()[read];
    const bool is_listed = count < max_tasks_of_step;
    add({.kind = is_listed ? Task::Kind::revisit : Task::Kind::revisits,
         .outlook = outlook_of(step, value),
         .position = read,
         .move = move_of(step),
         .detail = shared(past)},
        write + 1);
    if (!is_listed) return;
    read = last_read_outside(graph_, vertex.cell, past, read);
  }
}

void GraphSearch::put_off(RaceFinder::Batch batch) {
  add({.kind = Task::Kind::races,
       .source = batch.earliest,
       .position = batch.latest,
       .move = path_[batch.acquire].move},
      batch.acquire + 1);
}

/// A spinning thread is stuck if what it read is the last write. The run had one modification order, and
/// another may have that.
void GraphSearch::consider_last_writes(const Trace& trace) {
  if (graph_.size() < trace.events.size()) return;
  std::vector<Position> idle;
  bool has_choice = false;
  for (const Position read : graph_.reads()) {
    // A spinning thread reads again after each expiry.
    if (!trace.events[read].has(Event::idle) || read < graph_.phase_start()) continue;
    list_maximal_writes(graph_, graph_[read].cell, {.prefix = graph_.size()}, writes_);
    if (std::ranges::count(writes_, graph_.tail_of(graph_[read].read)) == 0) return;
    has_choice = has_choice || writes_.size() > 1;
    idle.push_back(read);
  }
  if (!has_choice) return;
  add({.kind = Task::Kind::settle,
       .position = path_.size(),
       .detail = std::make_shared<std::vector<Position>>(std::move(idle))},
      path_.size());
}

}  // namespace

std::unique_ptr<Strategy> make_graph(SearchContext& context) {
  return make_graph(context, context.options.order.value_or(Order::dfs));
}

std::unique_ptr<Strategy> make_graph(SearchContext& context, Order order) {
  if (context.options.preemptions) return make_bounded(context, order, *context.options.preemptions);
  return std::make_unique<GraphSearch>(context, order);
}

}  // namespace heddle::search
