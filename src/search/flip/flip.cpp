#include "search/flip/flip.hpp"

#include <algorithm>

#include "search/flip/bounded.hpp"
#include "support/check.hpp"

namespace heddle::search {
namespace {

/// An attempt may succeed in its new place, so it counts as a write.
Sibling sibling_for(const Event& step) {
  if (step.kind == EventKind::expire) return sibling_for(step_awaited_until(step));
  const bool may_write = step.has(Event::attempt) && step.access == Access::read;
  return {.footprint = step.footprint,
          .thread = step.thread,
          .access = may_write ? Access::write : step.access,
          .kind = step.intent};
}

std::shared_ptr<const std::vector<std::uint32_t>> share(std::vector<std::uint32_t> threads) {
  return threads.empty() ? nullptr : std::make_shared<std::vector<std::uint32_t>>(std::move(threads));
}

bool wakes(const Sibling& step, const Sibling& sleeper) {
  return step.thread == sleeper.thread ||
         conflict({.access = step.access, .footprint = step.footprint},
                  {.access = sleeper.access, .footprint = sleeper.footprint});
}

}  // namespace

void Flip::analyse(const Trace& trace, NewPart new_part) {
  update_sleep_sets(trace, new_part.unchanged);
  races_.find(trace, new_part, [this, &trace](const Race& race) {
    if (races_.treat_attempt_as_write(trace, race)) start_over_with_more_conflicts();
    flip(trace, race);
  });
}

std::span<const Sibling> Flip::asleep_before(Position position) const {
  const std::size_t first = position == 0 ? 0 : sleep_set_ends_[position - 1];
  return std::span(sleepers_).subspan(first, sleep_set_ends_[position] - first);
}

void Flip::update_sleep_sets(const Trace& trace, Position from) {
  HEDDLE_CHECK(from < sleep_set_ends_.size());
  sleep_set_ends_.resize(from + 1);
  sleepers_.resize(sleep_set_ends_.back());
  for (Position position = from; position < trace.events.size(); position++) {
    const Event& event = trace.events[position];
    const auto keep = [&](Sibling sleeper) {
      if (event.kind == EventKind::expire) return;
      if (!event.is_step() || !wakes(sibling_for(event), sleeper)) sleepers_.push_back(sleeper);
    };
    // By index, because `keep` appends to the vector that holds the earlier set.
    const std::size_t inherited = asleep_before(position).size();
    for (std::size_t i = 0; i < inherited; i++) keep(asleep_before(position)[i]);
    for (std::size_t i = 0; i < path_[position].explored_siblings; i++) {
      const std::vector<Sibling>& tried = path_.tried_at(position);
      HEDDLE_CHECK(i < tried.size());
      if (sleeps(position, tried[i])) keep(tried[i]);
    }
    sleep_set_ends_.push_back(sleepers_.size());
  }
}

void Flip::flip(const Trace& trace, const Race& race) {
  const std::span<const Event* const> steps = initials(trace, race);
  if (std::ranges::none_of(steps,
                           [&](const Event* step) { return is_settled(trace, race.first, step->thread); }))
    try_instead(trace, race.first, *steps.front(), race.may_block);
}

std::span<const Event* const> Flip::initials(const Trace& trace, const Race& race) {
  const HappensBefore& order = races_.order();
  initials_.clear();
  for (std::size_t number = 0; number < race.past.size(); number++) {
    if (race.past[number] <= race.first + 1) continue;
    const auto thread = static_cast<ThreadId>(number);
    const Position step = *std::ranges::upper_bound(order.steps_of(thread), race.first);
    // The step can come first if its past holds nothing after the race's first step but itself.
    const auto is_late = [&](Position end) { return end > race.first + 1; };
    if (std::ranges::count_if(order.past_of(step), is_late) == 1) initials_.push_back(&trace.events[step]);
  }
  if (initials_.empty()) initials_.push_back(&race.second);
  return initials_;
}

bool Flip::is_settled(const Trace& trace, Position position, ThreadId thread) {
  const auto is_thread = [&](const Sibling& sibling) { return sibling.thread == thread; };
  return trace.events[position].thread == thread || std::ranges::any_of(asleep_before(position), is_thread) ||
         std::ranges::any_of(path_.tried_at(position), is_thread);
}

void Flip::try_instead(const Trace& trace, Position position, const Event& step, bool may_block) {
  // Each thread is tried at most once at a place, and never while it sleeps.
  HEDDLE_CHECK(!is_settled(trace, position, step.thread));
  std::vector<Sibling>& tried = path_.tried_at(position);
  if (tried.empty()) tried.push_back(sibling_for(trace.events[position]));
  Task task{.kind = Task::Kind::race,
            .may_block = may_block,
            .explored_siblings = static_cast<std::uint16_t>(tried.size()),
            .position = position,
            .move = {step.thread, 0, step.site}};
  const Sibling next = sibling_for(step);
  std::vector<std::uint32_t> asleep;
  for (const Sibling& sleeper : asleep_before(position))
    if (!wakes(next, sleeper)) asleep.push_back(index(sleeper.thread));
  for (const Sibling& sibling : tried)
    if (sleeps(position, sibling) && !wakes(next, sibling)) asleep.push_back(index(sibling.thread));
  task.detail = share(std::move(asleep));
  tried.push_back(next);
  add(std::move(task), position);
}

bool Flip::reverse(const Task& race) {
  HEDDLE_CHECK(race.position == path_.size());
  path_.push({.move = race.move, .explored_siblings = race.explored_siblings});
  return true;
}

void Flip::complete_task(Task& outcome) {
  std::vector<std::uint32_t> asleep;
  for (const Sibling& sleeper : asleep_before(outcome.position + 1)) asleep.push_back(index(sleeper.thread));
  outcome.detail = share(std::move(asleep));
}

/// Tasks below a step share what has been tried in its place.
bool Flip::is_independent(const Task& task) {
  path_.go_to(task.path);
  return task.kind == Task::Kind::decision && path_.moves().empty();
}

void Flip::complete_test(const Task& task, Test& test) {
  std::vector<ThreadId>& asleep = std::get<Continue>(test.policy).asleep;
  asleep.clear();
  if (!task.detail) return;
  for (const std::uint32_t thread : *task.detail) asleep.push_back(static_cast<ThreadId>(thread));
}

std::unique_ptr<Strategy> make_flip(SearchContext& context) {
  const Order order = context.options.order.value_or(Order::dfs);
  if (context.options.preemptions) return make_bounded(context, order, *context.options.preemptions);
  return std::make_unique<Flip>(context, order, Spinning::stops);
}

}  // namespace heddle::search
