// System calls on files.
//
// A run works in a scratch folder, where it may write. A relative path that is not there is read from the
// folder in which heddle was started. Descriptors are closed when the run ends.
#pragma once

#include <optional>

#include "runtime/system/system_calls.hpp"

namespace heddle::rt {

std::optional<long> file_call(const SystemCall& call);
void undo_file_changes();

/// For a call that may write to a buffer on a page that is still protected.
long pass_on_with_buffers(const SystemCall& call);

}  // namespace heddle::rt
