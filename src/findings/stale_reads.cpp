#include "findings/stale_reads.hpp"

#include <algorithm>

#include "consistency/check.hpp"

namespace heddle::findings {
namespace {

bool writes_cell(const Event& step) { return step.has(Event::on_cell) && step.kind != EventKind::read; }

/// For each step on a cell, its `StaleSteps::Step::rank`.
std::vector<std::size_t> ranks_of(std::span<const Event> events) {
  std::map<std::uint64_t, std::vector<std::size_t>> orders;
  std::map<std::size_t, std::size_t> write_read_by;
  for (std::size_t i = 0; i < events.size(); i++) {
    const Event& step = events[i];
    if (!step.has(Event::on_cell)) continue;
    std::vector<std::size_t>& order = orders[step.footprint.address];
    const std::size_t place = order.size() - std::min<std::size_t>(step.missed, order.size());
    if (writes_cell(step)) {
      order.insert(order.begin() + place, i);
    } else if (place > 0) {
      write_read_by[i] = order[place - 1];
    }
  }
  std::vector<std::size_t> ranks(events.size());
  for (const auto& [cell, order] : orders)
    for (std::size_t place = 0; place < order.size(); place++) ranks[order[place]] = place + 1;
  for (const auto& [read, write] : write_read_by) ranks[read] = ranks[write];
  return ranks;
}

}  // namespace

std::span<const Event> events_before(const Trace& trace, const Failure& failure) {
  return trace.events.first(std::min<std::size_t>(failure.position, trace.events.size()));
}

std::span<const Event> events_made(const Trace& trace) {
  const std::span<const Event> events = trace.events;
  if (trace.outcome != Outcome::diverged) return events;
  const auto last = std::ranges::find_if(events.rbegin(), events.rend(), &Event::is_step);
  const bool is_refused = last != events.rend() && last->kind == EventKind::update && is_stale(*last);
  return is_refused ? events.first(events.rend() - last - 1) : events;
}

bool is_allowed(const Trace& trace) { return consistency::is_consistent(events_made(trace)); }

bool is_allowed(const Trace& trace, const Failure& failure) {
  return consistency::is_consistent(events_before(trace, failure));
}

bool has_doubtful_stale_reads(const Trace& trace) {
  const auto asks_for_order = [](Range wanted) { return wanted.address >= memory_end; };
  return std::ranges::any_of(trace.racing, asks_for_order) && std::ranges::any_of(trace.events, is_stale);
}

Test without_stale_reads(Test test) {
  for (Move& move : test.prefix) move.missed = 0;
  return test;
}

StaleSteps::StaleSteps(std::span<const Event> events) {
  if (std::ranges::none_of(events, is_stale)) return;
  const std::vector<std::size_t> ranks = ranks_of(events);
  for (std::size_t i = 0; i < events.size(); i++) {
    const Event& step = events[i];
    if (!step.is_step()) continue;
    by_thread_[step.thread].push_back(steps_.size());
    steps_.push_back({step.footprint.address, ranks[i], writes_cell(step), is_stale(step)});
  }
}

void StaleSteps::carry_over(std::vector<Move>& schedule) const {
  std::map<ThreadId, std::size_t> moves_made;
  std::map<std::uint64_t, std::vector<std::size_t>> ranks_written;
  for (Move& move : schedule) {
    move.missed = 0;
    const auto of_thread = by_thread_.find(move.thread);
    if (of_thread == by_thread_.end()) continue;
    std::size_t& made = moves_made[move.thread];
    if (made == of_thread->second.size()) continue;
    const Step& step = steps_[of_thread->second[made]];
    made++;
    const auto is_newer = [&](std::size_t rank) { return rank > step.rank; };
    if (step.is_stale) move.missed = std::ranges::count_if(ranks_written[step.cell], is_newer);
    if (step.writes) ranks_written[step.cell].push_back(step.rank);
  }
}

void StaleSteps::hurry(std::vector<Move>& schedule, std::size_t stale) const {
  const Step& step = steps_.at(stale);
  const auto is_passed_over = [&](const Step& other) {
    return other.writes && other.cell == step.cell && other.rank > step.rank;
  };
  const auto first = std::find_if(steps_.begin(), steps_.begin() + stale, is_passed_over) - steps_.begin();
  const ThreadId thread = schedule[stale].thread;
  std::vector<Move> delayed;
  auto next = schedule.begin() + first;
  for (const Move& move : std::span(schedule).first(stale + 1).subspan(first)) {
    if (move.thread == thread) {
      *next = move;
      ++next;
    } else {
      delayed.push_back(move);
    }
  }
  std::ranges::copy(delayed, next);
  carry_over(schedule);
}

}  // namespace heddle::findings
