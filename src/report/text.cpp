#include "report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace heddle::report {
namespace {

/// The length of the character beyond ASCII that starts `text`, or 0 if XML would not take it.
std::size_t wide_character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 0;
  if (length == 0 || length > text.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr char32_t lowest[] = {0, 0, 0xa0, 0x800, 0x10000};
  const bool forbidden = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
  return code < lowest[length] || code > 0x10ffff || forbidden ? 0 : length;
}

}  // namespace

std::string printable(std::string_view bytes) {
  std::string result;
  while (!bytes.empty()) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    const std::size_t length = wide_character_length(bytes);
    if (length > 0) {
      result += bytes.substr(0, length);
    } else if (byte >= 0xa0) {
      result += {static_cast<char>(0xc0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3f))};
    } else if (byte >= 0x7f || (byte < ' ' && byte != '\t' && byte != '\n')) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += bytes.front();
    }
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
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
    } else if (byte < ' ' || byte >= 0x7f) {
      result += fmt::format("\\{:0{}o}", byte, digit_follows ? 3 : 1);
    } else {
      result += bytes[i];
    }
  }
  return result + quote;
}

std::string shell_word(std::string_view word) {
  const auto harmless = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 || std::string_view("_-+=/.,:@%").find(c) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, harmless)) return std::string(word);
  std::string result = "'";
  for (const char c : word) result += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return result + "'";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  const char* plural = noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : plural);
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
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

const std::vector<std::string>& SourceText::lines(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  std::error_code ignored;
  // A #line directive can name a device or a pipe.
  if (is_new && std::filesystem::is_regular_file(file, ignored)) {
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
      if (entry->second.empty() && line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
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
