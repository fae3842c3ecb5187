#pragma once

#include <optional>
#include <string>

#include "trace/event.hpp"

namespace heddle::report {

/// The action in the row of a step on signals, timers or processes. Empty for any other step.
std::optional<std::string> describe_process_step(const Event& step);

}  // namespace heddle::report
