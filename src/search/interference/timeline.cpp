#include "search/interference/timeline.hpp"

#include <algorithm>
#include <cstdlib>

namespace heddle::search::interference {
namespace {

using enum EventKind;

/// What another thread could do to let the operation have its outcome, but for releasing a lock.
std::uint8_t services_for(const Action& action) {
  const auto bit = [](Service service) { return static_cast<std::uint8_t>(1U << index(service)); };
  switch (action.kind) {
    case lock:
    case lock_shared: return action.fails ? bit(Service::acquire) : 0;
    case take: return bit(action.fails ? Service::acquire : Service::release);
    case resume: return bit(action.fails ? Service::wait : Service::wake);
    case arrive: return bit(Service::wake);
    default: return 0;
  }
}

bool changes_object(const Timeline::Operation& operation) {
  return operation.kind == write || (operation.kind >= lock && operation.kind <= arrive);
}

}  // namespace

const Timeline& TimelineBuilder::build(const Scenario& scenario) {
  scenario_ = &scenario;
  timeline_.strands.clear();
  timeline_.steps.clear();
  timeline_.operations.clear();
  timeline_.readers.clear();
  timeline_.rules.assign(1, {});
  timeline_.needs.clear();
  timeline_.state.assign(1, 0);
  timeline_.spurious_failures = 0;
  object_slots_.clear();
  write_slots_.clear();
  sync_numbers_.clear();
  sync_objects_.clear();
  created_after_.clear();
  for (const Scenario::Strand& strand : scenario.strands()) add_strand(strand);
  link_threads();
  list_object_needs();
  return timeline_;
}

void TimelineBuilder::add_strand(const Scenario::Strand& strand) {
  const std::uint32_t first_operation = timeline_.operations.size();
  timeline_.strands.push_back(
      {.thread = strand.thread, .first_step = static_cast<std::uint32_t>(timeline_.steps.size())});
  for (const ActionId id : scenario_->actions().subspan(strand.first, strand.end - strand.first))
    add_action(id);
  count_changes(first_operation);
  // The rest of an atomic section will run with it, so the scenario must say what that does.
  if (forest_[strand.tip].is_in_section && &strand != scenario_->strands().data()) {
    const Need end = {forest_.object_of(strand.thread), Service::finish_section};
    timeline_.operations.push_back({.kind = section, .rule = add_rule(end, true)});
    timeline_.steps.back().end++;
  }
}

void TimelineBuilder::add_action(ActionId id) {
  const Action& action = forest_[id];
  if (action.role != Action::Role::step && action.role != Action::Role::glued) return;
  if (action.role == Action::Role::step) {
    if (forest_[action.parent].is_in_section && action.kind != start)
      timeline_.steps.back().keeps_turn = true;
    const Move move = {action.thread, action.kind == choose && action.fails, action.site};
    timeline_.steps.push_back({move, static_cast<std::uint32_t>(timeline_.operations.size())});
    timeline_.strands.back().step_count++;
  }
  if (action.is_wildcard) {
    // It asks nothing.
  } else if (action.kind == read) {
    for (const AccessId access : action.accesses()) add_read(access);
  } else if (action.kind == write) {
    for (const AccessId access : action.accesses()) {
      timeline_.operations.push_back(
          {.kind = write, .object = slot_of(forest_[access].cell), .source = slot_of(access)});
    }
  } else if (action.kind == start) {
    const ThreadId creator = forest_[action.parent].thread;
    timeline_.operations.push_back({.kind = start, .source = index(creator), .amount = index(action.thread)});
  } else if (action.kind == create) {
    created_after_.set(action.other, timeline_.strands.back().step_count);
  } else if (action.kind == join) {
    add_join(action);
  } else if (action.kind == choose) {
    timeline_.spurious_failures += action.fails;
  } else if (action.object != ObjectId::none) {
    add_synchronisation(action);
  }
  timeline_.steps.back().end = timeline_.operations.size();
}

void TimelineBuilder::add_read(AccessId id) {
  const CellAccess& access = forest_[id];
  const Slot cell = slot_of(access.cell);
  const AccessId interference = scenario_->interference_at(id);
  const AccessId write = interference != AccessId::none ? interference : access.local_source;
  const Slot source = write != AccessId::none ? slot_of(write) : cell + Timeline::first_content;
  const RuleId rule =
      interference != AccessId::none ? RuleId::none : add_rule({.object = access.cell, .read = id});
  timeline_.operations.push_back({.kind = read, .rule = rule, .object = cell, .source = source});
  timeline_.readers.push_back({source, rule, static_cast<std::uint32_t>(timeline_.strands.size() - 1),
                               timeline_.strands.back().step_count - 1});
}

void TimelineBuilder::add_join(const Action& action) {
  const Scenario::Strand* joined = scenario_->strand_of(action.other);
  if (joined != nullptr && forest_[joined->tip].role == Action::Role::end) {
    timeline_.operations.push_back({.kind = join, .source = index(action.other)});
  } else {
    const Need end = {forest_.object_of(action.other), Service::finish};
    timeline_.operations.push_back({.kind = section, .rule = add_rule(end, true)});
  }
}

void TimelineBuilder::add_synchronisation(const Action& action) {
  const bool is_first_use = sync_numbers_.find(action.object) == nullptr;
  SyncObject& object = sync_object(action.object);
  const Slot slot = slot_of(action.object);
  if (is_first_use && action.kind <= give) {
    // What `main` does before its first `create` is no step, and it may still hold a lock from then.
    timeline_.state[slot] = static_cast<std::int32_t>(action.amount);
    if (action.kind < take) object.holders.assign(std::abs(timeline_.state[slot]), ThreadId::main);
  }
  object.wanted |= services_for(action);
  timeline_.state[slot + Timeline::failed_attempts] += action.fails;
  if ((action.kind == lock || action.kind == lock_shared) && !action.fails)
    object.holders.push_back(action.thread);
  if (action.kind == unlock || action.kind == unlock_shared) {
    const auto holder = std::ranges::find(object.holders, action.thread);
    if (holder != object.holders.end()) object.holders.erase(holder);
  }

  timeline_.operations.push_back({action.kind, action.fails, object.rule, slot, 0, action.amount});
}

void TimelineBuilder::count_changes(std::uint32_t first_operation) {
  const auto operations = std::span(timeline_.operations).subspan(first_operation);
  own_changes_.assign(timeline_.state.size(), 0);
  for (auto operation = operations.rbegin(); operation != operations.rend(); ++operation) {
    if (!changes_object(*operation)) continue;
    operation->own_changes_left = ++own_changes_[operation->object];
    timeline_.state[operation->object + Timeline::changes_left]++;
  }
}

/// Until now these operations have named threads, since not every strand had its steps.
void TimelineBuilder::link_threads() {
  for (Timeline::Operation& operation : timeline_.operations) {
    if (operation.kind != start && operation.kind != join) continue;
    operation.source =
        scenario_->strand_of(static_cast<ThreadId>(operation.source)) - scenario_->strands().data();
    operation.amount = operation.kind == join
                           ? timeline_.strands[operation.source].step_count
                           : created_after_.value_or(static_cast<ThreadId>(operation.amount), 0);
  }
}

void TimelineBuilder::list_object_needs() {
  for (const SyncObject& object : sync_objects_) {
    Timeline::Rule& rule = timeline_.rules[index(object.rule)];
    rule.first_need = timeline_.needs.size();
    for (unsigned service = 0; service < service_count; ++service) {
      if ((object.wanted >> service & 1) != 0)
        timeline_.needs.push_back({object.id, static_cast<Service>(service)});
    }
    for (const ThreadId holder : object.holders) {
      if (holder != scenario_->strands()[0].thread)
        timeline_.needs.push_back({object.id, Service::release, holder});
    }
    rule.need_count = timeline_.needs.size() - rule.first_need;
  }
}

Timeline::Slot TimelineBuilder::slot_of(ObjectId object) {
  if (const Slot* slot = object_slots_.find(object)) return *slot;
  const Slot slot = timeline_.state.size();
  timeline_.state.resize(slot + Timeline::object_size);
  object_slots_.set(object, slot);
  return slot;
}

Timeline::Slot TimelineBuilder::slot_of(AccessId write) {
  if (const Slot* slot = write_slots_.find(write)) return *slot;
  write_slots_.set(write, timeline_.state.size());
  timeline_.state.push_back(0);
  return timeline_.state.size() - 1;
}

TimelineBuilder::SyncObject& TimelineBuilder::sync_object(ObjectId id) {
  if (const std::uint32_t* number = sync_numbers_.find(id)) return sync_objects_[*number];
  sync_numbers_.set(id, sync_objects_.size());
  timeline_.rules.emplace_back();
  return sync_objects_.emplace_back(SyncObject{id, static_cast<RuleId>(timeline_.rules.size() - 1), 0, {}});
}

RuleId TimelineBuilder::add_rule(Need need, bool is_unmet) {
  timeline_.rules.push_back({static_cast<std::uint32_t>(timeline_.needs.size()), 1, is_unmet});
  timeline_.needs.push_back(need);
  return static_cast<RuleId>(timeline_.rules.size() - 1);
}

}  // namespace heddle::search::interference
