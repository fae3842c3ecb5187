// TCP on loopback, where each segment arrives before the call that sends it returns.
//
// A pair of Unix sockets would not do. Over TCP, the first write to a peer that has closed succeeds and is
// answered with a reset, and that peer's close is no hang-up to `poll`. Programs depend on both.
#include <utility>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/ports.hpp"
#include "runtime/kernel/socket.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// About what Linux's buffers hold on loopback, unless the program sets their size.
constexpr Word default_send_buffer = 2560 * layout::kilobyte;
constexpr Word default_receive_buffer = 128 * layout::kilobyte;
/// Linux doubles a size that is set, and has a least one.
constexpr Word least_buffer = 2 * layout::kilobyte;
/// How long the end that closes first keeps its port.
constexpr Time time_wait = 60 * second;

class TcpSocket final : public ConnectionSocket {
 public:
  TcpSocket(int family, KernelObject& shared) : ConnectionSocket(family, SOCK_STREAM, shared) {}

  [[nodiscard]] bool is_byte_stream() const override { return true; }
  [[nodiscard]] bool is_connected() const override { return state_ == State::open; }
  int take_error() override { return std::exchange(error_, 0); }

  [[nodiscard]] PollEvents readiness() const override {
    if (is_listening()) return has_offer() ? readable : 0;
    PollEvents events = 0;
    if (state_ != State::open || (is_receiving_shut_ && is_sending_shut_)) events |= POLLHUP;
    if (is_receiving_shut_) events |= readable | POLLRDHUP;
    if (!incoming_.empty()) events |= readable;
    if (state_ != State::open || is_sending_shut_ || has_room_to_spare()) events |= writable;
    if (error_ != 0) events |= POLLERR;
    return events;
  }

  [[nodiscard]] long bytes_waiting() const override {
    return is_listening() ? -EINVAL : static_cast<long>(incoming_.size());
  }

  long connect(const SocketAddress& to) override {
    if (std::exchange(is_connecting_, false)) return finish_connecting();
    if (state_ != State::fresh || is_listening()) return -EISCONN;
    const SocketAddress destination = destination_of(to);
    long error = 0;
    auto* listener = static_cast<TcpSocket*>(find_receiver(*this, destination, error));
    if (listener != nullptr && !listener->has_room_for(*this)) {
      if (is_nonblocking)
        cut_run(calling_site(), GapKind::not_followed, {"a connection that a full backlog leaves pending"});
      return -EAGAIN;
    }
    if (listener != nullptr)
      open_to(*listener, destination);
    else
      abort_with(ECONNREFUSED);
    is_connecting_ = is_nonblocking;
    return is_nonblocking ? -EINPROGRESS : finish_connecting();
  }

  long listen(int backlog) override {
    return state_ == State::fresh ? ConnectionSocket::listen(backlog) : -EINVAL;
  }

  long receive(Message& message) override {
    if (message.has(MSG_TRUNC)) cut_run(calling_site(), GapKind::not_followed, {"MSG_TRUNC on a stream"});
    if (!incoming_.empty()) return take_bytes(message);
    if (has_seen_end_) return 0;
    if (error_ != 0) return -take_error();
    if (is_receiving_shut_) return 0;
    return state_ == State::open ? -EAGAIN : -ENOTCONN;
  }

  long send(Message& message) override {
    if (error_ != 0) return -take_error();
    if (state_ != State::open || is_sending_shut_) return -EPIPE;
    const Word size = message.size();
    if (size == 0) return 0;
    if (peer_->refuses_data()) {
      peer_->reset_both();
      return static_cast<long>(size);
    }
    const Word count = std::min(size, room());
    if (peer_->incoming_.size() + size > least_buffer)
      add_assumption(AssumptionKind::connection_capacity, {.number = capacity()});
    if (count == 0) return -EAGAIN;
    peer_->incoming_.push(message, count);
    peer_->notify(readable);
    return static_cast<long>(count);
  }

  long shut_down(int how) override {
    if (is_listening() && how == SHUT_WR) return 0;
    const bool is_usable = is_listening() || state_ == State::open;
    is_connecting_ = false;
    if (is_listening()) {
      stop_listening();
      reopen();
    } else {
      // Linux does this even for a socket that is not connected.
      if (how != SHUT_RD && state_ == State::open) send_end();
      is_receiving_shut_ |= how != SHUT_WR;
      is_sending_shut_ |= how != SHUT_RD;
    }
    notify(any_event);
    return is_usable ? 0 : -ENOTCONN;
  }

