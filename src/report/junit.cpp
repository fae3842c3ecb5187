#include <fmt/core.h>

#include "report/formats.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace heddle::report {
namespace {

/// Many readers show only a test's first failure, so all its findings go in one.
std::string failure_element(const Report& report, const std::string& test) {
  const Finding* first = nullptr;
  std::string text;
  for (const Finding& finding : report.findings) {
    if (!report.tests.empty() && finding.test != test) continue;
    if (first == nullptr) first = &finding;
    text += finding_text(finding, {}) + "Witness: " + finding.witness + "\n\n";
  }
  if (first == nullptr) return "";
  return fmt::format("      <failure type=\"{}\" message=\"{}\">{}</failure>\n", name_of(first->kind),
                     escape_markup(first->message), escape_markup(text));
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
    if (test.verdict == VerdictKind::bug) {
      cases += failure_element(report, test.name);
      failures++;
    } else if (test.verdict == VerdictKind::inconclusive) {
      cases += inconclusive_element(test, report.require_verified);
      if (report.require_verified) failures++;
      if (!report.require_verified && test.is_skipped) skipped++;
    }
    cases += "    </testcase>\n";
  }
  const std::string totals = fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")", tests.size(),
                                         failures, report.search_seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"heddle\" {0}>\n"
      "  <testsuite name=\"{1}\" {0} skipped=\"{3}\">\n{2}  </testsuite>\n</testsuites>\n",
      totals, escape_markup(report.subject), cases, skipped);
}

}  // namespace heddle::report
