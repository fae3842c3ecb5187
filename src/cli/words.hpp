// The parts of the command line that follow other conventions than heddle's own.
#pragma once

#include <string>
#include <vector>

#include "support/deadline.hpp"
#include "verdict/evidence.hpp"

namespace heddle::cli {

/// Removes the first `--`, and returns what followed it.
std::vector<std::string> take_program_arguments(std::vector<std::string>& words);

/// Removes and returns the compiler's options, with `-D NAME` and its like joined into one word.
std::vector<std::string> take_compiler_options(std::vector<std::string>& words);

/// `30`, `0.5s`, `5m` or `2h`. Throws `UserError`.
Seconds parse_duration(const std::string& text);

/// `500`, `500M` or `2G`. Throws `UserError`.
std::uint64_t parse_megabytes(const std::string& text);

/// `I/N`. Throws `UserError`.
verdict::Shard parse_shard(const std::string& text);

/// Splits `NAME=N`, the value of `option`. Throws `UserError` unless N is from 1 to `highest`.
std::pair<std::string, std::uint32_t> parse_sized_name(const std::string& option, const std::string& text,
                                                       std::uint32_t highest);

}  // namespace heddle::cli
