#include "search/graph/exchanges.hpp"

namespace heddle::search {
namespace {

using consistency::WriteId;

/// An event holds only so much of a value.
constexpr std::uint64_t max_value_size = sizeof(Event::before);

MemoryOrder stronger_of(MemoryOrder a, MemoryOrder b) {
  if (a == MemoryOrder::seq_cst || b == MemoryOrder::seq_cst) return MemoryOrder::seq_cst;
  const bool is_acquire = acquires(a) || acquires(b);
  if (releases(a) || releases(b)) return is_acquire ? MemoryOrder::acq_rel : MemoryOrder::release;
  return is_acquire ? MemoryOrder::acquire : MemoryOrder::relaxed;
}

}  // namespace

Outlook outlook_of(const Event& step, std::optional<std::uint64_t> value) {
  if (!is_exchange(step)) return outcome_of(step);
  if (step.has(Event::spurious)) return Outlook::fails;
  if (!value || step.has(Event::expects_symbol)) return Outlook::unknown;
  if (*value != step.expected) return Outlook::fails;
  return step.footprint.size <= max_value_size ? Outlook::succeeds : Outlook::unknown;
}

Event with_outcome(Event step, Outlook outlook) {
  if (!is_exchange(step)) return step;
  step.flags &= ~Event::failed;
  step.kind = EventKind::update;
  switch (outlook) {
    case Outlook::unknown: step.order = stronger_of(step.success_order, step.failure_order); break;
    case Outlook::succeeds: step.order = step.success_order; break;
    case Outlook::fails:
      step.flags |= Event::failed;
      step.kind = EventKind::read;
      step.order = step.failure_order;
  }
  return step;
}

Reader reader_of(const Event& step, Outlook outlook) {
  return {.thread = step.thread,
          .intent = step.intent,
          .success_order = is_exchange(step) ? step.success_order : step.order,
          .failure_order = step.failure_order,
          .outlook = outlook,
          .flags = static_cast<std::uint16_t>(step.flags & (Event::on_cell | Event::attempt | Event::check)),
          .site = step.site};
}

Event step_of(const Reader& reader, Range cell, Position source) {
  return {.kind = reader.intent,
          .intent = reader.intent,
          .order = reader.success_order,
          .success_order = reader.success_order,
          .failure_order = reader.failure_order,
          .flags = reader.flags,
          .thread = reader.thread,
          .site = reader.site,
          .source = static_cast<EventId>(source),
          .footprint = cell};
}

std::optional<std::uint64_t> value_written_by(const Event& step) {
  if (step.kind == EventKind::read || step.stored != NodeId::none || step.has(Event::check))
    return std::nullopt;
  return step.after;
}

void WrittenValues::collect(std::span<const Event> events, const consistency::ExecutionGraph& graph) {
  entries_.assign(graph.writes().size(), {});
  for (Position position = 0; position < graph.size(); position++) {
    const consistency::Vertex& vertex = graph[position];
    const Event& step = events[position];
    if (!step.has(Event::on_cell)) continue;
    if (vertex.written != WriteId::none) note(vertex.written, step.after, step.stored);
    // A plain write that is no step gives the last write another value, which the next step finds there.
    const bool finds_initial = step.source == EventId::none;
    const WriteId found =
        finds_initial ? graph.initial_write_of(vertex.cell) : graph[index(step.source)].written;
    if (found != WriteId::none) note(found, step.before, step.expression);
  }
}

void WrittenValues::note(WriteId write, std::uint64_t value, NodeId expression) {
  Entry& entry = entries_[index(write)];
  entry.varies = entry.varies || expression != NodeId::none || (entry.is_seen && entry.value != value);
  entry.value = value;
  entry.is_seen = true;
}

std::optional<std::uint64_t> WrittenValues::operator[](WriteId write) const {
  const Entry& entry = entries_[index(write)];
  if (!entry.is_seen || entry.varies) return std::nullopt;
  return entry.value;
}

}  // namespace heddle::search
