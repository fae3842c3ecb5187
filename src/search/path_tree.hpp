#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/happens_before.hpp"
#include "solver/expression_pool.hpp"
#include "trace/test.hpp"

namespace heddle::search {

/// What a search remembers of one event: enough to bring it about again, and how the search came to it.
struct Mark {
  enum class Role : std::uint8_t {
    /// The runner chose it.
    chosen,
    /// It was moved here, because it happens before the next `overtaker`.
    carried,
    /// It was moved ahead of a step that it raced with.
    overtaker,
  };

  /// For a decision too.
  Move move;
  /// For a step that was moved, it may be what the step was in its old place.
  EventKind kind = EventKind::start;
  Role role = Role::chosen;
  /// For an overtaker, the thread that it overtook, if that must take the next step.
  ThreadId follower = ThreadId::none;
  /// How many other outcomes of this decision or step, after the same prefix, come before this one.
  std::uint16_t outcome = 0;
  /// Likewise for other threads' steps in its place; see `PathTree::tried_at`.
  std::uint16_t elders = 0;
  /// For an overtaker, the one before it that overtook the same step.
  Position rival = nowhere;
  /// For a decision, what held, and what held in any of the earlier outcomes.
  solver::ExprId condition = solver::ExprId::none;
  solver::ExprId earlier = solver::ExprId::never;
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

/// The path that a search is on, and the paths that it must come back to. Those share their prefixes, and
/// each is dropped when nobody holds it any more, so a depth-first search needs no more memory at its end
/// than at its start. Moving to another path costs only as much as the two differ.
class PathTree {
 public:
  [[nodiscard]] Position size() const { return static_cast<Position>(marks_.size()); }
  const Mark& operator[](Position position) const { return marks_[position]; }
  [[nodiscard]] std::span<const Mark> marks() const { return marks_; }
  /// The path's steps and its constraint.
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] std::span<const solver::ExprId> conditions() const { return conditions_; }

  void push(const Mark& mark);
  Mark pop();
  void truncate(Position length);

  /// Keeps the path's first `length` marks until `release`.
  PathId hold(Position length) { return hold(prefix(length)); }
  PathId hold(PathId path);
  void release(PathId path);
  void go_to(PathId path);

  /// How many marks have stayed in place since the last call.
  Position take_unchanged();
  /// The steps tried in place of the one at `position`, which all paths with that prefix share.
  std::vector<Sibling>& tried_at(Position position) { return tried_after(prefix(position)); }

  // Paths other than the current one.
  /// The new path is held.
  PathId extend(PathId path, const Mark& mark);
  PathId parent_of(PathId path) { return node(path).parent; }
  const Mark& end_of(PathId path) { return node(path).mark; }
  std::vector<Sibling>& tried_after(PathId path) { return node(path).tried; }

  /// In all paths.
  [[nodiscard]] std::size_t marks_held() const { return nodes_.size() - free_.size(); }

 private:
  struct TreeNode {
    Mark mark;
    PathId parent = PathId::empty;
    Position length = 0;
    /// Its children, its holders, and the current path.
    std::uint32_t users = 0;
    std::vector<Sibling> tried;
  };

  TreeNode& node(PathId path) { return nodes_[index(path)]; }
  PathId prefix(Position length);

  std::vector<Mark> marks_;
  std::vector<Move> moves_;
  std::vector<solver::ExprId> conditions_;
  /// The prefixes of the current path by their length, as far as anyone has asked for them.
  std::vector<PathId> prefixes_{PathId::empty};
  Position unchanged_ = 0;

  std::vector<TreeNode> nodes_{1};
  std::vector<PathId> free_;
  std::vector<PathId> descent_;
};

}  // namespace heddle::search
