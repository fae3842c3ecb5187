// The options of sockets. The real socket checks and keeps them, and the models look up the few that matter.
#include <netinet/tcp.h>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/processes.hpp"
#include "runtime/kernel/socket_calls.hpp"
#include "runtime/kernel/socket_step.hpp"

namespace heddle::rt::inline kernel {
namespace {

struct Name {
  int level;
  int name;

  bool operator==(const Name&) const = default;
};

constexpr Name settable[] = {
    // The models use these.
    {SOL_SOCKET, SO_REUSEADDR},
    {SOL_SOCKET, SO_REUSEPORT},
    {SOL_SOCKET, SO_LINGER},
    {SOL_SOCKET, SO_SNDBUF},
    {SOL_SOCKET, SO_RCVBUF},
    {SOL_SOCKET, SO_RCVTIMEO},
    {SOL_SOCKET, SO_SNDTIMEO},
    {IPPROTO_IPV6, IPV6_V6ONLY},
    // These change nothing where all that is sent arrives at once.
    {SOL_SOCKET, SO_KEEPALIVE},
    {SOL_SOCKET, SO_BROADCAST},
    {SOL_SOCKET, SO_OOBINLINE},
    {SOL_SOCKET, SO_DONTROUTE},
    {SOL_SOCKET, SO_PRIORITY},
    {IPPROTO_TCP, TCP_NODELAY},
    {IPPROTO_TCP, TCP_CORK},
    {IPPROTO_TCP, TCP_QUICKACK},
    {IPPROTO_TCP, TCP_KEEPIDLE},
    {IPPROTO_TCP, TCP_KEEPINTVL},
    {IPPROTO_TCP, TCP_KEEPCNT},
    {IPPROTO_TCP, TCP_SYNCNT},
    {IPPROTO_TCP, TCP_USER_TIMEOUT},
    {IPPROTO_TCP, TCP_FASTOPEN},
    {IPPROTO_IP, IP_TOS},
    {IPPROTO_IP, IP_TTL},
    {IPPROTO_IP, IP_MULTICAST_TTL},
    {IPPROTO_IP, IP_MULTICAST_LOOP},
    {IPPROTO_IPV6, IPV6_TCLASS},
    {IPPROTO_IPV6, IPV6_UNICAST_HOPS},
    {IPPROTO_IPV6, IPV6_MULTICAST_HOPS},
    {IPPROTO_IPV6, IPV6_MULTICAST_LOOP}};

constexpr Name only_gettable[] = {{SOL_SOCKET, SO_TYPE},       {SOL_SOCKET, SO_DOMAIN},
                                  {SOL_SOCKET, SO_PROTOCOL},   {SOL_SOCKET, SO_ERROR},
                                  {SOL_SOCKET, SO_ACCEPTCONN}, {SOL_SOCKET, SO_RCVLOWAT},
                                  {SOL_SOCKET, SO_SNDLOWAT},   {SOL_SOCKET, SO_PEERCRED}};

bool is_among(std::span<const Name> names, const SocketOption& option) {
  return std::ranges::find(names, Name{option.level, option.name}) != names.end();
}

[[noreturn]] void refuse_option() {
  cut_run(calling_site(), GapKind::not_followed, {"this option of a socket"});
}

long read_option(Socket& socket, SocketOption& option) {
  if (!is_among(settable, option) && !is_among(only_gettable, option)) refuse_option();
  const auto give = [&](int value) { std::memcpy(option.value, &value, sizeof value); };
  const Name name = {option.level, option.name};
  // Asking the real socket would clear the error of a connection that is real.
  const int error = name == Name{SOL_SOCKET, SO_ERROR} ? socket.take_error() : 0;
  const long result =
      system_call(SYS_getsockopt, socket.real, option.level, option.name, option.value, &option.size);
  if (name == Name{SOL_SOCKET, SO_ERROR}) give(error);
  if (name == Name{SOL_SOCKET, SO_ACCEPTCONN}) give(socket.is_listening() ? 1 : 0);
  // The process's id comes first.
  if (name == Name{SOL_SOCKET, SO_PEERCRED} && socket.is_in_kernel())
    give(static_cast<int>(socket.is_inherited ? process_id : own_process_id()));
  return result;
}

}  // namespace

long set_socket_option(const SystemCall& call) {
  if (call.integer(4) < 0) return -EINVAL;
  if (call.integer(4) != 0 && call[3] == 0) return -EFAULT;
  SocketOption option = {call.integer(1), call.integer(2),
                         std::min<socklen_t>(call[4], SocketOption::max_size)};
  copy_in(option.value, {call[3], option.size});
  // Some options decide who may bind a port, and who gets what is sent to it.
  const DescriptorCall::Request request = {.action = DescriptorAction::set_up, .slot = Slot::all};
  return with_socket(call.integer(0), request, [&](Socket& socket) {
    if (!is_among(settable, option)) refuse_option();
    const long error =
        system_call(SYS_setsockopt, socket.real, option.level, option.name, option.value, option.size);
    if (error != 0) return error;
    option.earlier = socket.options;
    socket.options = &run_arena().copy(option);
    socket.disturbances++;
    if (Name{option.level, option.name} == Name{SOL_SOCKET, SO_SNDBUF} && (socket.readiness() & POLLOUT) != 0)
      socket.notify(writable);
    return error;
  });
}

long get_socket_option(const SystemCall& call) {
  if (call[4] == 0) return -EFAULT;
  const int room = argument_at<int>(call[4]);
  if (room < 0) return -EINVAL;
  SocketOption option = {call.integer(1), call.integer(2), std::min<socklen_t>(room, SocketOption::max_size)};
  const long error = with_socket(call.integer(0), {.action = DescriptorAction::set_up},
                                 [&](Socket& socket) { return read_option(socket, option); });
  if (error != 0) return error;
  if (option.size != 0 && call[3] == 0) return -EFAULT;
  copy_out({call[3], option.size}, option.value);
  give_result(call[4], option.size);
  return 0;
}

}  // namespace heddle::rt::inline kernel
