#include "project/frameworks/framework.hpp"

#include <algorithm>
#include <sstream>

#include "support/check.hpp"
#include "support/deadline.hpp"

namespace heddle::project {

bool calls_symbol(const ProgramMap& map, std::string_view start) {
  return std::ranges::any_of(map.sites, [&](const Site& site) {
    return site.kind == SiteKind::call && site.name.starts_with(start);
  });
}

bool defines_symbol(const ProgramMap& map, std::string_view symbol) {
  return std::ranges::count(map.functions, symbol, &Function::symbol) != 0;
}

bool is_option(std::string_view word, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, word.substr(0, word.find('='))) != 0;
}

bool has_option(const Words& words, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_option(word, names); });
}

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words ask_for_list(runner::Launch launch, Words arguments) {
  launch.arguments = std::move(arguments);
  const auto program =
      runner::start_runner(launch, {.back_end = runner::BackEnd::plain, .should_stop = interrupted});
  constexpr std::uint32_t ample_steps = 10'000'000;
  const Trace& trace = program->run({.limits = {.max_steps = ample_steps}, .recording = {.explain = true}});
  if (trace.test != TestProgress::not_started) return {};
  if (trace.outcome != Outcome::exited)
    throw UserError("the program fails when it is asked to list its tests");
  // The runner keeps only so much output, and no test may be left out silently.
  constexpr std::size_t max_output_bytes = 400'000;
  if (trace.output.size() > max_output_bytes || trace.dropped_output_lines > 0)
    throw UserError("the program has too many tests; pick some with its framework's own filter");
  Words lines;
  std::istringstream output(std::string(trace.output.data(), trace.output.size()));
  for (std::string line; std::getline(output, line);) lines.push_back(std::move(line));
  return lines;
}

}  // namespace heddle::project
