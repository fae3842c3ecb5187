// The addresses of Unix, IPv4 and IPv6 sockets.
#pragma once

#include <netinet/in.h>
#include <sys/un.h>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

/// An IPv6 address. One of IPv4 is mapped into those.
class Host {
 public:
  Host() = default;
  explicit Host(in6_addr address) : address_(address) {}
  explicit Host(in_addr address);
  static Host any(int family);

  [[nodiscard]] bool is_ipv4() const { return IN6_IS_ADDR_V4MAPPED(&address_); }
  [[nodiscard]] bool is_any() const;
  [[nodiscard]] bool is_loopback() const;
  /// 127.0.0.1 or ::1, whichever is of this host's version.
  [[nodiscard]] Host local_host() const;

  [[nodiscard]] in6_addr as_ipv6() const { return address_; }
  [[nodiscard]] in_addr as_ipv4() const;
  bool operator==(const Host& other) const { return IN6_ARE_ADDR_EQUAL(&address_, &other.address_); }

 private:
  in6_addr address_ = {};
};

struct SocketAddress {
  SocketAddress() = default;
  /// `port` is in the network's byte order, here and below.
  SocketAddress(int family, Host host, in_port_t port);
  /// That of a socket that is not bound.
  static SocketAddress unbound(int family);

  [[nodiscard]] int family() const { return local.sun_family; }
  [[nodiscard]] Host host() const { return family() == AF_INET ? Host(ipv4.sin_addr) : Host(ipv6.sin6_addr); }
  [[nodiscard]] in_port_t port() const { return ipv4.sin_port; }
  /// The same host and port, as a socket of that family sees them.
  [[nodiscard]] SocketAddress in_family(int other) const;

  [[nodiscard]] bool has_name() const { return size > sizeof(sa_family_t); }
  [[nodiscard]] bool has_path() const { return has_name() && local.sun_path[0] != '\0'; }
  bool operator==(const SocketAddress& other) const;

  union {
    /// The byte after the longest path ends it.
    char bytes[sizeof(sockaddr_un) + 1] = {};
    sockaddr_un local;
    sockaddr_in ipv4;
    sockaddr_in6 ipv6;
  };
  socklen_t size = 0;
};

/// Copies in a call's argument. Returns 0 or the negated error number, as the functions below do.
long load_address(SocketAddress& address, Word from, int size);
/// Whether a socket of that family can use the address.
long check_address(const SocketAddress& address, int family);
/// Copies out as much as the `socklen_t` at `size_address` allows, and then the whole size.
long store_address(const SocketAddress& address, Word to, Word size_address);

}  // namespace heddle::rt::inline kernel
