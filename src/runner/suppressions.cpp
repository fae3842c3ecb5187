#include "runner/suppressions.hpp"

#include <algorithm>
#include <array>

#include "support/check.hpp"
#include "support/files.hpp"

namespace heddle::runner {
namespace {

constexpr std::size_t max_file_bytes = 1 << 20;
constexpr std::size_t max_line_bytes = 1000;
constexpr std::size_t max_quoted_bytes = 60;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view blanks = " \t";

/// In the order of `Suppression::Type`.
constexpr std::array<std::string_view, 7> type_names = {"race",   "race_top", "deadlock",       "mutex",
                                                        "thread", "signal",   "called_from_lib"};

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Takes the first line off the text, whichever way it ends.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  return line;
}

std::vector<std::string> parse_lines(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) throw UserError("it is not text in UTF-8; save it as that");
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::string> lines;
  for (unsigned number = 1; !text.empty(); number++) {
    const std::string_view line = without_blanks(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    try {
      Suppression::parse(line);
    } catch (const UserError& error) {
      throw UserError("line " + std::to_string(number) + ", '" +
                      std::string(line.substr(0, max_quoted_bytes)) + "', " + error.what());
    }
    lines.emplace_back(line);
  }
  return lines;
}

}  // namespace

Suppression Suppression::parse(std::string_view line) {
  const std::size_t colon = line.find(':');
  const auto* const name = std::ranges::find(type_names, without_blanks(line.substr(0, colon)));
  if (colon == std::string_view::npos || name == type_names.end())
    throw UserError(
        "does not start with race:, race_top:, deadlock:, mutex:, thread:, signal: or called_from_lib:");
  const std::string_view pattern = without_blanks(line.substr(colon + 1));
  if (pattern.empty()) throw UserError("has no pattern; to match everything, write *");
  if (line.size() > max_line_bytes)
    throw UserError("is longer than " + std::to_string(max_line_bytes) + " bytes");
  return {static_cast<Type>(name - type_names.begin()), std::string(pattern)};
}

bool Suppression::matches(std::string_view text) const {
  if (text.empty()) return false;
  std::string_view rest = pattern;
  bool is_at_start = rest.starts_with('^');
  if (is_at_start) rest.remove_prefix(1);
  // Java has `$` inside of names, so only the last character can be the anchor.
  const bool is_tied_to_end = rest.ends_with('$');
  if (is_tied_to_end) rest.remove_suffix(1);
  while (true) {
    const std::string_view piece = rest.substr(0, rest.find('*'));
    const bool is_last = piece.size() == rest.size();
    if (is_last && is_tied_to_end) return is_at_start ? text == piece : text.ends_with(piece);
    const std::size_t place = text.find(piece);
    if (place == std::string_view::npos || (is_at_start && place != 0)) return false;
    if (is_last) return true;
    text.remove_prefix(place + piece.size());
    rest.remove_prefix(piece.size() + 1);
    is_at_start = false;
  }
}

std::vector<std::string> read_suppressions(const std::filesystem::path& file) {
  const std::string text = read_file(file, max_file_bytes);
  try {
    return parse_lines(text);
  } catch (const UserError& error) {
    throw UserError("--suppressions " + file.string() + ": " + error.what());
  }
}

}  // namespace heddle::runner
