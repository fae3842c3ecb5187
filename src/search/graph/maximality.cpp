#include "search/graph/maximality.hpp"

#include <algorithm>

#include "search/graph/exchanges.hpp"

namespace heddle::search {

using consistency::WriteId;

void Maximality::keep(Clock past, Position end) {
  if (end == end_ && std::ranges::equal(past, past_)) return;
  past_.assign(past.begin(), past.end());
  end_ = end;
  reads_left_ = std::ranges::lower_bound(graph_.reads(), end) - graph_.reads().begin();
  obstacle_ = nowhere;
}

bool Maximality::allows_dropping_from(Position first) {
  while (obstacle_ == nowhere && reads_left_ > 0 && graph_.reads()[reads_left_ - 1] >= first) {
    reads_left_--;
    const Position read = graph_.reads()[reads_left_];
    if (!holds(past_, graph_[read].thread, read) && !is_maximal(read)) obstacle_ = read;
  }
  return obstacle_ == nowhere || obstacle_ < first;
}

bool Maximality::is_maximal(Position read) {
  const PathEvent& event = path_[read];
  // What it was carried for would be dropped with it.
  if (event.role == PathEvent::Role::carried) return false;
  const Subgraph part{event.role == PathEvent::Role::revisited ? event.revisited_from : read, past_, end_};
  list_maximal_writes(graph_, graph_[read].cell, part, candidates_);
  const WriteId source = graph_[read].read;
  if (std::ranges::count(candidates_, source) == 0) return false;
  if (candidates_.size() == 1) return true;

  sort_candidates(part.prefix);
  // The path shows that the read is consistent as it is.
  const Event& step = path_.records()[read];
  const Event hardest = with_outcome(step, Outlook::unknown);
  const bool is_known_to_fit = hardest.kind == step.kind && hardest.order == step.order;
  if (candidates_.front() == source && is_known_to_fit) return true;

  copy_subgraph(part);
  for (const WriteId write : candidates_) {
    if (write == source) break;
    if (can_read(read, write, part.end)) return false;
  }
  return is_known_to_fit || can_read(read, source, part.end);
}

void Maximality::sort_candidates(Position prefix) {
  std::ranges::sort(candidates_, [&](WriteId a, WriteId b) {
    const Position first = graph_[a].position;
    const Position second = graph_[b].position;
    if (first < prefix && second < prefix) return first > second;
    if (first < prefix || second < prefix) return first < prefix;
    return precedes(names_, graph_[first].thread, graph_[second].thread);
  });
}

void Maximality::copy_subgraph(const Subgraph& part) {
  subgraph_.truncate(0);
  subgraph_.configure(graph_.model(), graph_.threads());
  for (Position position = 0; position < part.end; position++) {
    const ThreadId thread = graph_[position].thread;
    if (thread != ThreadId::none && position < part.end_of(thread))
      subgraph_.add(path_.records()[position], order_.past_of(position));
    else
      subgraph_.skip();
  }
}

bool Maximality::can_read(Position read, WriteId write, Position end) {
  Event step = with_outcome(path_.records()[read], Outlook::unknown);
  step.source = static_cast<EventId>(graph_[write].position);
  subgraph_.truncate(end);
  subgraph_.add(step, {});
  return checker_.is_consistent(subgraph_);
}

}  // namespace heddle::search
