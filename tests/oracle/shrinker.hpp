#pragma once

#include <functional>
#include <optional>
#include <span>

#include "program.hpp"

namespace oracle {

/// The index of the first of some programs that shows the fault. They come several at a time, so that one run
/// of the compiler can serve them all.
using FirstFailing = std::function<std::optional<std::size_t>(std::span<const Program>)>;

/// A valid program that still shows the fault, and no longer does once any one part is removed or simplified.
Program shrink(Program program, const FirstFailing& first_failing);

}  // namespace oracle