 private:
  enum class State : std::uint8_t { fresh, open, ended };

  long open_real(int flags) override {
    const long descriptor = system_call(SYS_socket, family, SOCK_STREAM | flags, 0);
    copy_options_to(static_cast<int>(descriptor));
    return descriptor;
  }

  void open_to(TcpSocket& listener, const SocketAddress& destination) {
    reopen();
    bind_automatically(*this);
    address = source_for(*this, destination);
    peer_address = destination;
    auto& end = make_description<TcpSocket>(listener.family, *object);
    end.address = destination.in_family(listener.family);
    end.peer_address = address.in_family(listener.family);
    end.options = listener.options;
    end.binding = Binding::held;
    end.peer_ = this;
    end.state_ = State::open;
    peer_ = &end;
    state_ = State::open;
    notify(any_event);
    listener.offer(end);
  }

  /// A socket whose connection has failed can try again.
  long finish_connecting() {
    if (state_ == State::open) return 0;
    reopen();
    return error_ != 0 ? -take_error() : -ECONNABORTED;
  }

  void reopen() {
    state_ = State::fresh;
    is_receiving_shut_ = false;
    is_sending_shut_ = false;
    has_seen_end_ = false;
  }

  [[nodiscard]] Word buffer_size(int name, Word otherwise) const {
    const int wanted = option(SOL_SOCKET, name);
    return wanted > 0 ? std::max(Word{2} * wanted, least_buffer) : otherwise;
  }

  [[nodiscard]] Word capacity() const {
    return buffer_size(SO_SNDBUF, default_send_buffer) +
           peer_->buffer_size(SO_RCVBUF, default_receive_buffer);
  }

  [[nodiscard]] Word room() const { return capacity() - std::min(capacity(), peer_->incoming_.size()); }
  /// Linux calls a socket writable while a third of its buffer is free.
  [[nodiscard]] bool has_room_to_spare() const { return room() >= capacity() / 3; }

  long take_bytes(const Message& message) {
    const bool was_full = !peer_->has_room_to_spare();
    const Word count = std::min(message.size(), incoming_.size());
    incoming_.pop_bytes(message, count);
    if (was_full && peer_->has_room_to_spare()) peer_->notify(writable);
    return static_cast<long>(count);
  }

  [[nodiscard]] bool refuses_data() const { return is_receiving_shut_ && is_sending_shut_; }

  /// Sends a FIN.
  void send_end() {
    if (std::exchange(is_sending_shut_, true)) return;
    peer_->has_seen_end_ = true;
    peer_->is_receiving_shut_ = true;
    if (has_seen_end_) {
      state_ = State::ended;
      peer_->state_ = State::ended;
    } else {
      // The end that closes first keeps its port for a while.
      is_waiting_out_ = true;
    }
    peer_->notify(any_event);
  }

  void abort_with(int error) {
    state_ = State::ended;
    error_ = error;
    is_receiving_shut_ = true;
    is_sending_shut_ = true;
    is_waiting_out_ = false;
    notify(any_event);
  }

  /// Sends an RST.
  void reset_both() {
    peer_->abort_with(peer_->has_seen_end_ && !peer_->is_sending_shut_ ? EPIPE : ECONNRESET);
    abort_with(ECONNRESET);
  }

  [[nodiscard]] bool closes_abruptly() const {
    const auto lingering = option<linger>(SOL_SOCKET, SO_LINGER);
    return is_on_offer_ || !incoming_.empty() || (lingering.l_onoff != 0 && lingering.l_linger == 0);
  }

  void on_last_close() override {
    stop_listening();
    if (state_ == State::open && closes_abruptly()) reset_both();
    is_receiving_shut_ = true;
    if (state_ == State::open) send_end();
    if (is_waiting_out_)
      held_until = current_time() + time_wait;
    else
      unbind(*this);
  }

  State state_ = State::fresh;
  TcpSocket* peer_ = nullptr;
  MessageQueue incoming_{MessageQueue::Holder::queue};
  int error_ = 0;
  /// `connect` has given `EINPROGRESS`, and has not been asked again.
  bool is_connecting_ = false;
  bool is_receiving_shut_ = false;
  bool is_sending_shut_ = false;
  /// The peer's FIN has come.
  bool has_seen_end_ = false;
  /// In TIME-WAIT, or on the way there.
  bool is_waiting_out_ = false;
};

}  // namespace

Socket& make_tcp_socket(int family) {
  return make_description<TcpSocket>(family, run_arena().copy(KernelObject{}));
}

}  // namespace heddle::rt::inline kernel
