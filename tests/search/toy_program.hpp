#pragma once

#include <algorithm>
#include <vector>

#include "trace/program_map.hpp"
#include "trace/test.hpp"
#include "trace/trace.hpp"

namespace heddle::toy {

struct Step {
  Access access = Access::read;
  std::uint64_t address = 0;
};

/// Stands in for a runner, so that traces depend on no compiler and no runtime. All threads exist from the
/// start and never block. After the prefix, the running thread goes on, and then the lowest that is not
/// asleep.
///
/// The files in units/ were written for these traces and this map, so neither may change.
class Program {
 public:
  /// Before any step, the first thread branches on each of `branches` inputs.
  explicit Program(std::vector<std::vector<Step>> threads, std::uint32_t branches = 0)
      : threads_(std::move(threads)), branches_(branches), names_(1) {
    for (std::size_t child = 0; child + 1 < threads_.size(); child++)
      names_.push_back({ThreadId::main, static_cast<std::uint16_t>(child)});
    map_.lines = {{.file = "toy.c", .line = 1, .in_user_code = true}};
    map_.sites.push_back({.kind = SiteKind::block, .block = block, .lines = {0}});
    map_.sites.push_back({.kind = SiteKind::atomic, .block = block, .lines = {0}});
    map_.sites.push_back({.kind = SiteKind::call, .block = block, .name = "__assert_fail", .lines = {0}});
    map_.functions = {{"main", "main", block}};
  }

  [[nodiscard]] const ProgramMap& map() const { return map_; }

  /// The trace lasts until the next run.
  Trace run(const Test& test, std::vector<ThreadId> asleep) {
    events_.clear();
    nodes_.assign(1, {});
    inputs_.clear();
    taken_.assign(threads_.size(), 0);
    running_ = ThreadId::main;
    for (std::uint32_t ordinal = 0; ordinal < branches_; ordinal++) branch(test, ordinal);
    for (const Move& move : test.prefix)
      if (can_go_on(move.thread)) take(move.thread);
    for (ThreadId thread = pick(asleep); thread != ThreadId::none; thread = pick(asleep)) {
      take(thread);
      std::erase_if(asleep, [&](ThreadId sleeper) {
        return can_go_on(sleeper) && conflict(events_.back(), next_step(sleeper));
      });
    }
    Trace trace{.events = events_, .nodes = nodes_, .inputs = inputs_, .threads = names_};
    trace.outcome = pick({}) == ThreadId::none ? Outcome::exited : Outcome::asleep;
    return trace;
  }

 private:
  static constexpr SiteId block{1};
  static constexpr SiteId site{2};

  void branch(const Test& test, std::uint32_t ordinal) {
    const Variable variable{.ordinal = ordinal, .width = 1};
    const auto given = std::ranges::find(test.inputs, variable, &InputValue::variable);
    const Bits value = given != test.inputs.end() ? given->value : 0;
    const auto node = static_cast<NodeId>(nodes_.size());
    nodes_.push_back(
        {.op = Op::variable, .width = 1, .symbolic = true, .operands = {NodeId{ordinal}}, .value = value});
    inputs_.push_back({.variable = variable, .node = node, .value = value});
    events_.push_back({.kind = EventKind::branch, .site = site, .expression = node, .before = value != 0});
  }

  [[nodiscard]] bool can_go_on(ThreadId thread) const {
    return taken_[index(thread)] < threads_[index(thread)].size();
  }

  [[nodiscard]] ThreadId pick(const std::vector<ThreadId>& asleep) const {
    if (can_go_on(running_) && std::ranges::count(asleep, running_) == 0) return running_;
    for (std::size_t number = 0; number < threads_.size(); number++) {
      const auto thread = static_cast<ThreadId>(number);
      if (can_go_on(thread) && std::ranges::count(asleep, thread) == 0) return thread;
    }
    return ThreadId::none;
  }

  [[nodiscard]] Event next_step(ThreadId thread) const {
    const std::uint32_t ordinal = taken_[index(thread)];
    const Step step = threads_[index(thread)][ordinal];
    const EventKind kind = step.access == Access::read ? EventKind::read : EventKind::write;
    return {.kind = kind,
            .intent = kind,
            .access = step.access,
            .thread = thread,
            .ordinal = ordinal,
            .site = site,
            .footprint = {step.address, 1}};
  }

  void take(ThreadId thread) {
    Event step = next_step(thread);
    if (thread != running_ && can_go_on(running_)) step.flags = Event::preempts;
    for (std::uint32_t position = 0; position < events_.size(); position++) {
      if (events_[position].access == Access::write && events_[position].footprint == step.footprint)
        step.source = EventId{position};
    }
    events_.push_back(step);
    taken_[index(thread)]++;
    running_ = thread;
  }

  std::vector<std::vector<Step>> threads_;
  std::uint32_t branches_;
  std::vector<ThreadName> names_;
  ProgramMap map_;

  std::vector<Event> events_;
  std::vector<Node> nodes_;
  std::vector<Input> inputs_;
  std::vector<std::uint32_t> taken_;
  ThreadId running_ = ThreadId::main;
};

}  // namespace heddle::toy
