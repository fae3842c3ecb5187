#pragma once

#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

/// What a `timespec` that is out of range gives. To a wait, it is a deadline that has long passed.
inline constexpr Time malformed_deadline = no_wait + 1;

}  // namespace heddle::rt::inline schedule
