#pragma once

#include "trace/event.hpp"

namespace heddle::inline trace {

/// The `Event::expected` of the `write` that frees a block, or ends a variable.
inline constexpr std::uint64_t end_of_life = UINT64_MAX;

constexpr bool ends_life(const Event& step) {
  return step.intent == EventKind::write && step.expected == end_of_life;
}

}  // namespace heddle::inline trace
