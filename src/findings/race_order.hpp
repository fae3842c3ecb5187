#pragma once

#include <span>

#include "trace/trace.hpp"

namespace heddle::findings {

/// Whether the earlier access of `race` would happen before the later, given the orders that `events` have.
/// The events are those before the race. False if the runner does not say where the earlier access was.
bool would_be_ordered(std::span<const Event> events, const Failure& race);

}  // namespace heddle::findings
