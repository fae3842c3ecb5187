// Socket pairs, and Unix sockets with connections. A connection is a real pair, which `connect` puts in the
// place of the socket that was not connected. Only the names and the listeners are heddle's.
#include <fcntl.h>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/ports.hpp"
#include "runtime/kernel/socket.hpp"

namespace heddle::rt::inline kernel {
namespace {

class UnixSocket final : public ConnectionSocket {
 public:
  UnixSocket(int type, KernelObject& shared) : ConnectionSocket(AF_UNIX, type, shared) {}

  [[nodiscard]] bool is_in_kernel() const override { return peer_ != nullptr; }
  [[nodiscard]] bool is_byte_stream() const override { return type == SOCK_STREAM; }
  [[nodiscard]] bool is_connected() const override { return peer_ != nullptr && !has_lost_peer_; }

  void pair_with(UnixSocket& other) {
    peer_ = &other;
    other.peer_ = this;
    peer_address = other.address;
    other.peer_address = address;
  }

  [[nodiscard]] PollEvents readiness() const override {
    if (!is_listening()) return real_readiness(real);
    if (is_receiving_shut_) return readable | POLLRDHUP | (is_sending_shut_ ? POLLHUP : 0);
    return has_offer() ? readable : 0;
  }

  [[nodiscard]] long bytes_waiting() const override {
    return is_listening() ? -EINVAL : ConnectionSocket::bytes_waiting();
  }

  int take_error() override {
    int error = 0;
    socklen_t size = sizeof error;
    system_call(SYS_getsockopt, real, SOL_SOCKET, SO_ERROR, &error, &size);
    return error;
  }

  long connect(const SocketAddress& to) override {
    if (type == SOCK_DGRAM) refuse_other_peer();
    long error = 0;
    auto* listener = static_cast<UnixSocket*>(find_receiver(*this, to, error));
    if (listener == nullptr) return error;
    listener->touch();
    if (!listener->is_listening() || listener->is_receiving_shut_) return -ECONNREFUSED;
    if (!listener->has_room_for(*this)) return -EAGAIN;
    if (is_connected()) return -EISCONN;
    return is_listening() ? -EINVAL : open_to(*listener);
  }

  long listen(int backlog) override {
    return type == SOCK_DGRAM ? -EOPNOTSUPP : ConnectionSocket::listen(backlog);
  }

  long accept(int flags) override {
    if (type == SOCK_DGRAM) return -EOPNOTSUPP;
    const long result = ConnectionSocket::accept(flags);
    return result == -EAGAIN && is_receiving_shut_ && !is_nonblocking ? -EINVAL : result;
  }

  long receive(Message& message) override {
    const bool was_full = is_connected() && peer_->has_listeners() && !peer_->is_writable();
    const Word writes_before = incoming_.write_count();
    msghdr header = header_of(message);
    const long count = system_call(SYS_recvmsg, real, &header, message.flags | MSG_DONTWAIT);
    if (count < 0) return count;
    // A datagram from another process is not in the queue.
    if (is_byte_stream() || incoming_.empty())
      incoming_.pop_bytes(message, count);
    else
      incoming_.pop_datagram(message);
    message.is_truncated = (header.msg_flags & MSG_TRUNC) != 0;
    message.address = count > 0 && peer_address.has_name() ? &peer_address : nullptr;
    const bool has_made_room = was_full || incoming_.write_count() < writes_before;
    if (has_made_room && peer_->has_listeners() && peer_->is_writable()) peer_->notify(writable);
    return count;
  }

  long send(Message& message) override {
    if (message.address != nullptr && type == SOCK_DGRAM) refuse_other_peer();
    if (message.address != nullptr && type == SOCK_STREAM) return is_connected() ? -EISCONN : -EOPNOTSUPP;
    const msghdr header = header_of(message);
    const long count = system_call(SYS_sendmsg, real, &header, message.flags | MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count == -ECONNREFUSED) has_lost_peer_ = true;
    // A datagram that the peer refuses has taken room for a moment.
    if (count == -ECONNREFUSED || (count == -EPIPE && type == SOCK_DGRAM && !is_sending_shut_))
      notify(writable);
    if (count < 0 || (count == 0 && is_byte_stream())) return count;
    peer_->incoming_.push(message, count);
    peer_->notify(readable);
    return count;
  }

  long shut_down(int how) override {
    if (const long error = system_call(SYS_shutdown, real, how)) return error;
    is_receiving_shut_ |= how != SHUT_WR;
    is_sending_shut_ |= how != SHUT_RD;
    notify(any_event);
    if (is_connected() && type != SOCK_DGRAM) peer_->notify(any_event);
    return 0;
  }

 private:
  [[noreturn]] static void refuse_other_peer() {
    cut_run(calling_site(), GapKind::not_followed, {"an address for one of a pair of datagram sockets"});
  }

  static msghdr header_of(const Message& message) {
    return {.msg_iov = message.parts.data(), .msg_iovlen = message.parts.size()};
  }

  [[nodiscard]] bool is_writable() const { return (readiness() & POLLOUT) != 0; }

  long open_to(UnixSocket& listener) {
    int pair[2];
    if (const long error = system_call(SYS_socketpair, AF_UNIX, type, 0, pair)) return error;
    auto& end = make_description<UnixSocket>(type, *object);
    end.address = listener.address;
    end.real = duplicate_hidden(pair[1]);
    copy_options_to(pair[0]);
    replace_real_object(*this, pair[0]);
    for (const int descriptor : pair) system_call(SYS_close, descriptor);
    pair_with(end);
    listener.offer(end);
    return 0;
  }

  long open_real(int flags) override {
    const int command = (flags & SOCK_CLOEXEC) != 0 ? F_DUPFD_CLOEXEC : F_DUPFD;
    const long descriptor = system_call(SYS_fcntl, real, command, 0);
    if (descriptor < 0) return descriptor;
    system_call(SYS_fcntl, descriptor, F_SETFL, flags & SOCK_NONBLOCK);
    close_hidden(real);
    return descriptor;
  }

  void on_last_close() override {
    stop_listening();
    if (binding == Binding::held) unbind(*this);
    if (!is_connected()) return;
    if (type != SOCK_DGRAM)
      peer_->notify(any_event);
    else if (!incoming_.empty())
      peer_->notify(writable);
  }

  UnixSocket* peer_ = nullptr;
  MessageQueue incoming_{MessageQueue::Holder::kernel};
  bool has_lost_peer_ = false;
  bool is_receiving_shut_ = false;
  bool is_sending_shut_ = false;
};

}  // namespace

Socket& make_unix_socket(int type) {
  return make_description<UnixSocket>(type, run_arena().copy(KernelObject{}));
}

void install_socket_pair(const int (&descriptors)[2], int type, int flags) {
  KernelObject& pair = run_arena().copy(KernelObject{});
  auto& first = make_description<UnixSocket>(type, pair);
  auto& second = make_description<UnixSocket>(type, pair);
  first.pair_with(second);
  install(descriptors[0], first, flags);
  install(descriptors[1], second, flags);
}

}  // namespace heddle::rt::inline kernel
