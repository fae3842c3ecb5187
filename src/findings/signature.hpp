#pragma once

#include <set>
#include <string>
#include <vector>

#include "trace/program_map.hpp"
#include "trace/trace.hpp"

namespace heddle::findings {

/// What tells findings apart: two failures of one kind on the same source lines are one finding.
struct Signature {
  FindingKind kind = FindingKind::crash;
  /// As `queue.c:12`, without the folder, so that they hold for a copy of the sources too. A race
  /// inside a Java library also has the name of that library's class here.
  std::set<std::string> lines;

  auto operator<=>(const Signature&) const = default;
};

Signature signature_of(const ProgramMap& program, const Trace& trace, const Failure& failure);

std::vector<const SourceLine*> lines_of_signature(const ProgramMap& program, const Trace& trace,
                                                  const Failure& failure);

/// Much cheaper than a signature, and finer: failures with one fingerprint have one signature.
std::uint64_t fingerprint_of(const Trace& trace, const Failure& failure);

/// Null if the run has no such failure, or the memory model forbids the run that leads to it.
const Failure* find_failure(const ProgramMap& program, const Trace& trace, const Signature& signature);

}  // namespace heddle::findings
