// System calls that fill a file with no buffer of the program's.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

/// Both take only regular files. Inputs among the bytes stay symbolic.
long send_file(const SystemCall& call);
long copy_file_range(const SystemCall& call);

/// `fallocate`.
long reserve_room(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
