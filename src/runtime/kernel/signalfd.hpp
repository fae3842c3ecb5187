// Descriptors from which a thread reads its pending signals.
#pragma once

#include "runtime/base/system.hpp"

namespace heddle::rt::inline kernel {

/// `signalfd` and `signalfd4`.
long make_signalfd(const SystemCall& call);

/// Within the step that has made the signal pending.
void notify_signalfds(int signal);

}  // namespace heddle::rt::inline kernel
