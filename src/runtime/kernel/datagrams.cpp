// UDP on loopback, and Unix sockets of datagrams that are no pair.
#include <utility>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/ports.hpp"
#include "runtime/kernel/socket.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr Word max_ipv4_datagram = 65507;
constexpr Word max_ipv6_datagram = 65527;

// A receiver holds at least this much on any machine with Linux's default settings. Beyond it, the kernel may
// drop a datagram or make its sender wait.
constexpr Word default_buffer = 208 * layout::kilobyte;
constexpr Word overhead_of_datagram = layout::kilobyte;
constexpr Word max_unix_datagrams = 10;

class DatagramSocket final : public Socket {
 public:
  DatagramSocket(int family, KernelObject& shared) : Socket(family, SOCK_DGRAM, shared) {}

  [[nodiscard]] bool is_connected() const override { return is_connected_; }
  [[nodiscard]] long bytes_waiting() const override { return static_cast<long>(incoming_.size_of_first()); }
  int take_error() override { return std::exchange(error_, 0); }

  [[nodiscard]] PollEvents readiness() const override {
    PollEvents events = writable | POLLWRBAND;
    if (!incoming_.empty()) events |= readable;
    if (is_receiving_shut_) events |= readable | POLLRDHUP;
    if (is_receiving_shut_ && is_sending_shut_) events |= POLLHUP;
    if (error_ != 0) events |= POLLERR;
    return events;
  }

  long connect(const SocketAddress& to) override {
    const SocketAddress destination = is_udp() ? destination_of(to) : to;
    if (is_udp()) bind_automatically(*this);
    long error = 0;
    DatagramSocket* receiver = receiver_at(destination, error);
    if (is_udp()) {
      address = source_for(*this, destination);
    } else {
      if (receiver == nullptr) return error;
      if (!receiver->takes_from(*this)) return -EPERM;
      peer_ = receiver;
    }
    peer_address = destination;
    is_connected_ = true;
    return 0;
  }

  long receive(Message& message) override {
    if (error_ != 0) return -take_error();
    if (incoming_.empty()) return -EAGAIN;
    return static_cast<long>(incoming_.pop_datagram(message));
  }

  long send(Message& message) override {
    if (message.address == nullptr && !is_connected_) return is_udp() ? -EDESTADDRREQ : -ENOTCONN;
    if (is_udp() && message.has(MSG_MORE))
      cut_run(calling_site(), GapKind::not_followed, {"a datagram that is sent in parts"});
    if (message.address != nullptr)
      if (const long error = check_address(*message.address, family)) return error;
    const long error = is_udp() ? send_by_port(message) : send_by_name(message);
    return error != 0 ? error : static_cast<long>(message.size());
  }

  /// Linux does this even for a socket that is not connected, and programs use that to end a read.
  long shut_down(int how) override {
    is_receiving_shut_ |= how != SHUT_WR;
    is_sending_shut_ |= how != SHUT_RD;
    notify(any_event);
    return is_udp() && !is_connected_ ? -ENOTCONN : 0;
  }

 private:
  [[nodiscard]] bool is_udp() const { return family != AF_UNIX; }
  [[nodiscard]] bool takes_from(const Socket& sender) const { return peer_ == nullptr || peer_ == &sender; }

  DatagramSocket* receiver_at(const SocketAddress& destination, long& error) const {
    Socket* receiver = find_receiver(*this, destination, error);
    if (receiver != nullptr && receiver->is_in_kernel())
      cut_run(calling_site(), GapKind::not_followed, {"an address for one of a pair of datagram sockets"});
    if (receiver != nullptr) receiver->touch();
    return static_cast<DatagramSocket*>(receiver);
  }

  long send_by_port(const Message& message) {
    const SocketAddress destination =
        message.address != nullptr ? destination_of(*message.address) : peer_address;
    if (destination.port() == 0) return -EINVAL;
    bind_automatically(*this);
    if (message.size() > (destination.host().is_ipv4() ? max_ipv4_datagram : max_ipv6_datagram))
      return -EMSGSIZE;
    if (error_ != 0) return -take_error();
    if (is_sending_shut_) return -EPIPE;
    long error = 0;
    if (DatagramSocket* receiver = receiver_at(destination, error)) {
      receiver->deliver(message, source_for(*this, destination));
    } else if (is_connected_ && destination == peer_address) {
      // The answer that nobody has the port comes after the call has succeeded.
      error_ = ECONNREFUSED;
      notify(POLLERR);
    }
    notify(writable);
    return 0;
  }

  long send_by_name(const Message& message) {
    if (is_sending_shut_) return -EPIPE;
    long error = 0;
    DatagramSocket* receiver = message.address != nullptr ? receiver_at(*message.address, error) : peer_;
    if (receiver == nullptr) return error;
    receiver->touch();
    if (receiver->binding != Binding::held) {
      is_connected_ = false;
      peer_ = nullptr;
      return -ECONNREFUSED;
    }
    if (!receiver->takes_from(*this)) return -EPERM;
    if (receiver->is_receiving_shut_) return -EPIPE;
    receiver->deliver(message, address);
    return 0;
  }

  [[nodiscard]] bool may_be_full_with(Word size) const {
    const int wanted = option(SOL_SOCKET, SO_RCVBUF);
    const Word buffer = wanted > 0 ? std::min(Word{2} * wanted, default_buffer) : default_buffer;
    const Word count = incoming_.write_count();
    if (!is_udp() && count >= max_unix_datagrams) return true;
    // The kernel rounds each size up to a power of two, and always takes a first one over UDP.
    return (count != 0 || !is_udp()) &&
           2 * (incoming_.size() + size) + (count + 1) * overhead_of_datagram > buffer;
  }

  void deliver(const Message& message, const SocketAddress& source) {
    if (may_be_full_with(message.size()))
      cut_run(calling_site(), GapKind::not_followed, {"more datagrams than a socket is sure to hold"});
    const bool has_sender = is_udp() || source.has_name();
    incoming_.push(message, message.size(),
                   has_sender ? &run_arena().copy(source.in_family(family)) : nullptr);
    release();
    notify(readable);
  }

  void on_last_close() override { unbind(*this); }

  MessageQueue incoming_{MessageQueue::Holder::queue};
  bool is_connected_ = false;
  /// Of a Unix socket that is connected.
  DatagramSocket* peer_ = nullptr;
  int error_ = 0;
  bool is_receiving_shut_ = false;
  bool is_sending_shut_ = false;
};

}  // namespace

Socket& make_datagram_socket(int family) {
  return make_description<DatagramSocket>(family, run_arena().copy(KernelObject{}));
}

}  // namespace heddle::rt::inline kernel
