#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "search/coverage_distance.hpp"
#include "search/path_tree.hpp"
#include "search/strategy.hpp"
#include "solver/model.hpp"

namespace heddle::search {

/// A way off a known path that is still to be tried.
struct Task {
  enum class Kind : std::uint8_t {
    start,     ///< the first run
    decision,  ///< the next outcome of the decision that `path` ends in
    choice,    ///< `move` as another outcome of the step that `path` ends in
    race,      ///< `move` ahead of the step at `position`
    read,      ///< the read that `path` ends in, from the write at `source`
    revisit,   ///< the read at `position`, from the write that `path` ends in
    reads,     ///< each `read` of that read, not yet listed
    revisits,  ///< each `revisit` by that write from `position` back, not yet listed
    again,     ///< `path` once more, now that the outcome of its compare-exchange is known
    settle,    ///< all of `path`, with the writes that its spinning threads read as the last
    races,     ///< each `race` of the acquire that `path` ends in, from `position` back to `source`, not yet
               ///< listed
  };

  Kind kind = Kind::start;
  /// As in `Race`.
  bool may_block = false;
  /// The truth value that a branch is to have.
  bool side = false;
  /// These three are as in the `PathEvent` of a reversed step.
  EventKind step = EventKind::start;
  ThreadId follower = ThreadId::none;
  std::uint16_t explored_siblings = 0;
  /// For `read`, `revisit` and `again`.
  Outlook outlook = Outlook::unknown;
  /// `nowhere` for the initial value.
  Position source = nowhere;
  /// Held by the task.
  PathId path = PathId::empty;
  Position position = 0;
  Move move;
  /// For `dpor` and `graph`, the past that is kept; for `flip`, the threads asleep. May be null, and many
  /// tasks may share one.
  std::shared_ptr<const std::vector<std::uint32_t>> detail;
  /// Inputs that lead along `path`.
  std::shared_ptr<const solver::Model> inputs;
};

/// The open tasks of a search, handed out in an `Order`. Only the depth-first order keeps memory flat, so the
/// other orders fall back on it while the search holds too much.
class Frontier {
 public:
  Frontier(const SearchContext& context, Order order);

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// A task that `is_urgent` comes next, whatever the order.
  void push(Task task, bool is_urgent);
  Task pop();
  /// Under `dfs`, the task that would come last is first.
  [[nodiscard]] std::vector<const Task*> list() const;
  void clear();

 private:
  /// The tasks that turn the same way at one site.
  struct Group {
    SiteId site = SiteId::none;
    Task::Kind kind = Task::Kind::start;
    bool side = false;
    std::uint64_t served = 0;
    std::vector<Task> tasks;
  };

  /// When a group is served next.
  struct Turn {
    std::uint64_t due = 0;
    std::size_t group = 0;
    auto operator<=>(const Turn&) const = default;
  };

  Task take_any(std::vector<Task>& tasks);
  void add_turn(std::size_t group);
  void push_by_coverage(Task task);
  Task pop_by_coverage();
  [[nodiscard]] Turn next_turn(std::size_t group) const;

  Order order_;
  std::size_t size_ = 0;
  std::vector<Task> stack_;
  /// For `bfs`, a heap; for `random`, a bag.
  std::vector<Task> tasks_;
  std::mt19937_64 random_;

  std::optional<CoverageDistance> distance_;
  std::vector<Group> groups_;
  std::map<std::tuple<SiteId, Task::Kind, bool>, std::size_t> group_numbers_;
  /// A heap with an entry for each group that has tasks. An entry may be earlier than is now right.
  std::vector<Turn> turns_;
};

}  // namespace heddle::search
