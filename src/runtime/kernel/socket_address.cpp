#include "runtime/kernel/socket_address.hpp"

#include <algorithm>
#include <cerrno>

#include "runtime/kernel/arguments.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// An IPv4 address is the last word of a mapped one, after this word.
constexpr unsigned ipv4_word = 3;
constexpr std::uint32_t mapping_word = 0xffff;
/// An address of IPv6 need not have its last field.
constexpr socklen_t least_ipv6_size = offsetof(sockaddr_in6, sin6_scope_id);

}  // namespace

Host::Host(in_addr address) {
  address_.s6_addr32[ipv4_word - 1] = htonl(mapping_word);
  address_.s6_addr32[ipv4_word] = address.s_addr;
}

Host Host::any(int family) { return family == AF_INET ? Host(in_addr{INADDR_ANY}) : Host(); }

in_addr Host::as_ipv4() const { return {address_.s6_addr32[ipv4_word]}; }

bool Host::is_any() const { return *this == any(AF_INET) || *this == any(AF_INET6); }

bool Host::is_loopback() const {
  if (!is_ipv4()) return IN6_IS_ADDR_LOOPBACK(&address_);
  return ntohl(as_ipv4().s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

Host Host::local_host() const {
  return is_ipv4() ? Host(in_addr{htonl(INADDR_LOOPBACK)}) : Host(in6addr_loopback);
}

SocketAddress::SocketAddress(int family, Host host, in_port_t port) {
  if (family == AF_INET)
    ipv4 = {.sin_family = AF_INET, .sin_port = port, .sin_addr = host.as_ipv4()};
  else
    ipv6 = {.sin6_family = AF_INET6, .sin6_port = port, .sin6_addr = host.as_ipv6()};
  size = family == AF_INET ? sizeof ipv4 : sizeof ipv6;
}

SocketAddress SocketAddress::unbound(int family) {
  if (family != AF_UNIX) return {family, Host::any(family), 0};
  SocketAddress address;
  address.local.sun_family = AF_UNIX;
  address.size = sizeof(sa_family_t);
  return address;
}

SocketAddress SocketAddress::in_family(int other) const {
  return other == AF_UNIX ? *this : SocketAddress(other, host(), port());
}

bool SocketAddress::operator==(const SocketAddress& other) const {
  if (family() != AF_UNIX) return host() == other.host() && port() == other.port();
  return size == other.size && std::memcmp(bytes, other.bytes, size) == 0;
}

long load_address(SocketAddress& address, Word from, int size) {
  if (size < 0 || static_cast<Word>(size) > sizeof(sockaddr_storage)) return -EINVAL;
  if (size != 0 && from == 0) return -EFAULT;
  address.size = size;
  copy_in(address.bytes, {from, std::min<Word>(size, sizeof(sockaddr_un))});
  if (address.family() == AF_UNIX && address.has_path() && address.size <= sizeof(sockaddr_un))
    address.size = sizeof(sa_family_t) + std::strlen(address.bytes + sizeof(sa_family_t)) + 1;
  return 0;
}

long check_address(const SocketAddress& address, int family) {
  if (family == AF_UNIX) {
    const bool fits = address.size >= sizeof(sa_family_t) && address.size <= sizeof address.bytes;
    return fits && address.family() == AF_UNIX ? 0 : -EINVAL;
  }
  if (address.size < (family == AF_INET ? sizeof(sockaddr_in) : least_ipv6_size)) return -EINVAL;
  return address.family() == family ? 0 : -EAFNOSUPPORT;
}

long store_address(const SocketAddress& address, Word to, Word size_address) {
  if (size_address == 0) return -EFAULT;
  const int room = argument_at<int>(size_address);
  if (room < 0) return -EINVAL;
  const Word size = std::min<Word>(room, address.size);
  if (size != 0 && to == 0) return -EFAULT;
  copy_out({to, size}, address.bytes);
  give_result(size_address, address.size);
  return 0;
}

}  // namespace heddle::rt::inline kernel
