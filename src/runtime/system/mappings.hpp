// Memory that the program maps for itself. It is unmapped when the run ends.
#pragma once

#include <optional>
#include <span>

#include "runtime/system/system_calls.hpp"

namespace heddle::rt {

struct Mapping {
  Range range;
  /// All of it is still there to be read, and may hold pointers.
  bool holds_data;
};

std::optional<long> mapping_call(const SystemCall& call);
std::span<const Mapping> mappings_of_run();
void undo_mappings();

}  // namespace heddle::rt
