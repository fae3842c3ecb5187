// Messages over a stream socket: a kind, a number and a length, each of 32 bits and little-endian, and then
// that many bytes. cluster.py has the same list of kinds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace heddle::workers {

struct Frame {
  enum class Kind : std::uint32_t {
    // To a worker or a cluster's driver:
    briefing,  ///< a `Briefing`
    job,       ///< a `Job`; the answer has the same number
    pause,     ///< end the job now, and leave `number` units
    cancel,    ///< forget all jobs
    // From one:
    yield,       ///< a `Yield`
    loss,        ///< each worker that took the job died
    seats,       ///< the cluster can do `number` jobs at once
    user_error,  ///< a message
    own_fault,   ///< a message
  };

  Kind kind = Kind::briefing;
  std::uint32_t number = 0;
  std::string bytes;

  /// Throws what the other side threw, if that is what this tells.
  void rethrow() const;
};

/// False if the other side has gone.
bool send_frame(int socket, const Frame& frame);
/// Waits for a whole frame. None if the other side has gone.
std::optional<Frame> receive_frame(int socket);

}  // namespace heddle::workers
