// The words for steps on descriptors.
#pragma once

#include <optional>
#include <string>

#include "trace/event.hpp"

namespace heddle::report {

/// Such as "read descriptor 3 (a pipe)". Empty unless the step is on descriptors.
std::optional<std::string> describe_descriptor_step(const Event& step);
/// Such as "waits to read descriptor 3 (a pipe)", for a thread that is blocked at that step.
std::optional<std::string> describe_descriptor_wait(const Event& step);

}  // namespace heddle::report
