#include "runtime/kernel/transfers.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "runtime/access/plain.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/file_transfers.hpp"
#include "runtime/kernel/output.hpp"
#include "runtime/kernel/signal_queues.hpp"
#include "runtime/kernel/socket.hpp"
#include "runtime/schedule/fault_choice.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

bool is_in_watched_memory(const Message& message) {
  if (alone() || !caller().is_program) return false;
  return std::ranges::any_of(message.parts, [](const iovec& each) {
    return each.iov_len != 0 && is_watched({address_of(each.iov_base), each.iov_len});
  });
}

bool has_null_part(const Message& message) {
  return std::ranges::any_of(message.parts,
                             [](const iovec& each) { return each.iov_len != 0 && each.iov_base == nullptr; });
}

/// The kernel reads or writes the first `count` bytes for the program.
void access_parts(const Message& message, Word count, Mode mode) {
  if (!caller().is_program) return;
  // No step may come between the call's own and its work.
  const bool was_in_call = std::exchange(part<CellSteps>().is_in_call, true);
  message.for_each_part(count, [mode](Word /*offset*/, Range bytes) { access_buffer(bytes, mode); });
  part<CellSteps>().is_in_call = was_in_call;
}

/// A library call on files is one step. But if it reads or writes again, as a long `fprintf` does, other
/// threads can come between.
void end_step_of_library_call() {
  Scheduled& self = scheduled(current());
  if (!alone() && part<Descriptors>().last_transfers.get(index(current().id)) == self.last_step)
    self.is_in_file_call = false;
}

/// One call that reads or writes, from its first step on.
class Transfer {
 public:
  Transfer(DescriptorAction action, int descriptor, Message& message)
      : message_(message),
        watch_{descriptor, action == DescriptorAction::read ? readable : writable},
        call_({.action = action,
               .never_waits = message.has(MSG_DONTWAIT),
               .conflicts_with_all = is_in_watched_memory(message)},
              {&watch_, 1}) {}

  long run(Medium medium) {
    const Description* description = watch_.description;
    const bool is_socket = description != nullptr && description->kind == DescriptorKind::socket;
    if (medium == Medium::socket && !is_socket) return call_.finish(error_for_no_socket(watch_.descriptor));
    if (description == nullptr) {
      if (strikes(Fault::short_transfer)) message_.limit_to(1);
      return call_.finish(use_file());
    }
    const long result = use_description();
    // The rest of the bytes, or the room for them, comes as a new event.
    if (is_short_ && result > 0) watch_.description->notify(watch_.events);
    return result == -EAGAIN ? call_.finish_unchanged(result) : call_.finish(result);
  }

  [[nodiscard]] bool signals_broken_pipe() const {
    return !message_.has(MSG_NOSIGNAL) && has_broken_ &&
           (watch_.description == nullptr || watch_.description->is_byte_stream());
  }

 private:
  [[nodiscard]] bool is_read() const { return watch_.events == readable; }

  [[nodiscard]] bool can_be_short() const {
    const Description& description = *watch_.description;
    if (is_read()) return description.can_split_read() && !message_.has(MSG_WAITALL);
    const bool is_atomic = description.kind == DescriptorKind::pipe && message_.size() <= PIPE_BUF;
    return description.is_byte_stream() && !is_atomic;
  }

  /// `move()` moves the bytes.
  template <class Move>
  long with_buffers(Move move) {
    if (has_null_part(message_)) return -EFAULT;
    if (is_read())
      message_.for_each_part(UINT64_MAX, [](Word /*offset*/, Range bytes) { unprotect(bytes); });
    else
      access_parts(message_, UINT64_MAX, Mode::read);
    const long count = move();
    if (is_read() && count > 0) access_parts(message_, count, Mode::write);
    has_broken_ = count == -EPIPE && !is_read();
    return count;
  }

  long use_file() {
    const int descriptor = watch_.descriptor;
    part<Descriptors>().last_transfers[index(current().id)] = scheduled(current()).last_step;
    return with_buffers(
        [&] { return is_read() ? read_file(descriptor, message_) : write_file(descriptor, message_); });
  }

