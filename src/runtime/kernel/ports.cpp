#include "runtime/kernel/ports.hpp"

#include <fcntl.h>

#include <cstdio>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/files.hpp"
#include "runtime/kernel/socket.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

using Binding = Socket::Binding;

/// Linux's default range.
constexpr unsigned first_automatic_port = 32768;
constexpr unsigned last_automatic_port = 60999;

template <class Predicate>
Socket* find_socket(Predicate predicate) {
  note_use(part<Ports>().users);
  acquire_from(part<Ports>().clock);
  Socket* each = part<Ports>().newest;
  while (each != nullptr && (each->binding == Binding::none || !predicate(*each))) each = each->older;
  return each;
}

bool has_port(const Socket& socket, int type, in_port_t port) {
  return socket.family != AF_UNIX && socket.type == type && socket.address.port() == port;
}

/// Whether a socket that is bound to `own` gets what is sent to `host`.
bool covers(const Socket& socket, Host own, Host host) {
  if (!own.is_any()) return own == host;
  if (own.is_ipv4()) return host.is_ipv4();
  return !host.is_ipv4() || socket.option(IPPROTO_IPV6, IPV6_V6ONLY) == 0;
}

bool both_have(int option, const Socket& a, const Socket& b) {
  return a.option(SOL_SOCKET, option) != 0 && b.option(SOL_SOCKET, option) != 0;
}

/// Whether another socket keeps this one from the address.
bool is_taken(const Socket& socket, const SocketAddress& wanted) {
  return find_socket([&](const Socket& other) {
           if (&other == &socket || other.binding != Binding::held || other.held_until <= current_time())
             return false;
           if (!has_port(other, socket.type, wanted.port())) return false;
           const Host host = other.address.host();
           if (!covers(other, host, wanted.host()) && !covers(socket, wanted.host(), host)) return false;
           const bool shares = both_have(SO_REUSEPORT, socket, other);
           const bool reuses = both_have(SO_REUSEADDR, socket, other) && !other.is_listening();
           const bool would_compete = socket.type == SOCK_DGRAM || other.is_listening();
           if ((shares || reuses) && would_compete)
             cut_run(calling_site(), GapKind::not_followed, {"a port on which several sockets receive"});
           return !shares && !reuses;
         }) != nullptr;
}

in_port_t free_port() {
  for (;;) {
    const unsigned number = first_automatic_port + part<Ports>().automatic_count;
    if (number > last_automatic_port)
      cut_run(calling_site(), GapKind::not_followed, {"a program with this many sockets"});
    part<Ports>().automatic_count++;
    const in_port_t port = htons(number);
    const auto uses_it = [port](const Socket& other) { return has_port(other, other.type, port); };
    if (find_socket(uses_it) == nullptr) return port;
  }
}

long bind_to_port(Socket& socket, const SocketAddress& wanted) {
  const Host host = wanted.host();
  if (!host.is_any() && !host.is_loopback()) refuse_address();
  if (socket.binding == Binding::held) return -EINVAL;
  if (host.is_ipv4() && socket.option(IPPROTO_IPV6, IPV6_V6ONLY) != 0) return -EINVAL;
  if (wanted.port() != 0 && is_taken(socket, wanted)) return -EADDRINUSE;
  add_assumption(AssumptionKind::private_loopback);
  socket.address = {socket.family, host, wanted.port() != 0 ? wanted.port() : free_port()};
  socket.binding = Binding::held;
  return 0;
}

/// The file at a Unix socket's path. Null if it cannot be opened, and then `error` says why.
File* open_path(const SocketAddress& address, int flags, long& error) {
  const long descriptor = open_file(AT_FDCWD, address_of(address.local.sun_path), flags, ACCESSPERMS);
  if (descriptor < 0) {
    error = descriptor;
    return nullptr;
  }
  File* file = file_behind(static_cast<int>(descriptor));
  close_descriptor(static_cast<int>(descriptor));
  return file;
}

Socket* holder_of_abstract_name(int type, const SocketAddress& name) {
  return find_socket([&](const Socket& other) {
    return other.family == AF_UNIX && other.type == type && other.binding == Binding::held &&
           other.address == name;
  });
}

