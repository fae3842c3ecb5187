#include "workers/frames.hpp"

#include <sys/socket.h>

#include <cerrno>

#include "support/check.hpp"

namespace heddle::workers {
namespace {

template <class Byte, class Call>
bool transfer(Byte* bytes, std::size_t size, Call call) {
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

void Frame::rethrow() const {
  if (kind == Kind::user_error) throw UserError(bytes);
  if (kind == Kind::own_fault) throw InternalError(bytes);
}

bool send_frame(int socket, const Frame& frame) {
  const auto put = [socket](const char* bytes, std::size_t size) {
    return send(socket, bytes, size, MSG_NOSIGNAL);
  };
  HEDDLE_CHECK(frame.bytes.size() <= UINT32_MAX);
  const std::uint32_t header[] = {static_cast<std::uint32_t>(frame.kind), frame.number,
                                  static_cast<std::uint32_t>(frame.bytes.size())};
  return transfer(reinterpret_cast<const char*>(header), sizeof header, put) &&
         transfer(frame.bytes.data(), frame.bytes.size(), put);
}

std::optional<Frame> receive_frame(int socket) {
  const auto get = [socket](char* bytes, std::size_t size) { return recv(socket, bytes, size, 0); };
  std::uint32_t header[3];
  if (!transfer(reinterpret_cast<char*>(header), sizeof header, get)) return std::nullopt;
  Frame frame{static_cast<Frame::Kind>(header[0]), header[1], std::string(header[2], '\0')};
  if (!transfer(frame.bytes.data(), frame.bytes.size(), get)) return std::nullopt;
  return frame;
}

}  // namespace heddle::workers
