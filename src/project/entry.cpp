#include "project/entry.hpp"

#include <algorithm>
#include <set>

#include "support/check.hpp"

namespace heddle::project {
namespace {

constexpr std::size_t max_listed = 30;

/// How many pairs of neighbouring letters of `wanted` occur in `name`.
std::size_t likeness(const std::string& name, const std::string& wanted) {
  std::size_t shared = 0;
  for (std::size_t i = 0; i + 1 < wanted.size(); i++)
    if (name.find(wanted.substr(i, 2)) != std::string::npos) shared++;
  return shared;
}

}  // namespace

void require_entry(const std::string& entry, const ProgramMap& program) {
  const auto calls_entry = [](const Function& function) { return function.symbol == "__heddle_entry"; };
  if (entry.empty() || std::ranges::any_of(program.functions, calls_entry)) return;

  std::set<std::string> distinct;
  for (const Function& function : program.functions)
    if (const SourceLine* line = program.line_of(function.entry); line != nullptr && line->in_user_code)
      distinct.insert(function.name);
  std::vector<std::string> names(distinct.begin(), distinct.end());
  // The most alike come first.
  std::ranges::sort(names, {}, [&](const std::string& name) {
    return std::pair(entry.size() - likeness(name, entry), name);
  });

  std::string message = "the program defines no function named " + entry + (names.empty() ? "" : "; it has:");
  for (std::size_t i = 0; i < std::min(names.size(), max_listed); i++) message += "\n  " + names[i];
  if (names.size() > max_listed) message += "\n  and " + std::to_string(names.size() - max_listed) + " more";
  throw UserError(message);
}

}  // namespace heddle::project
