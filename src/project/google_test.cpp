#include "project/google_test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <sstream>

#include "runner/java/java.hpp"
#include "support/check.hpp"
#include "support/deadline.hpp"

namespace heddle::project {
namespace {

/// A parameterised suite has a name such as `Sizes/DISABLED_Pool`.
bool is_disabled(const std::string& name) { return ("/" + name).find("/DISABLED_") != std::string::npos; }

bool runs_disabled_tests(const runner::Launch& launch) {
  return std::ranges::any_of(launch.arguments, [](const std::string& argument) {
    return argument == "--gtest_also_run_disabled_tests" || argument == "--gtest_also_run_disabled_tests=1";
  });
}

std::string note_about(std::span<const std::string> disabled) {
  constexpr std::size_t max_shown = 5;
  const std::size_t shown = std::min(disabled.size(), max_shown);
  const std::string others =
      shown < disabled.size() ? fmt::format(" and {} more", disabled.size() - shown) : "";
  return fmt::format("disabled tests are left out: {}{}", fmt::join(disabled.first(shown), ", "), others);
}

/// In a filter, ':' and '-' separate patterns, and could make it select another test in this one's place.
std::string filter_for(std::string test) {
  std::ranges::replace_if(test, [](char letter) { return letter == ':' || letter == '-'; }, '?');
  return test;
}

}  // namespace

bool uses_google_test(const ProgramMap& program) {
  return std::ranges::any_of(program.sites, [](const Site& site) {
    return site.kind == SiteKind::call &&
           site.name.starts_with("_ZN7testing8internal23MakeAndRegisterTestInfo");
  });
}

std::vector<std::string> parse_test_list(std::string_view output, std::vector<std::string>* disabled) {
  std::vector<std::string> tests;
  std::istringstream lines{std::string(output)};
  std::string suite;
  for (std::string line; std::getline(lines, line);) {
    const bool is_indented = line.starts_with("  ");
    std::string name;
    std::string comment;
    std::istringstream(line) >> name >> comment;
    // A line that is no entry is the program's own output.
    const bool is_entry = !name.empty() && (comment.empty() || comment == "#");
    if (!is_indented) {
      suite = is_entry && name.ends_with('.') ? name : "";
    } else if (is_entry && !suite.empty() && !is_disabled(suite) && !is_disabled(name)) {
      tests.push_back(suite + name);
    } else if (is_entry && !suite.empty() && disabled != nullptr) {
      disabled->push_back(suite + name);
    }
  }
  return tests;
}

std::vector<std::string> list_tests(runner::Launch launch, const std::string& filter,
                                    std::vector<std::string>& notes) {
  // GoogleTest as a shared library reads these before the runtime can hide them.
  if (std::getenv("GTEST_FILTER") != nullptr || std::getenv("TESTBRIDGE_TEST_ONLY") != nullptr)
    launch.arguments.insert(launch.arguments.begin(), "--gtest_filter=*");
  if (!filter.empty()) launch.arguments.push_back("--gtest_filter=" + filter);
  launch.arguments.emplace_back("--gtest_list_tests");
  const auto program =
      runner::start_runner(launch, {.back_end = runner::BackEnd::plain, .should_stop = interrupted});
  constexpr std::uint32_t ample_steps = 10'000'000;
  const Trace& trace = program->run({.limits = {.max_steps = ample_steps}, .recording = {.explain = true}});
  std::vector<std::string> disabled;
  std::vector<std::string> tests = parse_test_list({trace.output.data(), trace.output.size()}, &disabled);
  if (runs_disabled_tests(launch)) {
    tests.insert(tests.end(), disabled.begin(), disabled.end());
  } else if (!disabled.empty()) {
    notes.push_back(note_about(disabled));
  }
  if (trace.outcome != Outcome::exited)
    throw UserError("the program fails when it is asked for --gtest_list_tests");
  // The runner keeps only so much output, and no test may be left out silently.
  constexpr std::size_t max_output_bytes = 400'000;
  if (trace.output.size() > max_output_bytes || trace.dropped_output_lines > 0)
    throw UserError("the program has too many tests; pick some with --gtest_filter");
  if (tests.empty()) throw UserError("the program has no test to run; does --gtest_filter match any?");
  return tests;
}

runner::Launch launch_for_test(runner::Launch launch, const std::string& test) {
  if (runner::is_java_program(launch.executable))
    return runner::launch_for_java_test(std::move(launch), test);
  launch.arguments.insert(launch.arguments.end(),
                          {"--gtest_filter=" + filter_for(test), "--gtest_brief=1", "--gtest_color=no",
                           "--gtest_catch_exceptions=0", "--gtest_print_time=0"});
  return launch;
}

}  // namespace heddle::project
