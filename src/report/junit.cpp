#include <fmt/core.h>

#include "report/accepted.hpp"
#include "report/formats.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace heddle::report {
namespace {

std::vector<const Finding*> findings_of(const Report& report, const std::string& test, bool known) {
  std::vector<const Finding*> findings;
  for (const Finding& finding : report.findings)
    if (finding.is_known == known && (report.tests.empty() || finding.test == test))
      findings.push_back(&finding);
  return findings;
}

std::string text_of(const std::vector<const Finding*>& findings) {
  std::string text;
  for (const Finding* finding : findings)
    text += finding_text(*finding, {}) + "Witness: " + finding->witness + "\n\n";
  return escape_markup(text);
}

/// Many readers show only a test's first failure, so all its findings go in one.
std::string failure_element(const std::vector<const Finding*>& findings) {
  return fmt::format("      <failure type=\"{}\" message=\"{}\">{}</failure>\n",
                     name_of(findings.front()->kind), escape_markup(findings.front()->message),
                     text_of(findings));
}

/// Empty if nothing was suppressed.
std::string suppressed_element(const Report& report) {
  std::string text;
  for (const std::string& line : suppressed_lines(report))
    text += "suppressed: " + escape_markup(line) + "\n";
  return text.empty() ? "" : fmt::format("    <system-out>{}</system-out>\n", text);
}

/// A job that requires `verified` fails for a skipped test too, and its report must show why.
std::string inconclusive_element(const TestResult& test, bool fails) {
  std::string text;
  for (const std::string& reason : test.reasons) text += escape_markup(reason) + "\n";
  if (fails)
    return fmt::format("      <failure type=\"inconclusive\" message=\"not verified\">{}</failure>\n", text);
  if (test.is_skipped) return fmt::format("      <skipped message=\"inconclusive\">{}</skipped>\n", text);
  return fmt::format("      <system-out>inconclusive:\n{}</system-out>\n", text);
}

}  // namespace

std::string to_junit(const Report& report) {
  std::vector<TestResult> tests = report.tests;
  if (tests.empty())
    tests.push_back(
        {report.subject, report.verdict, report.reasons, report.stat("runs"), report.search_seconds});

  std::string cases;
  unsigned failures = 0;
  unsigned skipped = 0;
  for (const TestResult& test : tests) {
    // A GoogleTest name is `Suite.Test`.
    const std::size_t dot = test.name.find('.');
    const bool has_suite = !report.tests.empty() && dot != std::string::npos;
    const std::string suite = has_suite ? test.name.substr(0, dot) : "heddle";
    const std::string name = has_suite ? test.name.substr(dot + 1) : test.name;
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                         escape_markup(suite), escape_markup(name), test.seconds);
    const std::vector<const Finding*> fresh = findings_of(report, test.name, false);
    const std::vector<const Finding*> known = findings_of(report, test.name, true);
    if (!fresh.empty()) {
      cases += failure_element(fresh);
      failures++;
    } else if (test.verdict == VerdictKind::inconclusive || !test.reasons.empty()) {
      cases += inconclusive_element(test, report.require_verified);
      if (report.require_verified) failures++;
      if (!report.require_verified && test.is_skipped) skipped++;
    }
    if (!known.empty()) cases += fmt::format("      <system-err>{}</system-err>\n", text_of(known));
    cases += "    </testcase>\n";
  }
  cases += suppressed_element(report);
  const std::string totals = fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")", tests.size(),
                                         failures, report.search_seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"heddle\" {0}>\n"
      "  <testsuite name=\"{1}\" {0} skipped=\"{3}\">\n{2}  </testsuite>\n</testsuites>\n",
      totals, escape_markup(report.subject), cases, skipped);
}

}  // namespace heddle::report
