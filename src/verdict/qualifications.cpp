#include "verdict/qualifications.hpp"

#include <algorithm>

namespace heddle::verdict {
namespace {

template <class Kind>
void add_records(auto& known, std::span<const Qualification<Kind, TextId>> records, const Trace& trace) {
  for (const auto& record : records) {
    const Qualification<Kind, std::string_view> borrowed{record.kind, record.site, trace[record.subject],
                                                         trace[record.detail], record.number};
    if (!known.contains(borrowed)) known.insert(trace[record]);
  }
}

void add_exit(Exits& exits, const Trace& trace) {
  const auto is_input = [](const Input& input) { return input.variable.kind == Variable::Kind::input; };
  exits.has_inputs = exits.has_inputs || std::ranges::any_of(trace.inputs, is_input);
  if (trace.outcome != Outcome::exited) return;
  exits.test_progress.insert(trace.test);
  const auto status = static_cast<std::uint8_t>(trace.exit_status);
  if (status != 0) exits.failing_statuses.insert(status);
}

}  // namespace

void Qualifications::add(const Trace& trace) {
  add_records(gaps, trace.gaps, trace);
  add_records(assumptions, trace.assumptions, trace);
  add_exit(exits, trace);
  if (trace.outcome == Outcome::cut && trace.gaps.empty()) gaps.insert({GapKind::run_cut});
}

void Qualifications::add(const Qualifications& other) {
  gaps.insert(other.gaps.begin(), other.gaps.end());
  assumptions.insert(other.assumptions.begin(), other.assumptions.end());
  exits.failing_statuses.insert(other.exits.failing_statuses.begin(), other.exits.failing_statuses.end());
  exits.test_progress.insert(other.exits.test_progress.begin(), other.exits.test_progress.end());
  exits.has_inputs = exits.has_inputs || other.exits.has_inputs;
}

}  // namespace heddle::verdict
