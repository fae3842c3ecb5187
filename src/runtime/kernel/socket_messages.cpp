// The forms of `send` and `recv`.
#include <cerrno>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/socket_address.hpp"
#include "runtime/kernel/socket_calls.hpp"
#include "runtime/kernel/transfers.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr int known_flags = MSG_PEEK | MSG_DONTROUTE | MSG_TRUNC | MSG_DONTWAIT | MSG_EOR | MSG_WAITALL |
                            MSG_CONFIRM | MSG_MORE | MSG_NOSIGNAL | MSG_CMSG_CLOEXEC;

[[noreturn]] void refuse(const char* operation) {
  cut_run(calling_site(), GapKind::not_followed, {operation});
}

Message message_with(int flags) {
  if ((flags & ~known_flags) != 0) refuse("this flag of send or recv");
  if ((flags & MSG_PEEK) != 0 && (flags & MSG_WAITALL) != 0) refuse("MSG_PEEK with MSG_WAITALL");
  return {.flags = flags};
}

long send_with_address(int descriptor, Message& message, Word address, int address_size) {
  SocketAddress destination;
  if (address != 0 && address_size != 0) {
    if (const long error = load_address(destination, address, address_size)) return error;
    message.address = &destination;
  }
  const long result = send_to(descriptor, message, Medium::socket);
  message.address = nullptr;
  return result;
}

long store_sender(const Message& message, Word to, Word size_address) {
  if (to == 0) return 0;
  return store_address(message.address != nullptr ? *message.address : SocketAddress(), to, size_address);
}

/// Leaves out the flags, which are a result.
msghdr header_at(Word address) {
  msghdr header = {};
  copy_in(&header, {address, offsetof(msghdr, msg_flags)});
  return header;
}

long load_parts_of(Message& message, const msghdr& header) {
  return header.msg_iovlen > IOV_MAX ? -EMSGSIZE
                                     : load_parts(message, address_of(header.msg_iov), header.msg_iovlen);
}

}  // namespace

long send_buffer(const SystemCall& call) {
  Message message = message_with(call.integer(3));
  iovec buffer = {pointer_to(call[1]), call[2]};
  message.parts = {&buffer, 1};
  return send_with_address(call.integer(0), message, call[4], call.integer(5));
}

long receive_buffer(const SystemCall& call) {
  Message message = message_with(call.integer(3));
  iovec buffer = {pointer_to(call[1]), call[2]};
  message.parts = {&buffer, 1};
  const long count = receive_from(call.integer(0), message, Medium::socket);
  const long error = count < 0 ? 0 : store_sender(message, call[4], call[5]);
  return error != 0 ? error : count;
}

long send_message(const SystemCall& call) {
  if (call[1] == 0) return -EFAULT;
  const msghdr header = header_at(call[1]);
  if (header.msg_controllen != 0) refuse("sending ancillary data, such as descriptors,");
  Message message = message_with(call.integer(2));
  if (const long error = load_parts_of(message, header)) return error;
  return send_with_address(call.integer(0), message, address_of(header.msg_name),
                           static_cast<int>(header.msg_namelen));
}

long receive_message(const SystemCall& call) {
  if (call[1] == 0) return -EFAULT;
  const msghdr header = header_at(call[1]);
  Message message = message_with(call.integer(2));
  if (const long error = load_parts_of(message, header)) return error;
  const long count = receive_from(call.integer(0), message, Medium::socket);
  if (count < 0) return count;
  const Word size_address = call[1] + offsetof(msghdr, msg_namelen);
  if (const long error = store_sender(message, address_of(header.msg_name), size_address)) return error;
  const int flags = (message.flags & MSG_CMSG_CLOEXEC) | (message.is_truncated ? MSG_TRUNC : 0);
  give_result(call[1] + offsetof(msghdr, msg_flags), flags);
  give_result(call[1] + offsetof(msghdr, msg_controllen), Word{0});
  return count;
}

long transfer_messages(const SystemCall& call) {
  const bool is_send = call.number == SYS_sendmmsg;
  if (!is_send && call[4] != 0) refuse("a time-out of recvmmsg");
  const bool waits_for_one = (call.integer(3) & MSG_WAITFORONE) != 0;
  Word flags = call.integer(3) & ~MSG_WAITFORONE;
  const long count = std::min<unsigned>(call[2], IOV_MAX);
  for (long done = 0; done < count; done++) {
    const Word entry = call[1] + done * sizeof(mmsghdr);
    const SystemCall single = {is_send ? SYS_sendmsg : SYS_recvmsg, {call[0], entry, flags}};
    const long size = is_send ? send_message(single) : receive_message(single);
    if (size < 0) return done != 0 ? done : size;
    give_result(entry + offsetof(mmsghdr, msg_len), static_cast<unsigned>(size));
    if (waits_for_one) flags |= MSG_DONTWAIT;
  }
  return count;
}

}  // namespace heddle::rt::inline kernel
