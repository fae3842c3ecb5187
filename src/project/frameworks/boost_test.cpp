// A test of Boost.Test is named by its path, such as `suite/test`.
#include <fmt/format.h>

#include <optional>

#include "project/frameworks/framework.hpp"

namespace heddle::project {
namespace {

bool is_used_by(const ProgramMap& map) { return calls_symbol(map, "_ZN5boost9unit_test9test_caseC"); }

/// A suite or a test.
struct Unit {
  std::size_t depth = 0;
  std::string name;
  bool is_enabled = false;
};

/// A line is indented by its depth. `*` or a space follows the name, and then perhaps `: ` and a description.
std::optional<Unit> unit_in(std::string_view line) {
  constexpr std::size_t indent = 4;
  line = line.substr(0, line.find(": "));
  const std::size_t start = line.find_first_not_of(' ');
  const bool has_mark = line.ends_with('*') || line.ends_with(' ');
  if (start == std::string_view::npos || start % indent != 0 || !has_mark) return std::nullopt;
  return Unit{start / indent, std::string(line.substr(start, line.size() - start - 1)), line.ends_with('*')};
}

/// Boost.Test refuses an option that is given twice, and leaves what follows `--` to the tests.
Words arguments_for(const Words& given, const std::string& name) {
  Words own = {"--run_test=" + name};
  if (!has_option(given, {"--catch_system_errors", "-s"})) own.emplace_back("--catch_system_errors=no");
  if (!has_option(given, {"--color_output", "--no_color_output", "-x"}))
    own.emplace_back("--color_output=no");
  return joined(own, given);
}

TestList list(const Suite& suite) {
  const Words& given = suite.launch.arguments;
  // The list takes no notice of a filter, and a second filter would add to the first.
  if (has_option(given, {"--run_test", "-t"})) return {};
  std::vector<Unit> units;
  for (const std::string& line : ask_for_list(suite.launch, joined({"--list_content"}, given)))
    if (const std::optional<Unit> unit = unit_in(line)) units.push_back(*unit);

  TestList list;
  Words path;
  for (std::size_t i = 0; i < units.size(); i++) {
    path.resize(units[i].depth);
    path.push_back(units[i].name);
    const bool is_suite = i + 1 < units.size() && units[i + 1].depth > units[i].depth;
    if (is_suite) continue;
    const std::string name = fmt::to_string(fmt::join(path, "/"));
    if (units[i].is_enabled) {
      list.tests.push_back({name, arguments_for(given, name)});
    } else {
      list.disabled.push_back(name);
    }
  }
  return list;
}

}  // namespace

const Framework boost_test = {"Boost.Test", is_used_by, list};

}  // namespace heddle::project
