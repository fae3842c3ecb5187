#include "project/suite.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <span>

#include "project/frameworks/framework.hpp"
#include "report/text.hpp"
#include "runner/java/java.hpp"
#include "support/check.hpp"

namespace heddle::project {
namespace {

/// The name of the one search of a program whose tests cannot be told apart.
constexpr std::string_view whole_suite = "all selected tests";

const Framework* framework_of(const Program& program, const ProgramMap& map) {
  // An entry takes the place of the `main` that runs a C++ program's tests.
  const bool has_other_start =
      !program.recipe.entry.empty() && !runner::is_java_program(program.launch.executable);
  if (has_other_start) return nullptr;
  for (const Framework* framework : {&junit, &google_test, &doctest, &catch2, &boost_test})
    if (framework->is_used_by(map)) return framework;
  return nullptr;
}

std::string note_about(std::span<const std::string> disabled) {
  constexpr std::size_t max_shown = 5;
  const std::size_t shown = std::min(disabled.size(), max_shown);
  const std::string others =
      shown < disabled.size() ? fmt::format(" and {} more", disabled.size() - shown) : "";
  return fmt::format("disabled tests are left out: {}{}", fmt::join(disabled.first(shown), ", "), others);
}

bool matches(const std::string& name, std::string_view pattern) {
  const std::string literal = report::replaced(report::replaced(pattern, "\\", "\\\\"), "[", "\\[");
  return fnmatch(literal.c_str(), name.c_str(), 0) == 0;
}

/// Tests of one name are selected together, and so have one search.
void remove_repeats(std::vector<TestCase>& tests) {
  std::set<std::string> names;
  std::erase_if(tests, [&](const TestCase& test) { return !names.insert(test.name).second; });
}

}  // namespace

bool has_tests(const Program& program, const ProgramMap& map) {
  return framework_of(program, map) != nullptr;
}

bool passes_filter(const std::string& name, const std::vector<std::string>& patterns) {
  const auto is_exclusion = [](const std::string& pattern) { return pattern.starts_with('-'); };
  bool is_included = std::ranges::all_of(patterns, is_exclusion);
  for (const std::string& pattern : patterns) {
    if (is_exclusion(pattern) && matches(name, pattern.substr(1))) return false;
    is_included = is_included || (!is_exclusion(pattern) && matches(name, pattern));
  }
  return is_included;
}

std::vector<TestCase> list_tests(const Program& program, const ProgramMap& map, const ProgramOptions& options,
                                 std::vector<std::string>& notes) {
  const Framework* framework = framework_of(program, map);
  if (!options.gtest_filter.empty() && framework != &google_test)
    throw UserError("--gtest_filter needs a program with GoogleTest tests");
  if (!options.filters.empty() && framework == nullptr)
    throw UserError(
        "--filter needs a program with tests of GoogleTest, doctest, Catch2, Boost.Test or JUnit");
  if (framework == nullptr) return {};

  TestList list = framework->list({program.launch, map, options.gtest_filter});
  remove_repeats(list.tests);
  const auto is_unwanted = [&](const std::string& name) { return !passes_filter(name, options.filters); };
  std::erase_if(list.disabled, is_unwanted);
  if (!list.disabled.empty()) notes.push_back(note_about(list.disabled));
  if (list.tests.empty()) {
    const std::string cause =
        fmt::format("the program lists no {} test with these arguments", framework->name);
    if (!options.filters.empty()) throw UserError(cause + ", so --filter has nothing to pick from");
    notes.push_back(cause + ", so all that it runs is searched as one test");
    return {{std::string(whole_suite), program.launch.arguments}};
  }
  const std::string example = list.tests.front().name;
  std::erase_if(list.tests, [&](const TestCase& test) { return is_unwanted(test.name); });
  if (list.tests.empty())
    throw UserError(
        fmt::format("--filter matches no test; it must match a whole name, such as '{}'", example));
  return std::move(list.tests);
}

}  // namespace heddle::project
