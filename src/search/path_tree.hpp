#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/happens_before.hpp"
#include "solver/expression_pool.hpp"
#include "trace/test.hpp"

namespace heddle::search {

/// What is known of a compare-exchange that is about to read a write that it has not read before.
enum class Outlook : std::uint8_t { unknown, succeeds, fails };

/// A step that reads a cell, as far as it does not depend on the write that it reads.
struct Reader {
  ThreadId thread = ThreadId::none;
  /// `read` or `update`.
  EventKind intent = EventKind::read;
  MemoryOrder success_order = MemoryOrder::plain;
  MemoryOrder failure_order = MemoryOrder::plain;
  Outlook outlook = Outlook::unknown;
  std::uint16_t flags = 0;
  SiteId site = SiteId::none;

  static void transfer(auto& codec, auto& reader) {
    codec(reader.thread, reader.intent, reader.success_order, reader.failure_order, reader.outlook,
          reader.flags, reader.site);
  }
};

/// What a search remembers of one event: enough to repeat the event, and how the search came to it.
struct PathEvent {
  /// Why a step is at its place. dpor/dpor.hpp and graph/graph.cpp have the rules for these.
  enum class Role : std::uint8_t {
    chosen,     ///< by the runner
    carried,    ///< moved here because it happens before the next reversed event or revisited read
    reversed,   ///< moved ahead of a step that it raced with
    revisited,  ///< moved behind the write that it reads
  };

  /// A decision has a thread and a site too.
  Move move;
  /// A step that was moved may have the kind that it had in its old place.
  EventKind kind = EventKind::start;
  Role role = Role::chosen;
  /// For a reversed event: the thread of the other step of the race, if that thread must go next.
  ThreadId follower = ThreadId::none;
  /// How many other outcomes of this decision or step, after the same prefix, come before this one.
  std::uint16_t outcome = 0;
  /// How many steps of other threads were tried at this place before this one; see `PathTree::tried_at`.
  std::uint16_t explored_siblings = 0;
  /// For a reversed event: the last event before it that was moved ahead of the same step.
  Position previous_reversal = nowhere;
  /// For a write that revisits a read: that read, which goes next.
  Reader reader;
  /// For such a write and its read: where the read was at first, and the carried steps now begin.
  Position revisited_from = nowhere;
  /// For a decision: the condition that held, and the disjunction of the conditions of its earlier outcomes.
  solver::ExprId condition = solver::ExprId::none;
  solver::ExprId earlier_outcomes = solver::ExprId::never;
  /// A decision's `Event::before`.
  std::uint64_t value = 0;

  [[nodiscard]] bool is_step() const { return kind < EventKind::branch; }
};

/// A thread's next step, as far as conflicts go.
struct Sibling {
  Range footprint;
  ThreadId thread = ThreadId::none;
  Access access = Access::none;
  EventKind kind = EventKind::start;

  static void transfer(auto& codec, auto& sibling) {
    codec(sibling.footprint, sibling.thread, sibling.access, sibling.kind);
  }
};

enum class PathId : std::uint32_t { empty = 0 };

/// The path that a search is on, and the paths that the search must come back to. The paths share their
/// prefixes and are reference-counted, so a depth-first search needs no more memory at its end than at its
/// start. Moving to another path costs only as much as the two paths differ.
class PathTree {
 public:
  [[nodiscard]] Position size() const { return static_cast<Position>(events_.size()); }
  const PathEvent& operator[](Position position) const { return events_[position]; }
  /// The last step before `position`, or `nowhere`.
  [[nodiscard]] Position step_before(Position position) const;
  /// The path's steps and its constraint.
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] std::span<const solver::ExprId> conditions() const { return conditions_; }

  /// From now on the paths hold each step's `Event` too, with a position for its `source`.
  void keep_records() { keeps_records_ = true; }
  [[nodiscard]] bool keeps_records() const { return keeps_records_; }
  [[nodiscard]] std::span<const Event> records() const { return records_; }

  /// With no `record`, the event gets one that has only what `event` says.
  void push(const PathEvent& event, const Event* record = nullptr);
  PathEvent pop();
  void truncate(Position length);

  /// Keeps the path's first `length` events until `release`.
  PathId hold(Position length) { return hold(prefix(length)); }
  PathId hold(PathId path);
  void release(PathId path);
  void go_to(PathId path);

  /// How many events have stayed in place since the last call.
  Position take_unchanged();
  /// The steps tried in place of the one at `position`, which all paths with that prefix share.
  std::vector<Sibling>& tried_at(Position position) { return tried_after(prefix(position)); }

  // Paths other than the current one.
  /// The new path is held.
  PathId extend(PathId path, const PathEvent& event, const Event* record);
  PathId parent_of(PathId path) { return node(path).parent; }
  const PathEvent& end_of(PathId path) { return node(path).event; }
  const Event& record_of(PathId path) { return node_records_[index(path)]; }
  std::vector<Sibling>& tried_after(PathId path) { return node(path).tried; }

  /// In all paths, the empty one included.
  [[nodiscard]] std::size_t events_held() const { return nodes_.size() - free_.size(); }

 private:
  struct TreeNode {
    PathEvent event;
    PathId parent = PathId::empty;
    Position length = 0;
    /// How many children and holders the node has. The current path holds each of `prefixes_`.
    std::uint32_t references = 0;
    std::vector<Sibling> tried;
  };

  TreeNode& node(PathId path) { return nodes_[index(path)]; }
  bool is_live(PathId path) { return path == PathId::empty || node(path).references > 0; }
  PathId prefix(Position length);

  std::vector<PathEvent> events_;
  bool keeps_records_ = false;
  std::vector<Event> records_;
  std::vector<Move> moves_;
  std::vector<solver::ExprId> conditions_;
  /// The prefixes of the current path by their length, as far as anyone has asked for them.
  std::vector<PathId> prefixes_{PathId::empty};
  Position unchanged_ = 0;

  std::vector<TreeNode> nodes_{1};
  std::vector<Event> node_records_;
  std::vector<PathId> free_;
  std::vector<PathId> descent_;
};

}  // namespace heddle::search
