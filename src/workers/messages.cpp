#include "workers/messages.hpp"

#include <sys/socket.h>

#include <cerrno>

#include "support/check.hpp"

namespace heddle::workers {
namespace {

struct MessageHeader {
  Message::Kind kind;
  std::uint32_t number;
  std::uint32_t size;
};

/// Repeats `call`, which sends or receives, until all bytes have passed. False if the socket is closed first.
template <class Byte, class Call>
bool move_all(Byte* bytes, std::size_t size, Call call) {
  while (size > 0) {
    const ssize_t done = call(bytes, size);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    bytes += done;
    size -= done;
  }
  return true;
}

}  // namespace

void Message::rethrow() const {
  if (kind == Kind::user_error) throw UserError(bytes);
  if (kind == Kind::internal_error) throw InternalError(bytes);
}

bool send_message(int socket, const Message& message) {
  const auto put = [socket](const char* bytes, std::size_t size) {
    return send(socket, bytes, size, MSG_NOSIGNAL);
  };
  HEDDLE_CHECK(message.bytes.size() <= UINT32_MAX);
  const MessageHeader header{message.kind, message.number, static_cast<std::uint32_t>(message.bytes.size())};
  return move_all(reinterpret_cast<const char*>(&header), sizeof header, put) &&
         move_all(message.bytes.data(), message.bytes.size(), put);
}

std::optional<Message> receive_message(int socket) {
  const auto get = [socket](char* bytes, std::size_t size) { return recv(socket, bytes, size, 0); };
  MessageHeader header{};
  if (!move_all(reinterpret_cast<char*>(&header), sizeof header, get)) return std::nullopt;
  Message message{header.kind, header.number, std::string(header.size, '\0')};
  if (!move_all(message.bytes.data(), message.bytes.size(), get)) return std::nullopt;
  return message;
}

}  // namespace heddle::workers
