// What the program can learn about the machine and the process. Every run gets the same answers.
#pragma once

#include <optional>

#include "runtime/system/system_calls.hpp"

namespace heddle::rt {

inline constexpr long process_id = 4'000'000;

std::optional<long> machine_call(const SystemCall& call);

/// Fills a buffer from the running thread's own fixed sequence.
void fill_randomly(Range buffer);

}  // namespace heddle::rt
