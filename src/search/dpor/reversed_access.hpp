// What the second step of a race would do once the race is reversed.
#pragma once

#include <optional>

#include "search/races.hpp"

namespace heddle::search {

/// The access that the second step would have ahead of the first, if the trace tells. An attempt, such as a
/// compare-exchange, reads or writes according to what it finds.
std::optional<Access> access_ahead_of(const Trace& trace, const Race& race);

/// Whether every step that conflicts with `first` also conflicts with `second`, given that `second` writes.
bool hides(const Event& second, const Event& first);

}  // namespace heddle::search
