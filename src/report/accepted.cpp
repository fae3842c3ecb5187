#include "report/accepted.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "report/describe.hpp"
#include "report/text.hpp"

namespace heddle::report {
namespace {

auto file_and_line(const SourceLine& place) { return std::tie(place.file, place.line); }

std::vector<SourceLine> places_of(const Assumption& assumption, const ProgramMap& program) {
  std::vector<SourceLine> places;
  for (const std::uint64_t site : {std::uint64_t{index(assumption.site)}, assumption.number}) {
    if (site >= program.sites.size()) continue;
    SourceLine place = place_of(program, static_cast<SiteId>(site));
    const bool is_repeat = !places.empty() && file_and_line(places.back()) == file_and_line(place);
    if (place.line != 0 && !is_repeat) places.push_back(std::move(place));
  }
  std::ranges::sort(places, {}, file_and_line);
  return places;
}

}  // namespace

void add_suppressed(std::span<const Assumption> assumptions, const ProgramMap& program,
                    std::vector<SuppressedFinding>& list) {
  for (const Assumption& assumption : assumptions) {
    const std::optional<FindingKind> kind = finding_kind_named(assumption.detail);
    if (assumption.kind != AssumptionKind::finding_suppressed || !kind) continue;
    SuppressedFinding finding{*kind, assumption.subject, places_of(assumption, program)};
    const auto is_same = [&](const SuppressedFinding& other) {
      return other.kind == finding.kind &&
             std::ranges::equal(other.places, finding.places, {}, file_and_line, file_and_line);
    };
    if (std::ranges::none_of(list, is_same)) list.push_back(std::move(finding));
  }
}

std::vector<std::string> suppressed_lines(const Report& report) {
  std::vector<std::string> lines;
  for (const SuppressedFinding& finding : report.suppressed) {
    std::string places;
    for (const SourceLine& place : finding.places)
      places += (places.empty() ? " at " : " and ") + place_text(place);
    lines.push_back(fmt::format("{}{}, by {}", name_of(finding.kind), places, finding.by));
  }
  return lines;
}

std::string count_of_findings(const Report& report) {
  const std::size_t all = report.findings.size();
  const std::size_t known = std::ranges::count_if(report.findings, &Finding::is_known);
  if (known == 0) return counted(all, "finding");
  if (known == all) return counted(all, "known finding") + ", and no new one";
  return fmt::format("{}, and {}", counted(all - known, "new finding"), counted(known, "known one"));
}

bool has_new_finding(const Report& report) {
  return !std::ranges::all_of(report.findings, &Finding::is_known);
}

bool lacks_required_proof(const Report& report) {
  if (!report.require_verified || has_new_finding(report)) return false;
  return report.verdict == VerdictKind::inconclusive || !report.reasons.empty();
}

}  // namespace heddle::report
