#pragma once

#include <sys/types.h>

#include <cstdint>

namespace heddle::runner {

/// What the process has resident that is neither a file's nor shared with heddle. 0 if it is gone.
std::uint64_t private_bytes_of(pid_t process);

/// The same for the process and its descendants. Pages that forks have in common count once if the total
/// would otherwise pass `exact_above`, since that takes much longer to find out.
std::uint64_t private_bytes_of_family(pid_t process, std::uint64_t exact_above);

}  // namespace heddle::runner
