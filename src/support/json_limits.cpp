#include "support/json_limits.hpp"

#include <fmt/core.h>

#include <vector>

#include "support/check.hpp"

namespace heddle::inline support {
namespace {

/// A list or an object whose end is still to come.
struct Open {
  bool is_object = false;
  std::size_t entries = 1;
};

/// The position of the quote that closes the string, or one beyond the text.
std::size_t end_of_string(std::string_view json, std::size_t opening_quote) {
  std::size_t at = opening_quote + 1;
  while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
  return at;
}

void add_entry(Open& open, const JsonLimits& limits) {
  open.entries++;
  if (open.is_object && open.entries > limits.members)
    throw UserError(fmt::format("it has an object with more than {} members", limits.members));
  if (open.entries > limits.items)
    throw UserError(fmt::format("it has a list with more than {} items", limits.items));
}

}  // namespace

void require_within(std::string_view json, const JsonLimits& limits) {
  std::vector<Open> open;
  std::size_t parts = 0;
  for (std::size_t at = 0; at < json.size(); at++) {
    const char character = json[at];
    if (character == '"') {
      parts++;
      at = end_of_string(json, at);
    } else if (character == '[' || character == '{') {
      parts++;
      open.push_back({.is_object = character == '{'});
    } else if (!open.empty() && (character == ']' || character == '}')) {
      open.pop_back();
    } else if (!open.empty() && character == ',') {
      add_entry(open.back(), limits);
    }
    if (open.size() > limits.nesting)
      throw UserError(fmt::format("it is nested more than {} deep", limits.nesting));
    if (parts > limits.parts)
      throw UserError(fmt::format("it has more than {} lists, objects and strings", limits.parts));
  }
}

}  // namespace heddle::inline support
