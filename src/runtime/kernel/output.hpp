// What the program prints. Printing is no step, and the text is kept only in a run that is being explained.
#pragma once

#include <sys/uio.h>

#include <span>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

/// As a run starts.
void prepare_output();
/// As a run ends: takes the text that is still in the buffer of `stdout`.
void flush_output();

/// A `write` or `writev` to standard output or standard error.
long print(const SystemCall& call, std::span<const iovec> parts);

}  // namespace heddle::rt::inline kernel
