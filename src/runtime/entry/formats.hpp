// The `printf` family is libc's, but the strings that it reads and the buffer that it fills are checked.
#pragma once

#include <span>

#include "runtime/abi.hpp"

namespace heddle::rt::inline entry {

/// The first argument is a format, and the others are what it converts.
void check_format_strings(std::span<const abi::Argument> arguments);

/// Checks a read of the string, or of its first `most` bytes, if it is in an object that heddle knows.
void check_string(abi::Word string, abi::Word most = UINT64_MAX);

}  // namespace heddle::rt::inline entry