/// As Linux does, this makes up an abstract name of five digits.
SocketAddress automatic_name() {
  constexpr unsigned digits = 5;
  SocketAddress name = SocketAddress::unbound(AF_UNIX);
  std::snprintf(name.local.sun_path + 1, digits + 1, "%05x", part<Ports>().automatic_count);
  part<Ports>().automatic_count++;
  name.size += 1 + digits;
  return name;
}

long bind_to_name(Socket& socket, const SocketAddress& wanted) {
  if (socket.address.has_name()) return wanted.has_name() ? -EINVAL : 0;
  if (wanted.has_path()) {
    // An empty file stands for the socket, so that it can be found, moved and removed.
    long error = 0;
    File* file = open_path(wanted, O_WRONLY | O_CREAT | O_EXCL, error);
    if (file == nullptr) return error == -EEXIST ? -EADDRINUSE : error;
    file->is_socket = true;
    socket.file = file;
  } else if (holder_of_abstract_name(socket.type, wanted) != nullptr) {
    return -EADDRINUSE;
  }
  socket.address = wanted.has_name() ? wanted : automatic_name();
  socket.binding = Binding::held;
  return 0;
}

Socket* holder_of_path(const SocketAddress& path, long& error) {
  note_use_of_files();
  const File* file = open_path(path, O_PATH, error);
  if (file == nullptr || !file->is_socket) return nullptr;
  return find_socket(
      [file](const Socket& other) { return other.file == file && other.binding == Binding::held; });
}

Socket* find_by_name(const Socket& sender, const SocketAddress& to, long& error) {
  if (!to.has_name()) {
    error = -EINVAL;
    return nullptr;
  }
  Socket* receiver = to.has_path() ? holder_of_path(to, error) : holder_of_abstract_name(sender.type, to);
  const auto has_had_name = [&](const Socket& other) {
    return other.family == AF_UNIX && other.address == to;
  };
  if (receiver == nullptr && find_socket(has_had_name) == nullptr) refuse_address();
  if (receiver == nullptr || receiver->type == sender.type) return receiver;
  error = -EPROTOTYPE;
  return nullptr;
}

Socket* find_by_port(const Socket& sender, const SocketAddress& to) {
  const auto has_had_port = [&](const Socket& other) { return has_port(other, sender.type, to.port()); };
  if (!to.host().is_loopback()) refuse_address();
  // No socket can have this port, inside the run or outside.
  if (to.port() == 0) return nullptr;
  if (find_socket(has_had_port) == nullptr) refuse_address();
  return find_socket([&](const Socket& other) {
    if (other.binding != Binding::held || !has_had_port(other)) return false;
    if (!covers(other, other.address.host(), to.host())) return false;
    if (sender.type != SOCK_DGRAM) return other.is_listening();
    return !other.is_connected() || other.peer_address == source_for(sender, to);
  });
}

}  // namespace

long bind_to(Socket& socket, const SocketAddress& wanted) {
  release_into(part<Ports>().clock);
  return socket.family == AF_UNIX ? bind_to_name(socket, wanted) : bind_to_port(socket, wanted);
}

long prepare_to_listen(Socket& socket) {
  if (socket.is_listening()) return 0;
  if (socket.is_connected()) return -EINVAL;
  if (socket.family == AF_UNIX) return socket.binding == Binding::held ? 0 : -EINVAL;
  bind_automatically(socket);
  return is_taken(socket, socket.address) ? -EADDRINUSE : 0;
}

void bind_automatically(Socket& socket) {
  if (socket.binding != Binding::held) bind_to_port(socket, SocketAddress::unbound(socket.family));
}

void unbind(Socket& socket) {
  note_use(part<Ports>().users);
  release_into(part<Ports>().clock);
  if (socket.binding == Binding::held) socket.binding = Binding::given_up;
}

SocketAddress destination_of(const SocketAddress& to) {
  return {to.family(), to.host().is_any() ? to.host().local_host() : to.host(), to.port()};
}

SocketAddress source_for(const Socket& socket, const SocketAddress& destination) {
  const Host own = socket.address.host();
  return {socket.family, own.is_any() ? destination.host().local_host() : own, socket.address.port()};
}

Socket* find_receiver(const Socket& sender, const SocketAddress& to, long& error) {
  error = -ECONNREFUSED;
  return sender.family == AF_UNIX ? find_by_name(sender, to, error) : find_by_port(sender, to);
}

void refuse_address() { cut_run(calling_site(), GapKind::socket_refused); }

}  // namespace heddle::rt::inline kernel
