#include "search/frontier.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "support/check.hpp"

namespace heddle::search {
namespace {

bool is_deeper(const Task& a, const Task& b) { return a.position > b.position; }

template <class T>
T take_last(std::vector<T>& items) {
  T item = std::move(items.back());
  items.pop_back();
  return item;
}

}  // namespace

Frontier::Frontier(const SearchContext& context, Order order) : order_(order), random_(context.options.seed) {
  if (order == Order::coverage) distance_.emplace(context.program, context.covered);
}

void Frontier::push(Task task, bool is_urgent) {
  size_++;
  if (is_urgent || order_ == Order::dfs) {
    stack_.push_back(std::move(task));
  } else if (order_ == Order::coverage) {
    push_by_coverage(std::move(task));
  } else {
    tasks_.push_back(std::move(task));
    if (order_ == Order::bfs) std::ranges::push_heap(tasks_, is_deeper);
  }
}

Task Frontier::pop() {
  HEDDLE_CHECK(!empty());
  size_--;
  if (!stack_.empty()) return take_last(stack_);
  if (order_ == Order::coverage) return pop_by_coverage();
  if (order_ == Order::random) return take_any(tasks_);
  std::ranges::pop_heap(tasks_, is_deeper);
  return take_last(tasks_);
}

std::vector<const Task*> Frontier::list() const {
  std::vector<const Task*> all;
  const auto add = [&](const std::vector<Task>& tasks) {
    for (const Task& task : tasks) all.push_back(&task);
  };
  add(tasks_);
  for (const Group& group : groups_) add(group.tasks);
  add(stack_);
  return all;
}

void Frontier::clear() {
  tasks_.clear();
  for (Group& group : groups_) group.tasks.clear();
  stack_.clear();
  turns_.clear();
  size_ = 0;
}

Task Frontier::take_any(std::vector<Task>& tasks) {
  std::swap(tasks[random_() % tasks.size()], tasks.back());
  return take_last(tasks);
}

/// A group is served at a rate that falls with its distance from new code, so none starves.
Frontier::Turn Frontier::next_turn(std::size_t number) const {
  const Group& group = groups_[number];
  const unsigned distance = group.kind == Task::Kind::decision ? distance_->from(group.site, group.side)
                                                               : distance_->from(group.site);
  return {.due = (group.served + 1) * (distance + 1), .group = number};
}

void Frontier::add_turn(std::size_t group) {
  turns_.push_back(next_turn(group));
  std::ranges::push_heap(turns_, std::greater{});
}

void Frontier::push_by_coverage(Task task) {
  const auto [entry, is_new] =
      group_numbers_.try_emplace({task.move.site, task.kind, task.side}, groups_.size());
  if (is_new) groups_.push_back({.site = task.move.site, .kind = task.kind, .side = task.side});
  Group& group = groups_[entry->second];
  if (group.tasks.empty()) add_turn(entry->second);
  group.tasks.push_back(std::move(task));
}

Task Frontier::pop_by_coverage() {
  distance_->refresh();
  while (true) {
    HEDDLE_CHECK(!turns_.empty());
    std::ranges::pop_heap(turns_, std::greater{});
    const Turn turn = take_last(turns_);
    Group& group = groups_[turn.group];
    std::optional<Task> task;
    if (next_turn(turn.group) <= turn) {
      group.served++;
      task = take_any(group.tasks);
    }
    if (!group.tasks.empty()) add_turn(turn.group);
    if (task) return std::move(*task);
  }
}

}  // namespace heddle::search
