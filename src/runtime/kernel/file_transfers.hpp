// Reading and writing descriptors that have no `Description`: files, devices, and what the run has inherited.
#pragma once

#include <optional>

#include "runtime/kernel/message.hpp"

namespace heddle::rt::inline kernel {

/// Within the call's step. With no `position`, they use the descriptor's own.
long read_file(int descriptor, const Message& message, std::optional<Word> position = {});
long write_file(int descriptor, const Message& message, std::optional<Word> position = {});

/// `pread64` and `pwrite64`.
long transfer_at_position(const SystemCall& call);
long seek_in_file(const SystemCall& call);
/// `fsync` and `fdatasync`.
long synchronize_file(const SystemCall& call);

/// Comes before the descriptor is closed or replaced.
void release_on_closing(int descriptor);

}  // namespace heddle::rt::inline kernel
