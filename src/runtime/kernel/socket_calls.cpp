#include "runtime/kernel/socket_calls.hpp"

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/ports.hpp"
#include "runtime/kernel/processes.hpp"
#include "runtime/kernel/socket_step.hpp"

namespace heddle::rt::inline kernel {
namespace {

using Request = DescriptorCall::Request;

constexpr int type_flags = SOCK_NONBLOCK | SOCK_CLOEXEC;

/// Null if heddle has no model of such a socket.
Socket* model_of(int family, int type, int protocol) {
  const bool is_ip = family == AF_INET || family == AF_INET6;
  if (family == AF_UNIX && (type == SOCK_STREAM || type == SOCK_SEQPACKET)) return &make_unix_socket(type);
  if (is_ip && type == SOCK_STREAM && (protocol == 0 || protocol == IPPROTO_TCP))
    return &make_tcp_socket(family);
  const bool is_udp = is_ip && (protocol == 0 || protocol == IPPROTO_UDP);
  return type == SOCK_DGRAM && (is_udp || family == AF_UNIX) ? &make_datagram_socket(family) : nullptr;
}

/// Tries `attempt()` until it would not block.
template <class Attempt>
long repeat(DescriptorCall& steps, const Socket& socket, Time limit, Attempt attempt) {
  const Time deadline = socket.is_nonblocking ? no_wait
                        : limit == for_ever   ? for_ever
                                              : current_time() + limit;
  for (;;) {
    const long result = attempt();
    if (result != -EAGAIN) return result;
    if (const int error = steps.wait(deadline)) return -error;
  }
}

}  // namespace

long on_socket(const SystemCall& call, long (*model)(const SystemCall&)) {
  const bool may_be_real = channel->setup.allow_side_effects && find_description(call.integer(0)) == nullptr;
  return may_be_real ? unknown_call(call) : model(call);
}

long make_socket(const SystemCall& call) {
  if (channel->setup.allow_side_effects) return unknown_call(call);
  if (is_child_process()) refuse_socket_in_child();
  change_descriptors(DescriptorAction::make);
  Socket* socket = model_of(call.integer(0), call.integer(1) & ~type_flags, call.integer(2));
  if (socket == nullptr) refuse_address();
  return install(call.pass_on(), *socket, call.integer(1));
}

long make_socket_pair(const SystemCall& call) {
  if (call.integer(0) != AF_UNIX) return unknown_call(call);
  change_descriptors(DescriptorAction::make);
  if (call[3] == 0) return -EFAULT;
  int descriptors[2];
  if (const long error = system_call(SYS_socketpair, AF_UNIX, call[1], call[2], descriptors)) return error;
  const int type = call.integer(1) & ~type_flags;
  install_socket_pair(descriptors, type == SOCK_RAW ? SOCK_DGRAM : type, call.integer(1));
  give_result(call[3], descriptors);
  return 0;
}

long bind_socket(const SystemCall& call) {
  SocketAddress address;
  if (const long error = load_address(address, call[1], call.integer(2))) return error;
  const Request request = {.action = DescriptorAction::set_up, .slot = Slot::all};
  return with_socket(call.integer(0), request, [&](Socket& socket) {
    // Old programs leave the family out, and Linux lets them.
    if (socket.family == AF_INET && address.family() == AF_UNSPEC &&
        address.ipv4.sin_addr.s_addr == INADDR_ANY)
      address.ipv4.sin_family = AF_INET;
    const long error = check_address(address, socket.family);
    return error != 0 ? error : bind_to(socket, address);
  });
}

long listen_on_socket(const SystemCall& call) {
  const Request request = {.action = DescriptorAction::set_up, .slot = Slot::all};
  return with_socket(call.integer(0), request,
                     [&](Socket& socket) { return socket.listen(call.integer(1)); });
}

long connect_socket(const SystemCall& call) {
  SocketAddress address;
  if (const long error = load_address(address, call[1], call.integer(2))) return error;
  const Request request = {.action = DescriptorAction::connect, .slot = Slot::table};
  return with_socket(call.integer(0), request, writable, [&](Socket& socket, DescriptorCall& steps) {
    if (address.size >= sizeof(sa_family_t) && address.family() == AF_UNSPEC)
      cut_run(calling_site(), GapKind::not_followed, {"dissolving a socket's connection"});
    if (const long error = check_address(address, socket.family)) return error;
    const Time limit = socket.family == AF_UNIX ? socket.time_limit(writable) : for_ever;
    return repeat(steps, socket, limit, [&] { return socket.connect(address); });
  });
}

long accept_connection(const SystemCall& call) {
  const int flags = call.number == SYS_accept4 ? call.integer(3) : 0;
  if ((flags & ~type_flags) != 0) return -EINVAL;
  const Request request = {.action = DescriptorAction::accept, .slot = Slot::table};
  const long descriptor =
      with_socket(call.integer(0), request, readable, [&](Socket& socket, DescriptorCall& steps) {
        return repeat(steps, socket, socket.time_limit(readable), [&] { return socket.accept(flags); });
      });
  if (descriptor < 0 || call[1] == 0) return descriptor;
  const Socket& accepted = *as_socket(find_description(static_cast<int>(descriptor)));
  const long error = store_address(accepted.peer_address, call[1], call[2]);
  if (error == 0) return descriptor;
  close_call(static_cast<int>(descriptor));
  return error;
}

long shut_down_socket(const SystemCall& call) {
  const int how = call.integer(1);
  return with_socket(call.integer(0), {.action = DescriptorAction::shut_down}, [how](Socket& socket) {
    return how < SHUT_RD || how > SHUT_RDWR ? -EINVAL : socket.shut_down(how);
  });
}

long get_socket_address(const SystemCall& call) {
  const bool wants_peer = call.number == SYS_getpeername;
  SocketAddress address;
  const long error =
      with_socket(call.integer(0), {.action = DescriptorAction::set_up}, [&](const Socket& socket) {
        address = wants_peer ? socket.peer_address : socket.address;
        return wants_peer && !socket.is_connected() ? -ENOTCONN : 0;
      });
  return error != 0 ? error : store_address(address, call[1], call[2]);
}

}  // namespace heddle::rt::inline kernel
