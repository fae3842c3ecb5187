// The findings that the user lives with: those of a baseline, and those that are suppressed.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "trace/gap.hpp"

namespace heddle::report {

/// Adds one for each `finding_suppressed`, unless the list has its kind and lines already.
void add_suppressed(std::span<const Assumption> assumptions, const ProgramMap& program,
                    std::vector<SuppressedFinding>& list);

/// One line for each, such as "data-race at queue.c:12 and queue.c:30, by race:count_call".
std::vector<std::string> suppressed_lines(const Report& report);

/// "3 findings", "3 findings, 1 of them known".
std::string count_of_findings(const Report& report);

bool has_new_finding(const Report& report);

/// Whether `--require-verified` fails the job. Known findings excuse no gap.
bool lacks_required_proof(const Report& report);

}  // namespace heddle::report
