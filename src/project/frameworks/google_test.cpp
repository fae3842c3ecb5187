// A test of GoogleTest is named `Suite.Test`.
#include "project/frameworks/google_test.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "project/frameworks/framework.hpp"
#include "support/check.hpp"

namespace heddle::project {
namespace {

bool is_used_by(const ProgramMap& map) {
  return calls_symbol(map, "_ZN7testing8internal23MakeAndRegisterTestInfo");
}

bool runs_disabled_tests(const Words& given) {
  return std::ranges::any_of(given, [](const std::string& argument) {
    return argument == "--gtest_also_run_disabled_tests" || argument == "--gtest_also_run_disabled_tests=1";
  });
}

/// In a filter, ':' and '-' separate patterns, and could make it select another test in this one's place.
std::string filter_for(std::string test) {
  std::ranges::replace_if(test, [](char letter) { return letter == ':' || letter == '-'; }, '?');
  return test;
}

Words arguments_for(const Words& given, const std::string& test) {
  return joined(given, {"--gtest_filter=" + filter_for(test), "--gtest_brief=1", "--gtest_color=no",
                        "--gtest_catch_exceptions=0", "--gtest_print_time=0"});
}

TestList list(const Suite& suite) {
  const Words& given = suite.launch.arguments;
  Words query = given;
  // GoogleTest as a shared library reads these before the runtime can hide them.
  if (std::getenv("GTEST_FILTER") != nullptr || std::getenv("TESTBRIDGE_TEST_ONLY") != nullptr)
    query.insert(query.begin(), "--gtest_filter=*");
  if (!suite.own_filter.empty()) query.push_back("--gtest_filter=" + suite.own_filter);
  query.emplace_back("--gtest_list_tests");
  TestList list;
  for (const std::string& name : parse_test_list(ask_for_list(suite.launch, query))) {
    if (is_disabled_google_test(name) && !runs_disabled_tests(given)) {
      list.disabled.push_back(name);
    } else {
      list.tests.push_back({name, arguments_for(given, name)});
    }
  }
  if (list.tests.empty()) throw UserError("the program has no test to run; does --gtest_filter match any?");
  return list;
}

}  // namespace

/// A parameterised suite has a name such as `Sizes/DISABLED_Pool`.
bool is_disabled_google_test(const std::string& name) {
  return name.starts_with("DISABLED_") || name.find("/DISABLED_") != std::string::npos ||
         name.find(".DISABLED_") != std::string::npos;
}

Words parse_test_list(const Words& lines) {
  Words tests;
  std::string suite;
  for (const std::string& line : lines) {
    const bool is_indented = line.starts_with("  ");
    std::string name;
    std::string comment;
    std::istringstream(line) >> name >> comment;
    // A line that is no entry is the program's own output.
    const bool is_entry = !name.empty() && (comment.empty() || comment == "#");
    if (!is_indented) {
      suite = is_entry && name.ends_with('.') ? name : "";
    } else if (is_entry && !suite.empty()) {
      tests.push_back(suite + name);
    }
  }
  return tests;
}

const Framework google_test = {"GoogleTest", is_used_by, list};

}  // namespace heddle::project
