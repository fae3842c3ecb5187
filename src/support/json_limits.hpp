#pragma once

#include <cstddef>
#include <string_view>

namespace heddle::inline support {

/// A parsed document takes many times the memory of its text, so a limit on bytes is not enough.
struct JsonLimits {
  std::size_t nesting = 0;
  /// Of one object.
  std::size_t members = 0;
  /// Of one list.
  std::size_t items = 5'000'000;
  /// Lists, objects and strings in all. Each costs an allocation.
  std::size_t parts = 10'000'000;
};

/// Throws `UserError`, with a clause about "it", at the first limit that the text passes. It scans the text
/// once, keeps none of it, and leaves it to the parser to say whether it is JSON.
void require_within(std::string_view json, const JsonLimits& limits);

}  // namespace heddle::inline support
