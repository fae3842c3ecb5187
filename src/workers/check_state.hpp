#pragma once

#include "workers/search_state.hpp"

namespace heddle::workers {

/// A check, at any point on its way. The report is made from this, `--resume` goes on from it, and
/// `heddle merge` adds several up.
struct CheckState {
  /// What was checked, as the user named it.
  std::string subject;
  findings::Origin origin;
  /// Tells one installation of heddle from another; empty if not known.
  std::string installation;

  // The options that shape the search:
  /// Without an executable.
  SearchConfiguration configuration;
  bool keep_going = false;
  std::optional<verdict::Shard> shard;
  /// Format 1 saved only this digest of the options. Where it is set, `configuration` has just the strategy.
  std::string format_1_options;

  /// Those that follow from the options and the kind of program.
  std::vector<Assumption> assumptions;
  std::vector<std::string> notes;
  /// One for each test of a framework, or else just one.
  std::vector<SearchState> searches;
  CoverageRecord coverage;
  /// The encoded program map. Only a shard has it, since merging runs nothing.
  std::string map;
  /// Only in a merged state, which is not saved.
  std::vector<verdict::Shard> missing_shards;
};

}  // namespace heddle::workers
