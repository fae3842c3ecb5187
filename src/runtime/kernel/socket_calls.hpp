// The system calls on sockets.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

/// With `--allow-side-effects`, the sockets that `socket` makes are real, and heddle has no model of calls on
/// them. For any other descriptor this returns `model(call)`.
long on_socket(const SystemCall& call, long (*model)(const SystemCall&));

long make_socket(const SystemCall& call);
long make_socket_pair(const SystemCall& call);
long bind_socket(const SystemCall& call);
long listen_on_socket(const SystemCall& call);
long connect_socket(const SystemCall& call);
/// `accept` and `accept4`.
long accept_connection(const SystemCall& call);
long shut_down_socket(const SystemCall& call);
/// `getsockname` and `getpeername`.
long get_socket_address(const SystemCall& call);

// socket_options.cpp
long set_socket_option(const SystemCall& call);
long get_socket_option(const SystemCall& call);

// socket_messages.cpp
long send_buffer(const SystemCall& call);
long receive_buffer(const SystemCall& call);
long send_message(const SystemCall& call);
long receive_message(const SystemCall& call);
/// `sendmmsg` and `recvmmsg`.
long transfer_messages(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
