#include "search/path_tree.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace heddle {

void PathTree::push(const Mark& mark) {
  marks_.push_back(mark);
  if (mark.is_step()) {
    moves_.push_back(mark.move);
  } else {
    conditions_.push_back(mark.condition);
  }
}

Mark PathTree::pop() {
  const Mark last = marks_.back();
  truncate(size() - 1);
  return last;
}

void PathTree::truncate(Position length) {
  for (; size() > length; marks_.pop_back()) {
    if (marks_.back().is_step()) {
      moves_.pop_back();
    } else {
      conditions_.pop_back();
    }
  }
  for (; prefixes_.size() > std::size_t{length} + 1; prefixes_.pop_back()) release(prefixes_.back());
  unchanged_ = std::min(unchanged_, length);
}

PathId PathTree::prefix(Position length) {
  while (prefixes_.size() <= length) {
    if (free_.empty()) {
      free_.push_back(static_cast<PathId>(nodes_.size()));
      nodes_.emplace_back();
    }
    TreeNode& child = node(free_.back());
    child.length = static_cast<Position>(prefixes_.size());
    child.mark = marks_[child.length - 1];
    child.parent = prefixes_.back();
    child.users = 1;
    child.tried.clear();
    node(child.parent).users++;
    prefixes_.push_back(free_.back());
    free_.pop_back();
  }
  return prefixes_[length];
}

PathId PathTree::hold(Position length) {
  const PathId path = prefix(length);
  node(path).users++;
  return path;
}

void PathTree::release(PathId path) {
  for (; --node(path).users == 0 && path != PathId::empty; path = node(path).parent) free_.push_back(path);
}

void PathTree::go_to(PathId path) {
  descent_.clear();
  for (; node(path).length >= prefixes_.size() || prefixes_[node(path).length] != path;
       path = node(path).parent)
    descent_.push_back(path);
  truncate(node(path).length);
  for (const PathId next : std::views::reverse(descent_)) {
    node(next).users++;
    prefixes_.push_back(next);
    push(node(next).mark);
  }
}

Position PathTree::take_unchanged() { return std::exchange(unchanged_, size()); }

std::vector<Sibling>& PathTree::tried_at(Position position) { return node(prefix(position)).tried; }

}  // namespace heddle
