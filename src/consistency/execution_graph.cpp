#include "consistency/execution_graph.hpp"

#include <algorithm>

#include "support/check.hpp"

namespace heddle::consistency {
namespace {

/// Atomics that are on no cell, and atomic sections, are taken at their strongest. The runner reports the
/// gap.
bool is_full_barrier(const Event& step) {
  return step.success_order != MemoryOrder::plain || step.kind == EventKind::section;
}

/// A call that has a choice to make may be a `choose`.
bool is_on_kernel_or_library(const Event& step) {
  return step.kind == EventKind::call || step.kind == EventKind::choose;
}

/// The seq_cst axiom orders more where a thread does something on another location. A step that only heddle
/// takes must not count as that.
bool is_operation(const Event& step) {
  const bool is_added = step.has(Event::check) && !step.has(Event::on_cell);
  return step.kind != EventKind::follow && step.kind != EventKind::choose && !is_added;
}

bool is_enabled_by_source(const Event& step) {
  return step.kind == EventKind::start || step.kind == EventKind::join || step.kind == EventKind::resume;
}

}  // namespace

Position last_before(std::span<const Position> positions, Position end) {
  if (!positions.empty() && positions.back() < end) return positions.back();
  const auto after = std::ranges::lower_bound(positions, end);
  return after == positions.begin() ? nowhere : after[-1];
}

void ExecutionGraph::configure(MemoryModel model, std::size_t threads) {
  if (model == model_ && threads == views_.threads()) return;
  truncate(0);
  model_ = model;
  views_.reset(threads);
  steps_.resize(threads);
}

void ExecutionGraph::skip() {
  vertices_.emplace_back();
  books_.emplace_back();
}

void ExecutionGraph::add(const Event& event, Clock past) {
  skip();
  if (!event.is_step()) return;
  Vertex& vertex = vertices_.back();
  Bookkeeping& book = books_.back();
  book.views = views_.size();
  book.writes = static_cast<std::uint32_t>(writes_.size());
  book.precedences = static_cast<std::uint32_t>(precedences_.size());
  book.dependencies = static_cast<std::uint32_t>(dependencies_.size());

  std::vector<Position>& own_steps = steps_[index(event.thread)];
  vertex.thread = event.thread;
  vertex.is_follow = event.kind == EventKind::follow;
  if (!own_steps.empty()) {
    const Position previous = own_steps.back();
    vertex.previous = previous;
    vertex.last_operation = vertices_[previous].last_operation;
    vertex.elsewhere = vertices_[previous].elsewhere;
    vertex.view = vertices_[previous].view;
    vertex.last_seq_cst = vertices_[previous].last_seq_cst;
    vertex.last_seq_cst_fence = vertices_[previous].last_seq_cst_fence;
    book.fenced = books_[previous].fenced;
    book.unfenced = books_[previous].unfenced;
  }
  own_steps.push_back(last());
  if (is_operation(event)) {
    vertex.elsewhere = vertex.last_operation;
    vertex.last_operation = last();
  }

  if (!expiries_.empty()) add_dependency(expiries_.back(), true);
  if (event.kind == EventKind::expire) {
    add_expiry();
  } else if (event.has(Event::on_cell)) {
    add_access(event);
  } else if (model_ == MemoryModel::sc) {
    add_dependencies(past, true);
  } else if (event.kind == EventKind::fence) {
    add_fence(event);
  } else if (is_full_barrier(event)) {
    add_dependencies(past, true);
    add_fence({.order = MemoryOrder::seq_cst});
  } else {
    add_dependencies(past, false);
    synchronise(event);
    if (event.access != Access::none) add_object_access(event);
  }
}

void ExecutionGraph::add_access(const Event& event) {
  Vertex& vertex = vertices_.back();
  vertex.cell = cell_for(event.footprint);
  // A step that heddle added races with nothing, so coherence alone makes it see the last write.
  const bool is_racing_plain = event.order == MemoryOrder::plain && !event.has(Event::check);
  vertex.is_interleaved = model_ == MemoryModel::sc || is_racing_plain;
  if (event.kind != EventKind::write) add_read(event);
  // A load that takes a plain store unordered has raced with it. Where that is excused, as in a library's
  // optimistic loop, no stale read may follow from it.
  if (event.kind != EventKind::read) add_written(is_racing_plain ? MemoryOrder::release : event.order);
  add_coherence();
  list_access(event.order);
}

/// To seq_cst fences, a lock or the like is a cell as well. Each step on it reads the last change.
void ExecutionGraph::add_object_access(const Event& event) {
  Vertex& vertex = vertices_.back();
  vertex.cell = cell_for({event.footprint.address, 0});
  vertex.read = cells_[index(vertex.cell)].latest;
  if (event.access != Access::read) add_written(MemoryOrder::plain);
  list_access(event.order);
}

void ExecutionGraph::list_access(MemoryOrder order) {
  Vertex& vertex = vertices_.back();
  if (vertex.elsewhere != nowhere && vertices_[vertex.elsewhere].cell == vertex.cell)
    vertex.elsewhere = vertices_[vertex.elsewhere].elsewhere;
  Accessor& accessor = accessor_of(vertex.cell, vertex.thread);
  if (!accessor.accesses.empty())
    vertex.last_seq_cst_on_cell = vertices_[accessor.accesses.back()].last_seq_cst_on_cell;
  vertex.is_seq_cst = model_ == MemoryModel::c11 && order == MemoryOrder::seq_cst;
  if (vertex.is_seq_cst) {
    vertex.last_seq_cst = last();
    vertex.last_seq_cst_on_cell = last();
  }
  accessor.accesses.push_back(last());
  if (vertex.read != WriteId::none) accessor.reads.push_back(last());
  if (vertex.written != WriteId::none) accessor.writes.push_back(last());
}

void ExecutionGraph::add_read(const Event& event) {
  Vertex& vertex = vertices_.back();
  const Cell& cell = cells_[index(vertex.cell)];
  const bool reads_initial = event.source == EventId::none;
  HEDDLE_CHECK(reads_initial ||
               (index(event.source) < last() && vertices_[index(event.source)].cell == vertex.cell));
  vertex.read = reads_initial ? cell.initial : vertices_[index(event.source)].written;
  HEDDLE_CHECK(vertex.read != WriteId::none);
  reads_.push_back(last());
  if (vertex.read != cell.latest) first_stale_ = std::min(first_stale_, last());

  const ViewId released = (*this)[vertex.read].released;
  if (model_ == MemoryModel::sc) {
    if (!reads_initial) learn_step(index(event.source));
  } else if (acquires(event.order)) {
    learn_view(released);
  } else if (event.order != MemoryOrder::plain) {
    books_.back().unfenced = views_.join(books_.back().unfenced, released);
  }
}

void ExecutionGraph::add_written(MemoryOrder order) {
  Vertex& vertex = vertices_.back();
  Write write{.position = last(), .cell = vertex.cell};
  if (model_ == MemoryModel::c11 && order != MemoryOrder::plain)
    write.released = releases(order) ? view_including(last()) : books_.back().fenced;

  const bool is_update = vertex.read != WriteId::none;
  const bool joins_chain = is_update && (*this)[vertex.read].next == WriteId::none;
  if (is_update && !joins_chain) first_incoherent_ = std::min(first_incoherent_, last());
  if (joins_chain) {
    const Write& source = (*this)[vertex.read];
    write.head = source.head;
    write.depth = source.depth + 1;
    write.released = views_.join(write.released, source.released);
  }
  vertex.written = add_write(write);
  if (joins_chain) writes_[index(vertex.read)].next = vertex.written;

  Cell& cell = cells_[index(vertex.cell)];
  books_.back().previous_latest = cell.latest;
  cell.latest = vertex.written;
}

WriteId ExecutionGraph::add_write(Write write) {
  const auto id = static_cast<WriteId>(writes_.size());
  if (write.head == WriteId::none) write.head = id;
  writes_.push_back(write);
  writes_[index(write.head)].tail = id;
  return id;
}

/// An access may not go back behind a write that an access before it has met.
void ExecutionGraph::add_coherence() {
  Vertex& vertex = vertices_.back();
  const WriteId own = vertex.read != WriteId::none ? vertex.read : vertex.written;
  const Position source = vertex.read != WriteId::none ? (*this)[vertex.read].position : nowhere;
  if (source != nowhere) vertex.passed = vertices_[source].passed;
  for_each_visible(last(), vertex.cell, false, [&](Position access) {
    const WriteId met = vertices_[access].observed();
    if (has_passed(access, own))
      first_incoherent_ = std::min(first_incoherent_, last());
    else if ((*this)[met].head != (*this)[own].head)
      precedences_.push_back({met, own});
    vertex.passed = views_.join(vertex.passed, vertices_[access].passed);
  });
  if (vertex.written != WriteId::none) vertex.passed = views_.with(vertex.passed, vertex.thread, size());
}

void ExecutionGraph::add_fence(const Event& event) {
  Vertex& vertex = vertices_.back();
  if (acquires(event.order)) learn_view(books_.back().unfenced);
  if (releases(event.order)) books_.back().fenced = view_including(last());
  if (event.order != MemoryOrder::seq_cst) return;
  vertex.is_seq_cst = true;
  vertex.is_fence = true;
  vertex.last_seq_cst = last();
  vertex.last_seq_cst_fence = last();
}

void ExecutionGraph::add_dependencies(Clock past, bool are_synchronising) {
  // The latest step mostly comes after the others. Learning them in turn would make a view for each thread.
  Position latest = 0;
  for (const Position end : are_synchronising ? past : Clock{})
    if (end <= last()) latest = std::max(latest, end);
  if (latest != 0) add_dependency(latest - 1, true);
  for (const Position end : past)
    if (end != 0 && end <= last()) add_dependency(end - 1, are_synchronising);
}

void ExecutionGraph::add_dependency(Position step, bool is_synchronising) {
  if (happens_before(step, last())) return;
  dependencies_.push_back({step, last()});
  if (is_synchronising) learn_step(step);
}

void ExecutionGraph::add_expiry() {
  for (const std::vector<Position>& steps : steps_)
    if (!steps.empty() && steps.back() != last()) add_dependency(steps.back(), true);
  expiries_.push_back(last());
}

void ExecutionGraph::synchronise(const Event& event) {
  // An attempt that fails orders nothing, but in Java it is a volatile read.
  if (event.has(Event::failed) && event.order != MemoryOrder::seq_cst) return;
  if (is_enabled_by_source(event))
    acquire_from_source(event);
  else
    synchronise_through_object(event);
}

void ExecutionGraph::acquire_from_source(const Event& event) {
  if (event.source == EventId::none || (event.kind != EventKind::start && !acquires(event.order))) return;
  const Position source = index(event.source);
  learn_step(source);
  Vertex& vertex = vertices_.back();
  // The end of a thread is an event too, which comes after its last step.
  if (event.kind == EventKind::join)
    vertex.view = views_.with(vertex.view, vertices_[source].thread, nowhere);

  // Arrivals that commute only release. The last of the round in this graph has gathered them all.
  const Bookkeeping& arrival = books_[source];
  if (event.kind != EventKind::resume || arrival.barrier_round == 0) return;
  Position latest = *arrival.object;
  while (books_[latest].barrier_round != arrival.barrier_round) latest = books_[latest].previous_release;
  learn_view(books_[latest].released);
}

void ExecutionGraph::synchronise_through_object(const Event& event) {
  if (event.order == MemoryOrder::plain) return;
  Object& object = objects_[event.footprint.address];
  const auto held_by = [&](Position release) {
    return release == nowhere ? ViewId::empty : books_[release].released;
  };
  const bool is_arrival = event.kind == EventKind::arrive;
  const bool commutes = is_arrival && event.access == Access::read;
  const bool begins_round = is_arrival && !commutes && event.before == 0;
  const bool only_stores = event.kind == EventKind::write && event.order == MemoryOrder::seq_cst;
  const bool only_loads = event.access == Access::read && event.order == MemoryOrder::seq_cst;
  if (acquires(event.order) && !begins_round && !only_stores) learn_view(held_by(object.release));
  if (acquires(event.order) && is_on_kernel_or_library(event)) acquire_from_overlapping(event.footprint);
  if (event.kind == EventKind::lock) learn_view(held_by(object.shared_release));
  if (!releases(event.order) || only_loads) return;

  Bookkeeping& book = books_.back();
  book.object = event.kind == EventKind::unlock_shared ? &object.shared_release : &object.release;
  book.previous_release = *book.object;
  book.released = views_.join(view_including(last()), begins_round ? ViewId::empty : held_by(*book.object));
  book.barrier_round = commutes ? event.before + 1 : 0;
  *book.object = last();
}

void ExecutionGraph::acquire_from_overlapping(Range footprint) {
  const auto same_start = std::ranges::equal_range(call_footprints_, footprint.address, {}, &Range::address);
  if (std::ranges::find(same_start, footprint) == same_start.end())
    call_footprints_.insert(same_start.end(), footprint);
  widest_call_ = std::max(widest_call_, footprint.size);
  const auto first_from = [&](std::uint64_t address) {
    return std::ranges::lower_bound(call_footprints_, address, {}, &Range::address);
  };
  const std::uint64_t lowest = footprint.address - std::min(footprint.address, widest_call_);
  for (const Range other : std::ranges::subrange(first_from(lowest), first_from(footprint.end()))) {
    const Position release = other.overlaps(footprint) ? objects_[other.address].release : nowhere;
    if (release != nowhere) learn_view(books_[release].released);
  }
}

ViewId ExecutionGraph::view_including(Position step) {
  return views_.with(vertices_[step].view, vertices_[step].thread, step + 1);
}

void ExecutionGraph::learn_step(Position step) {
  if (!happens_before(step, last())) learn_view(view_including(step));
}

void ExecutionGraph::learn_view(ViewId view) {
  vertices_.back().view = views_.join(vertices_.back().view, view);
}

void ExecutionGraph::truncate(Position length) {
  while (size() > length) remove_last();
  if (first_incoherent_ >= length) first_incoherent_ = nowhere;
  if (first_stale_ >= length) first_stale_ = nowhere;
}

void ExecutionGraph::remove_last() {
  const Vertex& vertex = vertices_.back();
  const Bookkeeping& book = books_.back();
  if (vertex.cell != CellId::none) {
    Cell& cell = cells_[index(vertex.cell)];
    Accessor& accessor = accessor_of(vertex.cell, vertex.thread);
    accessor.accesses.pop_back();
    if (vertex.read != WriteId::none) accessor.reads.pop_back();
    if (!reads_.empty() && reads_.back() == last()) reads_.pop_back();
    if (vertex.written != WriteId::none) {
      accessor.writes.pop_back();
      cell.latest = book.previous_latest;
      const WriteId head = (*this)[vertex.written].head;
      writes_[index(head)].tail = vertex.read;
      if (head != vertex.written) writes_[index(vertex.read)].next = WriteId::none;
    }
    if (index(cell.initial) >= book.writes) cell.initial = WriteId::none;
  }
  if (vertex.thread != ThreadId::none) {
    if (book.object != nullptr) *book.object = book.previous_release;
    steps_[index(vertex.thread)].pop_back();
    if (!expiries_.empty() && expiries_.back() == last()) expiries_.pop_back();
    views_.truncate(book.views);
    writes_.resize(book.writes);
    precedences_.resize(book.precedences);
    dependencies_.resize(book.dependencies);
  }
  vertices_.pop_back();
  books_.pop_back();
}

CellId ExecutionGraph::cell_for(Range footprint) {
  const auto [entry, is_new] = cell_ids_.try_emplace(footprint, static_cast<CellId>(cells_.size()));
  if (is_new) cells_.emplace_back();
  Cell& cell = cells_[index(entry->second)];
  if (cell.initial == WriteId::none) {
    cell.initial = add_write({.cell = entry->second});
    cell.latest = cell.initial;
  }
  return entry->second;
}

Accessor& ExecutionGraph::accessor_of(CellId cell, ThreadId thread) {
  std::vector<Accessor>& accessors = cells_[index(cell)].accessors;
  const auto found = std::ranges::find(accessors, thread, &Accessor::thread);
  return found != accessors.end() ? *found : accessors.emplace_back(Accessor{thread});
}

bool ExecutionGraph::happens_before(Position a, Position b) const {
  const ThreadId thread = vertices_[a].thread;
  return a < (thread == vertices_[b].thread ? b : views_[vertices_[b].view][index(thread)]);
}

bool ExecutionGraph::must_precede(WriteId a, WriteId b) const {
  const Position later = (*this)[b].position;
  return later != nowhere && has_passed(later, a);
}

bool ExecutionGraph::has_passed(Position access, WriteId write) const {
  const Write& earlier = (*this)[write];
  const Write& observed = (*this)[vertices_[access].observed()];
  if (earlier.head == observed.head) return earlier.depth < observed.depth;
  const Position head = (*this)[earlier.head].position;
  return head == nowhere || head < views_[vertices_[access].passed][index(vertices_[head].thread)];
}

bool ExecutionGraph::leads_to(WriteId a, WriteId b) const {
  const Write& first = (*this)[a];
  const Write& second = (*this)[b];
  if (first.head == second.head) return first.depth < second.depth;
  if (first.position == nowhere || second.position == nowhere) return first.position == nowhere;
  return happens_before(first.position, second.position);
}

}  // namespace heddle::consistency
