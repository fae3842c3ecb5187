// Catch2 selects the tests that match all of its arguments.
#include <algorithm>

#include "project/frameworks/framework.hpp"

namespace heddle::project {
namespace {

bool is_used_by(const ProgramMap& map) { return calls_symbol(map, "_ZN5Catch7AutoRegC"); }

bool is_release_3(const ProgramMap& map) { return calls_symbol(map, "_ZN5Catch7AutoRegC1ENS_6Detail"); }

std::string pattern_for(const std::string& name) {
  constexpr std::string_view special = "\\,[]\"~";
  std::string pattern = name.starts_with('-') ? "\\" : "";
  for (const char letter : name) {
    if (special.find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

/// After a comma comes another filter, which would bring its tests into the search of each test.
Words without_alternatives(const Words& given) {
  Words kept;
  for (const std::string& word : given) {
    const bool is_section = !kept.empty() && is_option(kept.back(), {"-c", "--section"});
    if (word.starts_with('-') || is_section || word.find(',') == std::string::npos) kept.push_back(word);
  }
  return kept;
}

class Lister {
 public:
  explicit Lister(const Suite& suite) : suite_(suite) {}

  /// In the order of their definitions.
  [[nodiscard]] Words names(const Words& arguments) const {
    Words names = lines(arguments);
    std::erase_if(names,
                  [&](const std::string& line) { return std::ranges::count(other_output_, line) != 0; });
    for (std::string& name : names)
      if (name.starts_with("\"#")) name = name.substr(1, name.size() - 2);
    return names;
  }

 private:
  [[nodiscard]] Words lines(const Words& arguments) const {
    Words query = {"--list-test-names-only"};
    if (is_release_3(suite_.map)) query = {"--list-tests", "--verbosity", "quiet"};
    if (!has_option(arguments, {"--order"})) query = joined(query, {"--order", "decl"});
    return ask_for_list(suite_.launch, joined(query, arguments));
  }

  const Suite& suite_;
  /// What the program prints whichever tests it lists.
  Words other_output_ = lines(joined({"[no such tag]"}, without_alternatives(suite_.launch.arguments)));
};

TestList list(const Suite& suite) {
  const Words& given = suite.launch.arguments;
  Words common = without_alternatives(given);
  // Otherwise release 3 takes a seed from the clock or the machine.
  if (is_release_3(suite.map) && !has_option(given, {"--rng-seed"}))
    common = joined({"--rng-seed", "1"}, common);
  const Lister lister(suite);
  TestList list;
  for (const std::string& name : lister.names(given))
    if (!name.empty()) list.tests.push_back({name, joined({pattern_for(name)}, common)});
  if (given.empty()) list.disabled = lister.names({"[.]"});
  return list;
}

}  // namespace

const Framework catch2 = {"Catch2", is_used_by, list};

}  // namespace heddle::project
