// Messages over a stream socket: a kind, a number and a length, each of 32 bits and little-endian, and then
// that many bytes. cluster.py has the same list of kinds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace heddle::workers {

struct Message {
  enum class Kind : std::uint32_t {
    // To a worker or a cluster's driver:
    configuration,  ///< a `WorkerConfiguration`
    job,            ///< a `Job`; the answer has the same number
    pause,          ///< end the job now, and leave `number` units
    cancel,         ///< forget all jobs
    // From either:
    result,          ///< a `JobResult`
    loss,            ///< each worker that took the job died
    slots,           ///< the cluster can do `number` jobs at once
    user_error,      ///< the text of a `UserError`
    internal_error,  ///< the text of an `InternalError`
  };

  Kind kind = Kind::configuration;
  std::uint32_t number = 0;
  std::string bytes;

  /// If this is an error, throws what the other side threw.
  void rethrow() const;
};

/// False if the other side has gone.
bool send_message(int socket, const Message& message);
/// Waits for a whole message. None if the other side has gone.
std::optional<Message> receive_message(int socket);

}  // namespace heddle::workers
