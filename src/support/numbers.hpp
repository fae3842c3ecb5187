#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace heddle::inline support {

/// None unless the whole text is one decimal number that fits the type.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc() || read.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace heddle::inline support
