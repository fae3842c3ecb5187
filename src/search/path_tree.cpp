#include "search/path_tree.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "support/check.hpp"

namespace heddle::search {
namespace {

Event record_from(const PathEvent& event) {
  return {.kind = event.kind, .thread = event.move.thread, .site = event.move.site, .before = event.value};
}

}  // namespace

void PathTree::push(const PathEvent& event, const Event* record) {
  if (keeps_records_) records_.push_back(record != nullptr ? *record : record_from(event));
  events_.push_back(event);
  if (event.is_step()) {
    moves_.push_back(event.move);
  } else {
    conditions_.push_back(event.condition);
  }
}

Position PathTree::step_before(Position position) const {
  for (Position end = position; end > 0; end--)
    if (events_[end - 1].is_step()) return end - 1;
  return nowhere;
}

PathEvent PathTree::pop() {
  HEDDLE_CHECK(!events_.empty());
  const PathEvent last = events_.back();
  truncate(size() - 1);
  return last;
}

void PathTree::truncate(Position length) {
  while (size() > length) {
    if (events_.back().is_step()) {
      moves_.pop_back();
    } else {
      conditions_.pop_back();
    }
    events_.pop_back();
    if (keeps_records_) records_.pop_back();
  }
  while (prefixes_.size() > std::size_t{length} + 1) {
    release(prefixes_.back());
    prefixes_.pop_back();
  }
  unchanged_ = std::min(unchanged_, length);
}

PathId PathTree::extend(PathId path, const PathEvent& event, const Event* record) {
  if (free_.empty()) {
    free_.push_back(static_cast<PathId>(nodes_.size()));
    nodes_.emplace_back();
  }
  const PathId longer = free_.back();
  free_.pop_back();
  TreeNode& child = node(longer);
  HEDDLE_CHECK(child.references == 0);
  child.references = 1;
  child.event = event;
  child.parent = hold(path);
  child.length = node(path).length + 1;
  child.tried.clear();
  if (keeps_records_) {
    node_records_.resize(nodes_.size());
    node_records_[index(longer)] = *record;
  }
  return longer;
}

PathId PathTree::prefix(Position length) {
  HEDDLE_CHECK(length <= size());
  while (prefixes_.size() <= length) {
    const std::size_t next = prefixes_.size() - 1;
    prefixes_.push_back(extend(prefixes_.back(), events_[next], keeps_records_ ? &records_[next] : nullptr));
  }
  return prefixes_[length];
}

PathId PathTree::hold(PathId path) {
  HEDDLE_CHECK(is_live(path));
  node(path).references++;
  return path;
}

void PathTree::release(PathId path) {
  while (true) {
    TreeNode& released = node(path);
    HEDDLE_CHECK(released.references > 0);
    released.references--;
    if (is_live(path)) return;
    free_.push_back(path);
    path = released.parent;
  }
}

void PathTree::go_to(PathId path) {
  HEDDLE_CHECK(is_live(path));
  descent_.clear();
  while (node(path).length >= prefixes_.size() || prefixes_[node(path).length] != path) {
    descent_.push_back(path);
    path = node(path).parent;
  }
  truncate(node(path).length);
  for (const PathId next : std::views::reverse(descent_)) {
    prefixes_.push_back(hold(next));
    push(node(next).event, keeps_records_ ? &record_of(next) : nullptr);
  }
}

Position PathTree::take_unchanged() { return std::exchange(unchanged_, size()); }

}  // namespace heddle::search
