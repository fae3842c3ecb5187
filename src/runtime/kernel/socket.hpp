// What all sockets have. Each has a real socket of its family and type, which checks and keeps its options.
// That one is never bound and never connected to a name, so nothing reaches an interface or another program.
#pragma once

#include <sys/socket.h>

#include "runtime/kernel/description.hpp"
#include "runtime/kernel/socket_address.hpp"

namespace heddle::rt::inline kernel {

struct File;

/// An option that the program has set.
struct SocketOption {
  static constexpr Word max_size = sizeof(timeval);

  int level;
  int name;
  socklen_t size = 0;
  alignas(timeval) char value[max_size] = {};
  /// Those that were set before it.
  const SocketOption* earlier = nullptr;
};

class Socket : public Description {
 public:
  Socket(int family, int type, KernelObject& shared);

  /// The address has passed `check_address`.
  virtual long connect(const SocketAddress& /*to*/) { return -EOPNOTSUPP; }
  virtual long listen(int /*backlog*/) { return -EOPNOTSUPP; }
  /// Returns the descriptor of the next connection.
  virtual long accept(int /*flags*/) { return -EOPNOTSUPP; }
  virtual long shut_down(int /*how*/) { return -ENOTCONN; }
  /// As `SO_ERROR`.
  virtual int take_error() { return 0; }
  [[nodiscard]] virtual bool is_listening() const { return false; }
  [[nodiscard]] virtual bool is_connected() const { return false; }
  [[nodiscard]] Time time_limit(PollEvents wanted) const override;

  /// `T{}` unless the program has set it.
  template <class T = int>
  [[nodiscard]] T option(int level, int name) const {
    T value = {};
    if (const SocketOption* found = find_option(level, name)) std::memcpy(&value, found->value, sizeof value);
    return value;
  }
  /// Gives a new real socket the options of this one.
  void copy_options_to(int descriptor) const;

  const int family;
  const int type;
  SocketAddress address;
  SocketAddress peer_address;
  const SocketOption* options = nullptr;

  // For ports.hpp.
  enum class Binding : std::uint8_t { none, held, given_up };
  Binding binding = Binding::none;
  /// When a socket that has been closed gives up its port.
  Time held_until = for_ever;
  /// That of a Unix socket's path.
  const File* file = nullptr;
  Socket* older = nullptr;

 protected:
  ~Socket() = default;

 private:
  [[nodiscard]] const SocketOption* find_option(int level, int name) const;
};

/// A socket that listens or is one end of a connection.
class ConnectionSocket : public Socket {
 public:
  using Socket::Socket;

  long listen(int backlog) override;
  long accept(int flags) override;
  [[nodiscard]] bool is_listening() const override { return is_listening_; }

 protected:
  ~ConnectionSocket() = default;

  /// For an end that has been accepted: returns a new real descriptor.
  virtual long open_real(int /*flags*/) { return -EOPNOTSUPP; }

  /// If not, `client` is notified when that may have changed.
  bool has_room_for(ConnectionSocket& client);
  /// Queues the server's end of a new connection.
  void offer(ConnectionSocket& end);
  [[nodiscard]] bool has_offer() const { return first_offer_ != nullptr; }
  /// Closes the ends that nobody has accepted.
  void stop_listening();

  /// The server's end of a connection, until it is accepted.
  bool is_on_offer_ = false;

 private:
  ConnectionSocket& take_offer();

  bool is_listening_ = false;
  unsigned backlog_ = 0;
  unsigned offer_count_ = 0;
  ConnectionSocket* first_offer_ = nullptr;
  ConnectionSocket* next_offer_ = nullptr;
  /// The listener that has had no room for it.
  const ConnectionSocket* turned_away_by_ = nullptr;
  bool has_turned_away_ = false;
};

Socket& make_tcp_socket(int family);
/// Of a type with connections.
Socket& make_unix_socket(int type);
Socket& make_datagram_socket(int family);
/// Installs the two ends of a real pair.
void install_socket_pair(const int (&descriptors)[2], int type, int flags);

inline Socket* as_socket(Description* description) {
  const bool is_socket = description != nullptr && description->kind == DescriptorKind::socket;
  return is_socket ? static_cast<Socket*>(description) : nullptr;
}

/// For a descriptor that leads to no socket of the run's. Ends the run if it leads to some other socket.
long error_for_no_socket(int descriptor);

}  // namespace heddle::rt::inline kernel
