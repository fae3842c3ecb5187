#pragma once

#include <chrono>
#include <string>

namespace heddle::cli {

/// In UTC.
std::chrono::sys_days today();
/// Throws a `UserError` that names the option.
std::chrono::sys_days parse_date(const std::string& option, const std::string& text);
/// As `Launch::start_time`. The time of day is always the same.
std::int64_t start_time_on(std::chrono::sys_days day);

}  // namespace heddle::cli
