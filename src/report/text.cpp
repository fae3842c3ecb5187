#include "report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <filesystem>
#include <fstream>

namespace heddle::report {
namespace {

// In UTF-8, the leading ones of the first byte give a character's length, and each further byte is 10xxxxxx.
constexpr unsigned continuation_mark = 0x80;
constexpr unsigned continuation_bits = 6;
constexpr unsigned continuation_mask = (1U << continuation_bits) - 1;
constexpr unsigned two_byte_mark = 0xc0;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

constexpr unsigned char ascii_delete = 0x7f;
/// The characters from `ascii_delete` up to this one are control characters.
constexpr unsigned char first_printable_latin = 0xa0;

/// XML forbids surrogates, and two codes that are no characters.
bool is_xml_character(char32_t code) {
  constexpr char32_t first_surrogate = 0xd800;
  constexpr char32_t last_surrogate = 0xdfff;
  constexpr char32_t last_code = U'\U0010ffff';
  const bool is_surrogate = code >= first_surrogate && code <= last_surrogate;
  return !is_surrogate && code != U'\ufffe' && code != U'\uffff' && code <= last_code;
}

/// The length of the printable character beyond ASCII that starts `text`, or 0 if there is none.
std::size_t wide_character_length(std::string_view text) {
  // By length. A lower code is a control character, or has a shorter encoding.
  constexpr char32_t lowest_code[] = {0, 0, first_printable_latin, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = std::countl_one(lead);
  if (length < 2 || length >= std::size(lowest_code) || length > text.size()) return 0;
  char32_t code = lead & (UCHAR_MAX >> length);
  for (const char next : text.substr(1, length - 1)) {
    if (!is_continuation_byte(next)) return 0;
    code = code << continuation_bits | (next & continuation_mask);
  }
  return code >= lowest_code[length] && is_xml_character(code) ? length : 0;
}

}  // namespace

bool is_continuation_byte(char byte) {
  return (static_cast<unsigned char>(byte) & ~continuation_mask) == continuation_mark;
}

std::string printable(std::string_view bytes) {
  std::string result;
  while (!bytes.empty()) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    const std::size_t length = wide_character_length(bytes);
    if (length > 0) {
      result += bytes.substr(0, length);
    } else if (byte >= first_printable_latin) {
      result += static_cast<char>(two_byte_mark | byte >> continuation_bits);
      result += static_cast<char>(continuation_mark | (byte & continuation_mask));
    } else if (byte >= ascii_delete || (byte < ' ' && byte != '\t' && byte != '\n')) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += bytes.front();
    }
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::vector<std::string> printable(const std::vector<std::string>& lines) {
  std::vector<std::string> result;
  result.reserve(lines.size());
  for (const std::string& line : lines) result.push_back(printable(line));
  return result;
}

std::string escape_markup(std::string_view bytes) {
  std::string result;
  for (const char c : printable(bytes)) {
    switch (c) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      default: result += c;
    }
  }
  return result;
}

std::string c_literal(std::string_view bytes, char quote) {
  std::string result(1, quote);
  for (std::size_t i = 0; i < bytes.size(); i++) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    const bool digit_follows = i + 1 < bytes.size() && bytes[i + 1] >= '0' && bytes[i + 1] <= '7';
    if (bytes[i] == quote || byte == '\\') {
      result += {'\\', bytes[i]};
    } else if (byte == '\n') {
      result += "\\n";
    } else if (byte < ' ' || byte >= ascii_delete) {
      // An octal escape takes in up to three digits.
      result += digit_follows ? fmt::format("\\{:03o}", byte) : fmt::format("\\{:o}", byte);
    } else {
      result += bytes[i];
    }
  }
  return result + quote;
}

std::string shell_word(std::string_view word) {
  const auto harmless = [](unsigned char c) {
    return std::isalnum(c) != 0 || c > ascii_delete ||
           std::string_view("_-+=/.,:@%").find(c) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, harmless)) return std::string(word);
  return "'" + replaced(word, "'", "'\\''") + "'";
}

std::string grouped(std::uint64_t count) {
  std::string digits = std::to_string(count);
  constexpr std::size_t group = 3;
  for (std::size_t end = digits.size(); end > group; end -= group) digits.insert(end - group, ",");
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  const char* plural = noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : plural);
}

std::string duration_text(std::int64_t nanoseconds) {
  constexpr double step = 1000;
  // Rounding to three digits would take this to the next unit.
  constexpr double too_large = 999.5;
  auto amount = static_cast<double>(nanoseconds);
  for (const char* unit : {"ns", "us", "ms"}) {
    if (amount < too_large) return fmt::format("{:.3g} {}", amount, unit);
    amount /= step;
  }
  return amount < too_large ? fmt::format("{:.3g} s", amount) : fmt::format("{:.0f} s", amount);
}

std::string marked_output(std::string_view output, std::uint64_t dropped_lines) {
  if (dropped_lines == 0) return std::string(output);
  return fmt::format("... {}\n{}", counted(dropped_lines, "earlier line"), output);
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

std::string replaced(std::string_view text, std::string_view old, std::string_view replacement) {
  std::string result;
  for (std::size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
    result += text.substr(0, at);
    result += replacement;
    text.remove_prefix(at + old.size());
  }
  result += text;
  return result;
}

void append_item(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

std::string short_path(const std::string& path) {
  std::error_code ignored;
  const std::string here = std::filesystem::current_path(ignored).string() + "/";
  const std::string normal = std::filesystem::path(path).lexically_normal();
  return normal.starts_with(here) ? normal.substr(here.size()) : normal;
}

std::string place_text(const SourceLine& place) {
  return fmt::format("{}:{}", printable(short_path(place.file)), place.line);
}

std::string brief_place(const SourceLine& place) {
  if (place.line == 0) return "";
  return fmt::format("{}:{}", printable(std::filesystem::path(place.file).filename().string()), place.line);
}

const std::vector<std::string>& SourceText::lines(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  std::error_code ignored;
  // A #line directive can name a device or a pipe.
  if (is_new && std::filesystem::is_regular_file(file, ignored)) {
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
      if (entry->second.empty() && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
      if (line.ends_with('\r')) line.pop_back();
      entry->second.push_back(printable(line));
    }
  }
  return entry->second;
}

std::string_view SourceText::line(const SourceLine& place) {
  const std::vector<std::string>& text = lines(place.file);
  if (place.line == 0 || place.line > text.size()) return {};
  return text[place.line - 1];
}

}  // namespace heddle::report
