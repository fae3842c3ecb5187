// `poll`, `select` and their kin.
#pragma once

#include "runtime/base/process.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline kernel {

/// `poll` and `ppoll`.
long poll_descriptors(const SystemCall& call);
/// `select` and `pselect6`.
long select_descriptors(const SystemCall& call);

/// A negative number means for ever.
Time deadline_in_milliseconds(int count);
/// Null means for ever. It may give `malformed_deadline`.
Time deadline_in(Word timespec_address);
}  // namespace heddle::rt::inline kernel
