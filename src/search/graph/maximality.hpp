#pragma once

#include <vector>

#include "consistency/checker.hpp"
#include "search/graph/sources.hpp"
#include "search/path_tree.hpp"

namespace heddle::search {

/// Rule 2 for reads: a read may be dropped only if it is *maximal*, as in TruSt.
///
/// Take the path before the read, and the later events that stay. Of the read's cell, list the writes there
/// that could be the last: first those before the read, latest first, then the others by thread. The read is
/// maximal if it takes the first of these that is consistent. There always is one, since the last write of
/// any modification order will do.
class Maximality {
 public:
  /// All must outlast this object, and hold the same events whenever it is asked.
  Maximality(const PathTree& path, const HappensBefore& order, const consistency::ExecutionGraph& graph,
             const std::vector<ThreadName>& names)
      : path_(path), order_(order), graph_(graph), names_(names) {}

  /// Of the events before `end`, those in `past` stay. What was found is remembered if both are as before.
  void keep(Clock past, Position end);
  /// The path has changed.
  void forget() { end_ = nowhere; }

  /// Whether all reads from `first` on are maximal or stay.
  bool allows_dropping_from(Position first);

 private:
  bool is_maximal(Position read);
  void sort_candidates(Position prefix);
  void copy_subgraph(const Subgraph& part);
  bool can_read(Position read, consistency::WriteId write, Position end);

  const PathTree& path_;
  const HappensBefore& order_;
  const consistency::ExecutionGraph& graph_;
  const std::vector<ThreadName>& names_;

  std::vector<Position> past_;
  Position end_ = nowhere;
  /// So many of the graph's reads have yet to be looked at, going backward.
  std::size_t reads_left_ = 0;
  /// The last read that is neither maximal nor stays, if one has been found.
  Position obstacle_ = nowhere;

  std::vector<consistency::WriteId> candidates_;
  consistency::ExecutionGraph subgraph_;
  consistency::Checker checker_;
};

}  // namespace heddle::search
