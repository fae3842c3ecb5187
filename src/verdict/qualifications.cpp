#include "verdict/qualifications.hpp"

#include <algorithm>

namespace heddle::verdict {
namespace {

template <class Kind>
bool includes_records(const auto& known, std::span<const Qualification<Kind, TextId>> records,
                      const Trace& trace) {
  return std::ranges::all_of(records, [&](const auto& record) {
    return known.contains(Qualification<Kind, std::string_view>{
        record.kind, record.site, trace[record.subject], trace[record.detail], record.number});
  });
}

bool has_inputs(const Trace& trace) {
  const auto is_input = [](const Input& input) { return input.variable.kind == Variable::Kind::input; };
  return std::ranges::any_of(trace.inputs, is_input);
}

std::uint8_t status_of(const Trace& trace) { return static_cast<std::uint8_t>(trace.exit_status); }

bool is_cut_without_gap(const Trace& trace) { return trace.outcome == Outcome::cut && trace.gaps.empty(); }

bool includes_exit(const Exits& exits, const Trace& trace) {
  if (!exits.has_inputs && has_inputs(trace)) return false;
  if (trace.outcome != Outcome::exited) return true;
  const std::uint8_t status = status_of(trace);
  return exits.test_progress.contains(trace.test) && (status == 0 || exits.failing_statuses.contains(status));
}

void add_exit(Exits& exits, const Trace& trace) {
  exits.has_inputs = exits.has_inputs || has_inputs(trace);
  if (trace.outcome != Outcome::exited) return;
  exits.test_progress.insert(trace.test);
  if (status_of(trace) != 0) exits.failing_statuses.insert(status_of(trace));
}

}  // namespace

bool Qualifications::includes(const Trace& trace) const {
  if (is_cut_without_gap(trace) && !gaps.contains(Gap{GapKind::run_cut})) return false;
  return includes_records(gaps, trace.gaps, trace) &&
         includes_records(assumptions, trace.assumptions, trace) && includes_exit(exits, trace);
}

void Qualifications::add(const Trace& trace) {
  for (const GapRecord& gap : trace.gaps) gaps.insert(trace[gap]);
  for (const AssumptionRecord& assumption : trace.assumptions) assumptions.insert(trace[assumption]);
  add_exit(exits, trace);
  if (is_cut_without_gap(trace)) gaps.insert({GapKind::run_cut});
}

void Qualifications::add(const Qualifications& other) {
  gaps.insert(other.gaps.begin(), other.gaps.end());
  assumptions.insert(other.assumptions.begin(), other.assumptions.end());
  exits.failing_statuses.insert(other.exits.failing_statuses.begin(), other.exits.failing_statuses.end());
  exits.test_progress.insert(other.exits.test_progress.begin(), other.exits.test_progress.end());
  exits.has_inputs = exits.has_inputs || other.exits.has_inputs;
}

}  // namespace heddle::verdict
