#include "commands/accepted.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/describe.hpp"
#include "report/text.hpp"
#include "runner/suppressions.hpp"

namespace heddle::commands {
namespace {

using findings::KnownFinding;
using runner::Suppression;

bool was_met(const KnownFinding& known, const workers::CheckState& state) {
  return std::ranges::any_of(state.searches, [&](const workers::SearchState& search) {
    return std::ranges::any_of(search.findings, [&](const findings::ConfirmedFinding& each) {
      return known.is(each.finding, each.witness.finding.value());
    });
  });
}

}  // namespace

CheckOptions with_accepted_findings(CheckOptions options) {
  for (const std::string& file : options.suppression_files)
    workers::add_distinct(options.program.launch.suppressions, runner::read_suppressions(file));
  for (const std::string& file : options.baseline_files) {
    const findings::Baseline more = findings::read_baseline(file);
    options.baseline.insert(options.baseline.end(), more.begin(), more.end());
  }
  return options;
}

void take_saved_acceptance(CheckOptions& options, const workers::SearchConfiguration& saved) {
  if (options.suppression_files.empty()) options.program.launch.suppressions = saved.launch.suppressions;
  if (options.baseline_files.empty()) options.baseline = saved.baseline;
}

bool accepts_fatal_failure(const CheckOptions& options) {
  const auto ends_run = [](const KnownFinding& known) {
    return is_fatal(known.kind) && !report::is_standstill(known.kind);
  };
  const auto is_for_misuse = [](const std::string& line) {
    return Suppression::parse(line).type == Suppression::Type::mutex;
  };
  return std::ranges::any_of(options.baseline, ends_run) ||
         std::ranges::any_of(options.program.launch.suppressions, is_for_misuse);
}

void note_idle_acceptance(const workers::CheckState& state, std::vector<std::string>& notes) {
  const auto is_idle = [](const std::string& line) { return !Suppression::parse(line).has_effect(); };
  if (std::ranges::any_of(state.configuration.launch.suppressions, is_idle))
    notes.emplace_back(
        "suppressions of the types thread, signal and called_from_lib have no effect in heddle");
  const auto is_missing = [&](const KnownFinding& known) { return !was_met(known, state); };
  const std::size_t missing = std::ranges::count_if(state.configuration.baseline, is_missing);
  if (missing > 0 && !state.shard)
    notes.push_back(
        fmt::format("this search did not meet {} of the baseline", report::counted(missing, "finding")));
}

}  // namespace heddle::commands
