#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "search/interference/scenario.hpp"
#include "search/interference/shared_memory.hpp"
#include "solver/expression_pool.hpp"

namespace heddle::search::interference {

/// Whether the step reads or writes cells, as opposed to a synchronisation object or a whole allocation.
bool accesses_cells(const Event& step);

/// The paper's ExtractISCs (Algorithm 2): merges the scenario of a trace into the forest, and adds a dangling
/// action wherever a thread could have done something else. That is the other side of each decision, the
/// other outcome of each attempt, and the step at which a thread was blocked or not run.
class TraceMerger {
 public:
  struct NewSink {
    ActionId sink = ActionId::none;
    /// How many of `Result::interferences` came before it.
    std::uint32_t interferences = 0;
  };

  struct Interference {
    Extension edge;
    /// Of the read, in the trace.
    std::uint32_t position = 0;
    /// Another cell of the same read has counted this pair of read and write.
    bool is_repeat = false;
  };

  struct Result {
    std::vector<NewSink> new_sinks;
    std::vector<Interference> interferences;
    /// New actions, and the dangling ones that this run reached.
    std::vector<ActionId> reached;
    /// Where a decision had too many outcomes, or the run too many events, to follow.
    std::optional<SiteId> given_up_at;
  };

  TraceMerger(Forest& forest, Cells& cells, solver::ExpressionPool& pool)
      : forest_(forest), cells_(cells), pool_(pool) {}

  /// `cells` must have all the trace's footprints. The result lasts until the next call.
  const Result& merge(const Trace& trace);

 private:
  void merge_step(const Event& event);
  void merge_decision(const Event& event);
  void merge_read(const Event& event);
  void merge_write(const Event& event, Action::Role role);
  void merge_synchronisation(const Event& event, Action::Role role);
  void merge_pending(const PendingThread& pending);
  void merge_ends(const Trace& trace);
  void leave_section(ThreadId thread);

  /// Moves the action's thread on to it. Returns whether it is new to the forest.
  bool advance(Action action, std::span<const CellAccess> accesses = {});
  void offer(ObjectId object, Service service, ThreadId thread, bool is_new);
  [[nodiscard]] ActionId last_offer(ObjectId object, Service service, ThreadId thread) const;
  void add_dangling(ActionId parent, Action action, std::span<const CellAccess> accesses = {});
  void close_siblings(ActionId executed);
  void add_other_decisions(ActionId decision, bool is_assumption);
  void add_other_outcome(ActionId attempt);

  void list_read_accesses(const Event& event);
  void note_first_content(const Event& event);
  solver::ExprId slice(NodeId node, std::uint64_t concrete, Range whole, Range cell);
  ActionId& tip(ThreadId thread);

  Forest& forest_;
  Cells& cells_;
  solver::ExpressionPool& pool_;
  Result result_;

  // What the current trace has done so far.
  std::uint32_t position_ = 0;
  std::vector<ActionId> tips_;
  /// By `Forest::slot_of`.
  std::unordered_map<std::size_t, std::vector<ActionId>> offers_;
  EpochMap<ObjectId, solver::ExprId> first_contents_;
  EpochMap<ObjectId, std::uint32_t> first_counts_;
  /// A step whose second half depends on the decision that follows it.
  const Event* undecided_ = nullptr;
  std::vector<CellAccess> accesses_;
};

}  // namespace heddle::search::interference
