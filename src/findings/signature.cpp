#include "findings/signature.hpp"

#include <filesystem>

#include "findings/stale_reads.hpp"
#include "report/describe.hpp"
#include "report/java_races.hpp"

namespace heddle::findings {
namespace {

/// Visits the sites that identify the failure.
template <class Visit>
void for_each_site(const Trace& trace, const Failure& failure, Visit visit) {
  bool any_stuck = false;
  if (report::is_standstill(failure.kind)) {
    for (const PendingThread& thread : trace.pending) {
      // A thread that only joins the stuck ones does not make it another deadlock.
      if (!report::is_stuck(thread) || thread.next.kind == EventKind::join) continue;
      visit(thread.next.site);
      any_stuck = true;
    }
  }
  if (any_stuck) return;
  visit(failure.site);
  visit(failure.other_site);
}

/// The output function of SplitMix64.
std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58'476d'1ce4'e5b9;
  x = (x ^ x >> 27) * 0x94d0'49bb'1331'11eb;
  return x ^ x >> 31;
}

}  // namespace

std::vector<const SourceLine*> lines_of_signature(const ProgramMap& program, const Trace& trace,
                                                  const Failure& failure) {
  std::vector<const SourceLine*> lines;
  for_each_site(trace, failure, [&](SiteId site) {
    if (const SourceLine* place = program.line_of(site)) lines.push_back(place);
  });
  return lines;
}

Signature signature_of(const ProgramMap& program, const Trace& trace, const Failure& failure) {
  Signature signature{.kind = failure.kind};
  for (const SourceLine* place : lines_of_signature(program, trace, failure))
    signature.lines.insert(std::filesystem::path(place->file).filename().string() + ":" +
                           std::to_string(place->line));
  const std::string_view library_class = report::library_class_of(trace, failure);
  if (!library_class.empty()) signature.lines.emplace(library_class);
  return signature;
}

std::uint64_t fingerprint_of(const Trace& trace, const Failure& failure) {
  std::uint64_t sum = index(failure.kind);
  for_each_site(trace, failure, [&](SiteId site) { sum += scramble(index(site)); });
  const std::string_view library_class = report::library_class_of(trace, failure);
  return library_class.empty() ? sum : sum + std::hash<std::string_view>{}(library_class);
}

const Failure* find_failure(const ProgramMap& program, const Trace& trace, const Signature& signature) {
  for (const Failure& failure : trace.failures) {
    const bool is_same = failure.kind == signature.kind && signature_of(program, trace, failure) == signature;
    if (is_same && is_allowed(trace, failure)) return &failure;
  }
  return nullptr;
}

}  // namespace heddle::findings
