#pragma once

#include <cstdint>
#include <span>

#include "trace/event.hpp"

namespace oracle {

/// When a strategy takes two executions for the same.
enum class Equivalence : std::uint8_t {
  /// They have the same path and choices, and order each pair of conflicting steps alike (Mazurkiewicz).
  conflict_order,
  /// Likewise, but between steps on cells, all that counts is which write each read has.
  reads_from,
};

/// A hash of the execution's class, straight from the definition.
std::uint64_t class_of(std::span<const heddle::Event> events, Equivalence equivalence);

}  // namespace oracle
