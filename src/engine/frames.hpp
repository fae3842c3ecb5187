// Messages over a stream socket: a 32-bit number, a 32-bit length and that many bytes, all little-endian.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace heddle {

struct Frame {
  /// 0 for the assignment, and otherwise the number of a job.
  std::uint32_t id = 0;
  std::string bytes;
};

/// False if the other side has gone.
bool send_frame(int socket, const Frame& frame);
/// Waits for a whole frame. None if the other side has gone.
std::optional<Frame> receive_frame(int socket);

}  // namespace heddle
