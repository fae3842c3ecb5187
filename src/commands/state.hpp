#pragma once

#include "workers/coverage_log.hpp"
#include "workers/ledger.hpp"
#include "commands/options.hpp"

namespace heddle::commands {

/// A check, at any point on its way. The report is made from this, `--resume` goes on from it, and
/// `heddle merge` adds several up.
struct State {
  std::string subject;
  std::string strategy;
  Origin origin;
  /// A hash of all options that shape the search.
  std::string options;
  std::optional<Shard> shard;
  std::vector<std::string> assumptions;
  std::vector<std::string> notes;
  /// One for each GoogleTest test, or else just one.
  std::vector<Ledger> ledgers;
  CoverageRecord coverage;
  /// The encoded program map. Only a shard has it, since merging runs nothing.
  std::string map;
};

/// Leaves `generated_tests` and `require_verified` for the caller.
Report report_of(const State& state, const ProgramMap& program);

}  // namespace heddle::commands
