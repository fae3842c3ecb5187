#include "findings/stronger_orders.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "consistency/check.hpp"
#include "findings/race_order.hpp"
#include "findings/stale_reads.hpp"
#include "support/deadline.hpp"

namespace heddle::findings {
namespace {

using report::StrongerOrder;
using Kind = StrongerOrder::Operation;

constexpr unsigned max_trials = 20'000;
constexpr Seconds max_time{1};

/// An atomic operation of the source. Inlining and unrolling may have given it several sites.
struct Operation {
  SourceLine place;
  Kind kind = Kind::load;
  MemoryOrder order = MemoryOrder::relaxed;
  std::vector<std::size_t> steps;
};

/// None unless the step has an order that could be stronger.
std::optional<Kind> kind_of(const Event& step) {
  if (step.order == MemoryOrder::plain || step.order == MemoryOrder::seq_cst) return std::nullopt;
  if (step.has(Event::check)) return std::nullopt;
  if (step.kind == EventKind::fence) return Kind::fence;
  if (!is_memory_access(step.intent)) return std::nullopt;
  switch (step.kind) {
    case EventKind::read: return step.has(Event::failed) ? Kind::failed_compare_exchange : Kind::load;
    case EventKind::write: return Kind::store;
    case EventKind::update: return step.has(Event::attempt) ? Kind::compare_exchange : Kind::update;
    default: return std::nullopt;
  }
}

/// The function that the user's line calls at the site; empty if the site is that line's own code.
std::string_view callee_at(const ProgramMap& program, const Site& site) {
  const auto is_users = [&](std::uint32_t line) { return program.lines[line].in_user_code; };
  const auto own_line = std::ranges::find_if(site.lines, is_users);
  if (own_line != site.lines.begin()) return program.lines[*std::prev(own_line)].function;
  if (site.kind != SiteKind::call) return {};
  const auto callee = std::ranges::find(program.functions, site.name, &Function::symbol);
  return callee == program.functions.end() ? std::string_view() : callee->name;
}

/// The user cannot choose the orders inside `shared_ptr`, a semaphore or the like.
bool is_inside_standard_library(const ProgramMap& program, SiteId site) {
  const std::string_view callee = callee_at(program, program[site]);
  return callee.starts_with("std::") && !callee.starts_with("std::atomic") &&
         !callee.starts_with("std::__atomic");
}

/// In the order of the source.
std::vector<Operation> operations_of(const ProgramMap& program, std::span<const Event> events) {
  std::map<std::tuple<std::string_view, unsigned, unsigned, Kind, MemoryOrder>, Operation> by_place;
  for (std::size_t i = 0; i < events.size(); i++) {
    const Event& step = events[i];
    const std::optional<Kind> kind = kind_of(step);
    const SourceLine* place = kind ? program.line_of(step.site) : nullptr;
    if (place == nullptr || !place->in_user_code) continue;
    Operation& operation = by_place[{place->file, place->line, place->column, *kind, step.order}];
    if (operation.steps.empty()) operation = {.place = *place, .kind = *kind, .order = step.order};
    operation.steps.push_back(i);
  }
  std::vector<Operation> operations;
  operations.reserve(by_place.size());
  for (auto& [key, operation] : by_place)
    if (!is_inside_standard_library(program, events[operation.steps.front()].site))
      operations.push_back(std::move(operation));
  return operations;
}

/// Whether the language lets the operation have `order`, and that is stronger than its own.
bool can_rise_to(const Operation& operation, MemoryOrder order) {
  const bool only_reads = operation.kind == Kind::load || operation.kind == Kind::failed_compare_exchange;
  if (only_reads && releases(order)) return false;
  if (operation.kind == Kind::store && acquires(order)) return false;
  const bool is_no_weaker =
      acquires(order) >= acquires(operation.order) && releases(order) >= releases(operation.order);
  return is_no_weaker && order != operation.order;
}

unsigned strength_of(MemoryOrder order) {
  return unsigned{acquires(order)} + unsigned{releases(order)} + unsigned{order == MemoryOrder::seq_cst};
}

/// A stronger order never allows more. So a set of operations is enough if it is enough with `seq_cst`, and
/// the orders can be lowered afterwards.
class OrderSearch {
 public:
  /// The new order of each operation that changes, by the operation's index.
  using Changes = std::map<std::size_t, MemoryOrder>;

