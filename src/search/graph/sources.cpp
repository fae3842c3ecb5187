#include "search/graph/sources.hpp"

#include <algorithm>

namespace heddle::search {
namespace {

using consistency::Accessor;
using consistency::CellId;
using consistency::ExecutionGraph;
using consistency::last_before;
using consistency::Vertex;
using consistency::WriteId;

/// Twins can be named in the order of the writes that they load. So a load that follows its twin's need not
/// go back behind that one.
WriteId source_of_twin(const ExecutionGraph& graph, std::span<const Event> events, Position step) {
  const Position previous = graph[step].previous;
  if (previous == nowhere || !graph[previous].is_follow || events[step].intent != EventKind::read)
    return WriteId::none;
  if (events[previous].source == EventId::none) return WriteId::none;
  const Position twin = index(events[previous].source);
  const bool is_alike = graph[twin].cell == graph[step].cell && events[twin].intent == EventKind::read;
  return is_alike ? graph[twin].read : WriteId::none;
}

}  // namespace

bool list_sources(const ExecutionGraph& graph, std::span<const Event> events, Position step, std::size_t most,
                  std::vector<WriteId>& sources) {
  const Vertex& read = graph[step];
  const WriteId twins = source_of_twin(graph, events, step);
  const auto is_overwritten = [&](WriteId write) {
    bool is_found = twins != WriteId::none && graph.leads_to(write, twins);
    if (read.previous == nowhere) return is_found;
    graph.for_each_visible(read.previous, read.cell, true,
                           [&](Position access) { is_found = is_found || graph.has_passed(access, write); });
    return is_found;
  };

  sources.clear();
  const WriteId initial = graph.initial_write_of(read.cell);
  if (!is_overwritten(initial)) sources.push_back(initial);
  for (const Accessor& accessor : graph.accessors_of(read.cell)) {
    for (auto at = std::ranges::lower_bound(accessor.writes, step); at != accessor.writes.begin(); --at) {
      const WriteId write = graph[at[-1]].written;
      if (is_overwritten(write)) break;
      if (sources.size() >= most) return false;
      sources.push_back(write);
    }
  }
  return true;
}

void list_maximal_writes(const ExecutionGraph& graph, CellId cell, const Subgraph& part,
                         std::vector<WriteId>& writes) {
  writes.clear();
  for (const Accessor& accessor : graph.accessors_of(cell)) {
    const Position last = last_before(accessor.writes, part.end_of(accessor.thread));
    if (last != nowhere) writes.push_back(graph[last].written);
  }
  if (writes.empty()) writes.push_back(graph.initial_write_of(cell));
  if (writes.size() == 1) return;

  const std::ptrdiff_t count = std::ssize(writes);
  const auto is_updated = [&](WriteId write) {
    const WriteId next = graph[write].next;
    return next != WriteId::none && graph[next].position < part.end_of(graph[graph[next].position].thread);
  };
  for (std::ptrdiff_t i = 0; i < count; i++) {
    const WriteId write = writes[i];
    const auto is_later = [&](WriteId other) { return graph.must_precede(write, other); };
    if (!is_updated(write) && std::none_of(writes.begin(), writes.begin() + count, is_later))
      writes.push_back(write);
  }
  writes.erase(writes.begin(), writes.begin() + count);
}

Position last_read_outside(const ExecutionGraph& graph, CellId cell, Clock past, Position end) {
  Position found = nowhere;
  for (const Accessor& accessor : graph.accessors_of(cell)) {
    const Position read = last_before(accessor.reads, end);
    if (read != nowhere && !holds(past, accessor.thread, read) && (found == nowhere || read > found))
      found = read;
  }
  return found;
}

}  // namespace heddle::search
