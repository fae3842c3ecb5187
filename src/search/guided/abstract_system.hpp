#pragma once

#include <unordered_set>

#include "search/guided/analyses.hpp"

namespace heddle::search::guided {

/// One location of an abstract trace.
struct AbstractLocation {
  enum class Role : std::uint8_t { entry, call, side, definition, lock, unlock, target };

  Role role = Role::target;
  Location place;
  const Call* call = nullptr;
  /// Of a definition or a lock operation.
  const Fact* fact = nullptr;
};

/// The calls that lead from a start of the program to a function, outermost first.
using CallChain = std::vector<const Call*>;

/// The locations that bear on whether one target is reached: section 4 of Rungta, Mercer and Visser,
/// "Efficient Testing of Concurrent Programs with Abstraction-Guided Symbolic Execution" (SPIN 2009).
///
/// The paper's threads are all there from the start. Here a thread's start is one more kind of call, so each
/// trace begins in `main`, and a branch that decides whether a thread exists is part of the system. Traces
/// that differ only within functions count as one, since ranking lets a thread take any of them.
class AbstractSystem {
 public:
  AbstractSystem(Analyses& analyses, Location target);

  /// The best few chains, those with the fewest calls first. There is at least one.
  [[nodiscard]] const std::vector<CallChain>& chains() const { return chains_; }
  [[nodiscard]] std::vector<AbstractLocation> trace_along(const CallChain& chain) const;

  [[nodiscard]] bool has_side(SiteId side) const { return sides_.contains(side); }
  [[nodiscard]] bool has(const Fact& fact) const { return facts_.contains(&fact); }

 private:
  void add_block(SiteId block);
  void add_calls(FunctionId function);
  void add_branches(SiteId block);
  void add_definitions(SiteId branch_block, Cell cell);
  void add_locks(SiteId block);
  void find_chains();
  void extend(std::vector<AbstractLocation>& trace, Location to) const;

  Analyses& analyses_;
  Location target_;
  std::unordered_set<FunctionId> functions_;
  std::unordered_set<SiteId> sides_;
  std::unordered_set<const Fact*> facts_;
  std::vector<CallChain> chains_;

  // What the fixpoint has been through.
  std::unordered_set<SiteId> blocks_;
  std::vector<SiteId> unexamined_;
  std::unordered_set<SiteId> searched_for_locks_;
  std::unordered_set<std::uint64_t> searched_for_definitions_;
};

/// The first release of a lock that can follow `from` in its function; null if there is none.
const Fact* release_after(const Analyses& analyses, Location from, Cell lock);

}  // namespace heddle::search::guided
