#pragma once

#include "runtime/memory/bounds.hpp"

namespace heddle::rt {

/// Checks a symbolic address against its object's bounds, then makes each possible value a path.
Word pin_address(abi::Site site, Word address, Shadow shadow, Word size, Use use);

}  // namespace heddle::rt
