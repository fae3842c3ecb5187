#pragma once

#include "workers/check_state.hpp"
#include "workers/search.hpp"

namespace heddle::workers {

struct SuiteHooks {
  std::function<void(findings::ConfirmedFinding&)> on_finding;
  /// With the test that has been under way for longest.
  std::function<void(const Progress&, const std::string& test)> on_progress;
  std::function<void(bool is_urgent)> on_safe_point;
  /// Before a search's first turn.
  std::function<void(Search&, const SearchState&)> on_start;
  /// After its last turn. The program is null for a test that is left unfinished.
  std::function<void(findings::ProgramUnderTest*, const SearchState&)> on_end;
};

struct SuiteWork {
  /// Serves the one search of a program that has no tests.
  findings::ProgramUnderTest& whole_program;
  const WorkOptions& options;
  SearchBudget budget;
  /// May be null.
  Cluster* cluster;
  CoverageLog& coverage;
};

/// Runs all searches of a check within one budget. While there are several, the workers take different ones.
/// Returns the statistics of each, with the runs that its state leaves to be made again.
std::vector<Statistics> search_suite(CheckState& state, const SuiteWork& work, const SuiteHooks& hooks);

}  // namespace heddle::workers
