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

std::string inconclusive_element(const TestResult& test, bool fails) {
  std::string text;
  for (const std::string& reason : test.reasons) text += escape_markup(reason) + "\n";
  return fails ? fmt::format("      <failure type=\"inconclusive\" message=\"not verified\">{}</failure>\n",
                             text)
               : fmt::format("      <system-out>inconclusive:\n{}</system-out>\n", text);
}

}  // namespace

std::string to_junit(const Report& report) {
  std::vector<TestResult> tests = report.tests;
  if (tests.empty())
    tests.push_back(
        {report.subject, report.verdict, report.reasons, report.stat("runs"), report.search_seconds});

  std::string cases;
  unsigned failures = 0;
  for (const TestResult& test : tests) {
    const std::size_t dot = report.tests.empty() ? std::string::npos : test.name.find('.');
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n",
                         escape_markup(dot == std::string::npos ? "heddle" : test.name.substr(0, dot)),
                         escape_markup(test.name.substr(dot + 1)), test.seconds);
    if (test.verdict == VerdictKind::bug) cases += failure_element(report, test.name);
    if (test.verdict == VerdictKind::inconclusive)
      cases += inconclusive_element(test, report.require_verified);
    cases += "    </testcase>\n";
    failures += test.verdict == VerdictKind::bug ||
                (test.verdict == VerdictKind::inconclusive && report.require_verified);
  }
  const std::string totals = fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")", tests.size(),
                                         failures, report.search_seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"heddle\" {0}>\n"
      "  <testsuite name=\"{1}\" {0} skipped=\"0\">\n{2}  </testsuite>\n</testsuites>\n",
      totals, escape_markup(report.subject), cases);
}

}  // namespace heddle::report
