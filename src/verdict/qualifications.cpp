#include "verdict/qualifications.hpp"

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

}  // namespace

void Qualifications::add(const Trace& trace) {
  add_records(gaps, trace.gaps, trace);
  add_records(assumptions, trace.assumptions, trace);
  if (trace.outcome == Outcome::cut && trace.gaps.empty()) gaps.insert({GapKind::run_cut});
}

void Qualifications::add(const Qualifications& other) {
  gaps.insert(other.gaps.begin(), other.gaps.end());
  assumptions.insert(other.assumptions.begin(), other.assumptions.end());
}

}  // namespace heddle::verdict
