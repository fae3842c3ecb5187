// The run's own table of loopback ports and of the names of Unix sockets.
//
// The run *owns* an address once one of its sockets has been bound to it. A call that names any other could
// be meant for another program, so the guard refuses it.
#pragma once

#include "runtime/kernel/descriptor_steps.hpp"

namespace heddle::rt::inline kernel {

class Socket;
struct SocketAddress;

struct Ports : RunPart<Ports> {
  /// All the run's sockets, closed ones too, linked through `Socket::older`.
  Socket* newest = nullptr;
  unsigned automatic_count = 0;
  Users users;
  /// Whoever finds an address taken, free or refused comes after the call that made it so.
  ClockId clock = new_clock();
};

/// These return 0 or the negated error number. An address has passed `check_address`.
long bind_to(Socket& socket, const SocketAddress& wanted);
long prepare_to_listen(Socket& socket);
/// Binds an IP socket to a free port, unless it has one.
void bind_automatically(Socket& socket);
void unbind(Socket& socket);

/// The address that an IP socket means by `to`, in which "any" stands for the local host.
SocketAddress destination_of(const SocketAddress& to);
/// The address from which a socket that is bound sends to that destination.
SocketAddress source_for(const Socket& socket, const SocketAddress& destination);

/// Who would get what `sender` sends there. Null if nobody would, and then `error` is the negated error
/// number.
Socket* find_receiver(const Socket& sender, const SocketAddress& to, long& error);

[[noreturn]] void refuse_address();

}  // namespace heddle::rt::inline kernel
