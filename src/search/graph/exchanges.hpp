// A compare-exchange is a read or an update, depending on the write that it reads. The search has to know
// which before the run, to tell whether the graph is consistent.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "consistency/execution_graph.hpp"
#include "search/path_tree.hpp"

namespace heddle::search {

constexpr bool is_exchange(const Event& step) { return step.has(Event::on_cell) && step.has(Event::attempt); }

/// Of a step that reads `value`, if that is known. Any update but a compare-exchange succeeds, and a load
/// fails.
Outlook outlook_of(const Event& step, std::optional<std::uint64_t> value);

/// The step as it is with that outcome. For `unknown`, it is as hard to make consistent as either outcome.
Event with_outcome(Event step, Outlook outlook);

inline Outlook outcome_of(const Event& step) {
  return step.kind == EventKind::read ? Outlook::fails : Outlook::succeeds;
}

Reader reader_of(const Event& step, Outlook outlook);
/// The reader's step, when it reads the write at `source`.
Event step_of(const Reader& reader, Range cell, Position source);

/// What the step wrote, unless that depends on inputs.
std::optional<std::uint64_t> value_written_by(const Event& step);

/// What a read of each write of a run would find.
class WrittenValues {
 public:
  void collect(std::span<const Event> events, const consistency::ExecutionGraph& graph);
  std::optional<std::uint64_t> operator[](consistency::WriteId write) const;

 private:
  struct Entry {
    std::uint64_t value = 0;
    bool is_seen = false;
    bool varies = false;
  };

  void note(consistency::WriteId write, std::uint64_t value, NodeId expression);

  std::vector<Entry> entries_;
};

}  // namespace heddle::search