  OrderSearch(std::span<const Event> events, const Failure& failure, std::span<const Operation> operations)
      : events_(events.begin(), events.end()), failure_(failure), operations_(operations) {
    deadline_.set(after(max_time));
  }

  Changes search() {
    Changes all;
    for (std::size_t i = 0; i < operations_.size(); i++) all[i] = MemoryOrder::seq_cst;
    if (is_enough({}) || !is_enough(all)) return {};
    const Changes minimal = without_needless(all);
    if (is_spent()) return {};
    best_ = lowered(minimal);

    // An operation that all the others cannot make up for is in every set.
    Changes needed;
    for (const auto& [operation, order] : all) {
      if (minimal.contains(operation) && !is_enough(without(all, operation))) {
        needed[operation] = order;
      } else {
        optional_.push_back(operation);
      }
    }
    for (std::size_t size = needed.size(); size <= best_.size(); size++) try_supersets(needed, 0, size);
    return best_;
  }

 private:
  [[nodiscard]] bool is_spent() const { return trials_ >= max_trials || deadline_.passed(); }

  static Changes without(Changes changes, std::size_t operation) {
    changes.erase(operation);
    return changes;
  }

  static std::pair<std::size_t, unsigned> cost_of(const Changes& changes) {
    unsigned strength = 0;
    for (const auto& [operation, order] : changes) strength += strength_of(order);
    return {changes.size(), strength};
  }

  void set_order(const Operation& operation, MemoryOrder order) {
    for (const std::size_t position : operation.steps) {
      Event& step = events_[position];
      step.order = order;
      if (operation.kind == Kind::compare_exchange) step.success_order = order;
      if (operation.kind == Kind::failed_compare_exchange) step.failure_order = order;
    }
  }

  /// False once the search is spent.
  bool is_enough(const Changes& changes) {
    if (is_spent()) return false;
    trials_++;
    for (const auto& [operation, order] : changes) set_order(operations_[operation], order);
    const bool ends_race = failure_.kind == FindingKind::data_race && would_be_ordered(events_, failure_);
    const bool is_ruled_out = ends_race || !consistency::is_consistent(events_);
    for (const auto& [operation, order] : changes)
      set_order(operations_[operation], operations_[operation].order);
    return is_ruled_out;
  }

  Changes without_needless(Changes changes) {
    for (std::size_t operation = 0; operation < operations_.size(); operation++)
      if (Changes fewer = without(changes, operation); is_enough(fewer)) changes = std::move(fewer);
    return changes;
  }

  Changes lowered(Changes changes) {
    for (auto& [operation, order] : changes) {
      for (const MemoryOrder weaker : {MemoryOrder::acquire, MemoryOrder::release, MemoryOrder::acq_rel}) {
        if (!can_rise_to(operations_[operation], weaker)) continue;
        order = weaker;
        if (is_enough(changes)) break;
        order = MemoryOrder::seq_cst;
      }
    }
    return changes;
  }

  /// Tries each way to fill `changes` up to `size` with the optional operations from `first` on.
  void try_supersets(Changes& changes, std::size_t first, std::size_t size) {
    if (changes.size() == size) {
      if (!is_enough(changes)) return;
      Changes candidate = lowered(changes);
      if (cost_of(candidate) < cost_of(best_)) best_ = std::move(candidate);
      return;
    }
    const std::size_t missing = size - changes.size();
    for (std::size_t i = first; i + missing <= optional_.size() && !is_spent(); i++) {
      changes[optional_[i]] = MemoryOrder::seq_cst;
      try_supersets(changes, i + 1, size);
      changes.erase(optional_[i]);
    }
  }

  std::vector<Event> events_;
  const Failure& failure_;
  std::span<const Operation> operations_;
  std::vector<std::size_t> optional_;
  Changes best_;
  Deadline deadline_;
  unsigned trials_ = 0;
};

}  // namespace

std::vector<StrongerOrder> stronger_orders(const ProgramMap& program, const Trace& trace,
                                           const Failure& failure) {
  const std::span<const Event> events = events_before(trace, failure);
  if (failure.kind != FindingKind::data_race && std::ranges::none_of(events, is_stale)) return {};
  const std::vector<Operation> operations = operations_of(program, events);
  if (operations.empty()) return {};
  std::vector<StrongerOrder> result;
  for (const auto& [number, order] : OrderSearch(events, failure, operations).search()) {
    const Operation& operation = operations[number];
    result.push_back({operation.place, operation.kind, operation.order, order});
  }
  return result;
}

}  // namespace heddle::findings
