#include "search/path_tree.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace heddle::search {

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

PathId PathTree::extend(PathId path, const Mark& mark) {
  if (free_.empty()) {
    free_.push_back(static_cast<PathId>(nodes_.size()));
    nodes_.emplace_back();
  }
  const PathId longer = free_.back();
  free_.pop_back();
  TreeNode& child = node(longer);
  child.mark = mark;
  child.parent = hold(path);
  child.length = node(path).length + 1;
  child.tried.clear();
  return hold(longer);
}

PathId PathTree::prefix(Position length) {
  while (prefixes_.size() <= length)
    prefixes_.push_back(extend(prefixes_.back(), marks_[prefixes_.size() - 1]));
  return prefixes_[length];
}

PathId PathTree::hold(PathId path) {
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
    prefixes_.push_back(hold(next));
    push(node(next).mark);
  }
}

Position PathTree::take_unchanged() { return std::exchange(unchanged_, size()); }

}  // namespace heddle::search
