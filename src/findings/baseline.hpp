// The findings of an earlier report, which a later check shows as known.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "findings/signature.hpp"
#include "report/report.hpp"

namespace heddle::findings {

struct KnownFinding {
  FindingKind kind = FindingKind::crash;
  std::string test;
  /// As `report::Finding::fingerprint`. Reports from before that field have only `lines`.
  std::string fingerprint;
  /// Of all its locations, as in a `Signature`.
  std::set<std::string> lines;

  [[nodiscard]] bool is(const report::Finding& finding, const Signature& signature) const;
};

using Baseline = std::vector<KnownFinding>;

/// Throws `UserError` unless the file is a report.json.
Baseline read_baseline(const std::filesystem::path& file);

bool is_in(const Baseline& baseline, const report::Finding& finding, const Signature& signature);

/// For `report::Finding::fingerprint`. It is a hash of the failure's kind and of the lines of its signature.
/// A line goes by its file's name, its function and its text, and by how many lines with that text the
/// function has before it.
std::string lasting_fingerprint_of(const ProgramMap& program, const Trace& trace, const Failure& failure);

}  // namespace heddle::findings
