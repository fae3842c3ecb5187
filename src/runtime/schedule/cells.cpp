#include "runtime/schedule/cells.hpp"

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/memory/bytes.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/schedule/helpers.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/schedule/sections.hpp"
#include "runtime/schedule/spinning.hpp"

namespace heddle::rt::inline schedule {
namespace {

constexpr const char* ordered_atomic =
    "an atomic is accessed with mixed sizes, in an atomic section, by a library, or by a loop that stores "
    "what "
    "it holds";
constexpr const char* atomic_section = "the program has atomic sections";

/// Memory is ordered if this pseudo-object, which has a byte for each of its bytes, is watched.
Range order_of(Range name) { return {layout::ordered_names + name.address, name.size}; }

void ask_to_order(Range name) {
  const Range wanted = order_of(name);
  const auto& watched = channel->test.watched;
  const Range* around = std::ranges::upper_bound(watched, wanted.address, {}, &Range::end);
  if (around != watched.end() && around->address <= wanted.address && wanted.end() <= around->end()) return;
  auto& racing = recorded().racing;
  // A later run reports what does not fit.
  if (!racing.full() && std::ranges::find(racing, wanted) == racing.end()) racing.push(wanted);
}

void ask_to_order(const Cell& cell) { ask_to_order(stable_name(cell.range)); }

/// A step that is on no cell can meet one that is only where they have raced.
void order_watched_parts(Range name) {
  const auto& watched = channel->test.watched;
  const Range* part = std::ranges::upper_bound(watched, name.address, {}, &Range::end);
  for (; part != watched.end() && part->address < name.end(); ++part) {
    const Word start = std::max(part->address, name.address);
    const bool is_memory = !layout::is_pseudo_object(start);
    if (is_memory) ask_to_order(Range{start, std::min(part->end(), name.end()) - start});
  }
}

void admit_missing_stale_reads(abi::Site site) {
  const CellSteps& state = part<CellSteps>();
  if (semantics().memory_model == MemoryModel::c11 && state.has_weak_order && state.obstacle != nullptr)
    add_gap(site, GapKind::stale_reads_not_tried, {state.obstacle});
}

/// The graph knows only that such calls conflict, and takes each to acquire what those before it released.
void admit_synchronising_calls() {
  const CellSteps& state = part<CellSteps>();
  if (semantics().memory_model == MemoryModel::c11 && state.has_weak_order && state.has_several_callers)
    add_assumption(AssumptionKind::library_calls_synchronise);
}

void note_synchronising_call() {
  CellSteps& state = part<CellSteps>();
  if (state.first_caller == ThreadId::none) state.first_caller = current().id;
  if (state.first_caller == current().id || state.has_several_callers) return;
  state.has_several_callers = true;
  admit_synchronising_calls();
}

void note_obstacle(abi::Site site, const char* obstacle) {
  if (part<CellSteps>().obstacle != nullptr) return;
  part<CellSteps>().obstacle = obstacle;
  admit_missing_stale_reads(site);
}

void check_overlapping_cells(const Cell& cell, bool may_write) {
  for (const Cell* other : cell.overlapping.view()) {
    if (current_clock().covers(may_write ? other->accessed : other->written)) continue;
    ask_to_order(cell);
    ask_to_order(*other);
    // Neither history has the other's writes, so what the run did next could be wrong.
    end_run(Outcome::redundant);
  }
}

void check_idle_stores(const Cell& cell) {
  if (cell.has_idle_store && cell.has_unordered_writes) ask_to_order(cell);
}

void take_settling_step(abi::Site site, Cell& cell, EventKind kind) {
  Scheduled& self = scheduled(current());
  self.condition = {};
  self.next = {.kind = kind,
               .intent = kind,
               .access = kind == EventKind::read ? Access::read : Access::write,
               .flags = Event::on_cell | Event::check,
               .footprint = stable_name(cell.range)};
  Event& step = take_step(site);
  const Value held = read_value(site, cell.range);
  enter_cell(site, step, cell.range, held);
  step.before = held.word();
  step.after = held.word();
  step.expression = static_cast<NodeId>(held.shadow);
  // The access itself comes next, and gives this write its value.
  if (kind == EventKind::write) write_cell(cell, step, held);
  cell.looked.raise(current().rank, cell.writes.size());
  note_progress();
}

void settle(abi::Site site, Cell& cell, bool is_overwritten) {
  if (!cell.is_contested() || cell.looked[current().rank] == cell.writes.size()) return;
  if (in_section() || part<CellSteps>().is_in_call)
    ask_to_order(cell);
  else
    take_settling_step(site, cell, is_overwritten ? EventKind::write : EventKind::read);
}

template <class Visit>
void for_each_own_cell_step(std::uint32_t first, Visit visit) {
  if (!semantics().reads_from) return;
  for (Event& event : std::span(recorded().events.begin() + first, recorded().events.end()))
    if (event.thread == current().id && event.has(Event::on_cell)) visit(event);
}

Cell* cell_of(const Event& step) {
  return find_cell({address_named(step.footprint.address), step.footprint.size});
}

}  // namespace

bool claim_cell(abi::Site site, Range range, MemoryOrder order) {
  if (alone()) return false;
  const Range name = stable_name(range);
  if (!in_section() && range.size <= Cell::max_size && !is_watched_name(order_of(name))) return true;
  // Only a part may have been ordered so far.
  ask_to_order(name);
  if (order != MemoryOrder::plain) note_obstacle(site, ordered_atomic);
  return false;
}

void note_step_off_cells(abi::Site site, const Event& step) {
  if (alone() || step.access == Access::none) return;
  if (step.kind == EventKind::call && step.order != MemoryOrder::plain) note_synchronising_call();
  // What a section touches is claimed from inside it.
  if (step.kind == EventKind::section)
    note_obstacle(site, atomic_section);
  else
    order_watched_parts(step.access == Access::everything ? Range{0, memory_end} : step.footprint);
}

bool can_miss(const Event& step, std::uint32_t missed) {
  if (missed == 0) return true;
  if (semantics().memory_model != MemoryModel::c11) return false;
  if (!step.has(Event::on_cell) || step.order == MemoryOrder::plain) return false;
  const Cell* cell = cell_of(step);
  if (cell == nullptr || missed >= cell->writes.size()) return false;
  return step.intent != EventKind::write || cell->has_room_before(missed);
}

Cell& enter_cell(abi::Site site, Event& step, Range range, Value held) {
  if (step.missed != 0 && may_have_synchronised_unseen()) cut_run(site, GapKind::race_unless_library_orders);
  Cell& cell = cell_holding(range, held);
  check_overlapping_cells(cell, step.intent != EventKind::read);
  cell.accessed.raise(current().rank, current_clock()[current().rank]);
  const Write& source = cell.write_behind(step.missed);
  step.source = source.event;
  if (step.intent != EventKind::write) current_clock().advance_to(source.time);
  return cell;
}

Write& write_cell(Cell& cell, const Event& step, Value value) {
  if (!cell.has_room_before(step.missed)) end_run(Outcome::diverged);
  const bool is_update = step.intent == EventKind::update;
  Write& write = add_write(cell, step.missed, {.value = value, .event = id_of(step), .is_update = is_update});
  check_idle_stores(cell);
  return write;
}

void settle_contested_cells(abi::Site site, Range range, Mode mode, bool is_step) {
  if (range.size == 0 || mode == Mode::destroy) return;
  for_each_cell(range, [&](Cell& cell) {
    if (is_step && cell.range == range) return;
    const bool is_covered = range.address <= cell.range.address && cell.range.end() <= range.end();
    settle(site, cell, mode == Mode::write && is_covered);
  });
}

void settle_cells_with_pointers(abi::Site site) {
  // Another thread may still write.
  if (count_live_peers() > 0) return;
  for (Cell* cell : part<Histories>().all) {
    if (cell->range.size < sizeof(void*)) continue;
    const Object* object = object_meant_by(cell->range.address);
    if (object != nullptr && object->life == Life::alive && current_clock().covers(cell->written))
      settle(site, *cell, false);
  }
}

void note_idle_stores(std::uint32_t first) {
  for_each_own_cell_step(first, [](const Event& step) {
    if (step.kind != EventKind::write) return;
    Cell& cell = *cell_of(step);
    cell.has_idle_store = true;
    check_idle_stores(cell);
  });
}

void mark_idle_steps(std::uint32_t first) {
  for_each_own_cell_step(first, [](Event& step) { step.flags |= Event::idle; });
}

void order_contested_cells(Range range) {
  for_each_cell(range, [](const Cell& cell) {
    if (cell.is_contested()) ask_to_order(cell);
  });
}

void note_memory_order(abi::Site site, MemoryOrder order) {
  if (order == MemoryOrder::seq_cst || part<CellSteps>().has_weak_order || alone()) return;
  part<CellSteps>().has_weak_order = true;
  const bool is_c11 = semantics().memory_model == MemoryModel::c11;
  add_assumption(is_c11 ? AssumptionKind::c11_memory_model : AssumptionKind::sequential_consistency);
  admit_synchronising_calls();
  admit_missing_stale_reads(site);
}

}  // namespace heddle::rt::inline schedule
