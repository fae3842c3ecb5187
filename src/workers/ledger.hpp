#pragma once

#include <list>
#include <map>

#include "findings/confirm.hpp"
#include "workers/work.hpp"

namespace heddle::workers {

/// All that one search has done and has still to do. A job's result enters at once with the units that it
/// leaves, so a ledger that is saved between two jobs counts each run exactly once when it is resumed.
struct Ledger {
  using Units = std::list<Unit>;

  /// A failure that did not happen again.
  struct Doubt {
    SiteId site = SiteId::none;
    unsigned attempts = 0;
  };
  /// How many runs with one failure are tried before it is given up.
  static constexpr unsigned max_attempts = 3;

  /// The GoogleTest test, if there is one.
  std::string test;
  Launch launch;
  /// Those in the hands of workers too.
  Units units = {Unit{}};
  Tally tally;
  CaveatLog caveats;
  std::vector<Confirmed> findings;
  std::map<Signature, Doubt> doubts;
  /// The runs that were the first to cover a branch.
  std::vector<NamedTest> examples;
  std::vector<std::string> notes;
  /// Without the time for shrinking and confirming.
  double seconds = 0;
  /// Of all units that the shards divided among them; empty until then.
  std::string split;
  /// This shard had to start over after the split, and so has the work of all shards.
  bool has_whole_search = false;
  /// Why the search last stopped while units were left.
  std::string stopped_because = "the search was interrupted";

  /// Puts what is left of a unit in its place, and returns the first of those; the others follow it.
  Units::iterator settle(Units::iterator unit, Yield& yield);

  /// The failures that have been confirmed or given up.
  [[nodiscard]] std::set<Signature> settled_failures() const;
  [[nodiscard]] bool has_found(const Signature& signature) const;
  [[nodiscard]] bool has_found_fatal() const;
  /// Empty only if every behaviour has been accounted for.
  [[nodiscard]] std::vector<std::string> reasons(const ProgramMap& program) const;
  /// Without its origin.
  [[nodiscard]] Witness witness_of(const NamedTest& example) const;
  /// Takes in another shard of the same search.
  void add(Ledger shard);
};

}  // namespace heddle::workers
