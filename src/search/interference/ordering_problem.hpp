#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/interference/scenario.hpp"
#include "trace/test.hpp"

namespace heddle::search::interference {

/// A constraint of an `OrderingProblem` that extending the scenario could lift: that nothing comes between a
/// local read and its source, or that a synchronisation object behaves as it does without further operations.
enum class RuleId : std::uint32_t { none = 0 };

/// The steps of a scenario and the rules of their order, in the form that `ScheduleSearch` works on.
struct OrderingProblem {
  /// A number in the state of a search.
  using Slot = std::uint32_t;

  struct Operation {
    EventKind kind = EventKind::start;
    bool fails = false;
    /// `none` for what no extension can lift.
    RuleId rule = RuleId::none;
    /// For memory, holds the slot of the cell's last write. For a lock or a semaphore, its state.
    Slot object = 0;
    /// For memory, counts the reads that have yet to take the value of the write: the read's source, or the
    /// operation itself. For `start` and `join`, the path that is waited for.
    Slot source = 0;
    /// As in `Action`. For `start` and `join`, how many steps that path must have taken.
    std::uint32_t amount = 0;
    /// How many operations that change the object its own thread has left, this one included.
    std::uint32_t own_changes_left = 0;
  };

  struct Step {
    Move move;
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    /// The thread's next step is in the same atomic section.
    bool keeps_turn = false;
  };

  struct ThreadPath {
    ThreadId thread = ThreadId::main;
    std::uint32_t first_step = 0;
    std::uint32_t step_count = 0;
  };

  /// A read, as seen from its source.
  struct Reader {
    Slot source = 0;
    RuleId rule = RuleId::none;
    std::uint32_t path = 0;
    std::uint32_t step = 0;
  };

  struct Rule {
    /// The rule's part of `needs`.
    std::uint32_t first_need = 0;
    std::uint32_t need_count = 0;
    /// The rule asks for an end that the scenario lacks, and so can never be met.
    bool is_unmet = false;
  };

  /// Holds one more than the path that is inside an atomic section.
  static constexpr Slot section_owner = 0;

  // The slots after an object's own.
  static constexpr Slot changes_left = 1;
  static constexpr Slot failed_attempts = 2;
  /// A cell has no attempts. There it counts the readers of what it holds at the start.
  static constexpr Slot first_content = 2;
  static constexpr Slot object_size = 3;

  [[nodiscard]] std::span<const Need> needs_of(RuleId id) const {
    return std::span(needs).subspan(rules[index(id)].first_need, rules[index(id)].need_count);
  }

  /// The sink's path is the first.
  std::vector<ThreadPath> paths;
  std::vector<Step> steps;
  std::vector<Operation> operations;
  std::vector<Reader> readers;
  std::vector<Rule> rules;
  std::vector<Need> needs;
  /// At the start, before the readers are counted.
  std::vector<std::int32_t> state;
  unsigned spurious_failures = 0;
};

/// Turns scenarios into ordering problems, and keeps its memory from one to the next.
class OrderingProblemBuilder {
 public:
  explicit OrderingProblemBuilder(Forest& forest) : forest_(forest) {}

  /// The scenario's actions must be listed. The problem lasts until the next call.
  const OrderingProblem& build(const Scenario& scenario);

 private:
  using Slot = OrderingProblem::Slot;

  struct SyncObject {
    ObjectId id = ObjectId::none;
    RuleId rule = RuleId::none;
    /// One bit for each `Service` that any thread could help with.
    std::uint8_t wanted = 0;
    /// The threads whose paths end while they hold the object.
    std::vector<ThreadId> holders;
  };

  void add_path(const Scenario::ThreadPath& path);
  void add_action(ActionId id);
  void add_read(AccessId read);
  void add_synchronisation(const Action& action);
  void add_join(const Action& action);
  void count_changes(std::uint32_t first_operation);
  void link_threads();
  void list_object_needs();

  Slot slot_of(ObjectId object);
  Slot slot_of(AccessId write);
  SyncObject& sync_object(ObjectId id);
  RuleId add_rule(Need need, bool is_unmet = false);

  Forest& forest_;
  const Scenario* scenario_ = nullptr;
  OrderingProblem problem_;
  EpochMap<ObjectId, Slot> object_slots_;
  EpochMap<AccessId, Slot> write_slots_;
  EpochMap<ObjectId, std::uint32_t> sync_numbers_;
  std::vector<SyncObject> sync_objects_;
  /// By thread: how many steps its creator has taken once it exists.
  EpochMap<ThreadId, std::uint32_t> created_after_;
  std::vector<std::int32_t> own_changes_;
};

}  // namespace heddle::search::interference