  long attempt(bool may_wait) {
    Description& description = *watch_.description;
    if (can_be_short() && strikes(Fault::short_transfer)) {
      is_short_ = true;
      message_.limit_to(1);
    }
    const long count =
        with_buffers([&] { return is_read() ? description.receive(message_) : description.send(message_); });
    // After `shutdown`, a socket of datagrams ends a read that would wait, and no other.
    const bool may_have_ended = count == -EAGAIN && may_wait && is_read() && !description.is_byte_stream();
    if (may_have_ended && description.kind == DescriptorKind::socket)
      return (description.readiness() & POLLRDHUP) != 0 ? 0 : count;
    return count;
  }

  [[nodiscard]] Time deadline() const {
    const Description& description = *watch_.description;
    if (description.is_nonblocking || message_.has(MSG_DONTWAIT)) return no_wait;
    const Time limit = description.time_limit(watch_.events);
    return limit == for_ever ? for_ever : current_time() + limit;
  }

  long use_description() {
    const Time end = deadline();
    const bool wants_all =
        end != no_wait && watch_.description->is_byte_stream() && (!is_read() || message_.has(MSG_WAITALL));
    long total = 0;
    long result = 0;
    for (;;) {
      result = attempt(end != no_wait);
      if (result == -EAGAIN) {
        result = -call_.wait(end);
        if (result == 0) continue;
      }
      if (result <= 0) break;
      total += result;
      message_.advance(result);
      if (!wants_all || message_.size() == 0) break;
      call_.note_partial_work();
    }
    // Only a pipe signals a writer whose call has done a part.
    if (total != 0 && watch_.description->kind != DescriptorKind::pipe) has_broken_ = false;
    return total != 0 ? total : result;
  }

  Message& message_;
  Watch watch_;
  DescriptorCall call_;
  bool has_broken_ = false;
  bool is_short_ = false;
};

/// The buffers of a `read`, `readv`, `write` or `writev`. `single` is room for the one of the simpler calls.
long load_buffers(Message& message, const SystemCall& call, iovec& single) {
  if (call.number == SYS_readv || call.number == SYS_writev) return load_parts(message, call[1], call[2]);
  single = {pointer_to(call[1]), call[2]};
  message.parts = {&single, 1};
  return 0;
}

}  // namespace

long receive_from(int descriptor, Message& message, Medium medium) {
  end_step_of_library_call();
  return Transfer(DescriptorAction::read, descriptor, message).run(medium);
}

long send_to(int descriptor, Message& message, Medium medium) {
  // What goes to the standard streams is formatted with no regard for inputs.
  message.may_hide_inputs = descriptor <= STDERR_FILENO && recorded().inputs.size != 0;
  end_step_of_library_call();
  Transfer transfer(DescriptorAction::write, descriptor, message);
  const long result = transfer.run(medium);
  if (transfer.signals_broken_pipe()) send_signal(current(), SIGPIPE, SI_USER);
  return result;
}

long load_parts(Message& message, Word address, Word count) {
  if (count > IOV_MAX) return -EINVAL;
  if (count != 0 && address == 0) return -EFAULT;
  message.parts = {run_arena().make_uninitialized<iovec>(count), count};
  copy_in(message.parts.data(), {address, message.parts.size_bytes()});
  const auto is_negative = [](const iovec& each) { return static_cast<ssize_t>(each.iov_len) < 0; };
  return std::ranges::any_of(message.parts, is_negative) ? -EINVAL : 0;
}

long read_descriptor(const SystemCall& call) {
  Message message;
  iovec single;
  if (const long error = load_buffers(message, call, single)) return error;
  return receive_from(call.integer(0), message, Medium::any);
}

long write_descriptor(const SystemCall& call) {
  Message message;
  iovec single;
  if (const long error = load_buffers(message, call, single)) return error;
  if (!is_printed_to(call.integer(0))) return send_to(call.integer(0), message, Medium::any);
  if (has_null_part(message)) return -EFAULT;
  if (caller().is_program)
    message.for_each_part(UINT64_MAX, [](Word /*offset*/, Range bytes) { access_buffer(bytes, Mode::read); });
  return print(call, message.parts);
}

}  // namespace heddle::rt::inline kernel
