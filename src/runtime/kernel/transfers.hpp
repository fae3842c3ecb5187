// Reading from and writing to a descriptor of any kind.
#pragma once

#include "runtime/kernel/message.hpp"

namespace heddle::rt::inline kernel {

/// `send`, `recv` and their kin take only sockets.
enum class Medium : std::uint8_t { any, socket };

/// These are the whole of a call, with its steps.
long receive_from(int descriptor, Message& message, Medium medium);
long send_to(int descriptor, Message& message, Medium medium);

/// Copies an array of `iovec` into the message. Returns 0 or the negated error number.
long load_parts(Message& message, Word address, Word count);

/// `read` and `readv`.
long read_descriptor(const SystemCall& call);
/// `write` and `writev`.
long write_descriptor(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
