#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/deadline.hpp"
#include "support/process.hpp"

namespace heddle::workers {

/// A worker or a cluster's driver. Its standard input is a socket for messages, and it ends when that socket
/// is closed, so even if heddle is killed. It has a process group of its own, so Ctrl-C reaches only heddle.
class Child {
 public:
  /// Throws `UserError` if the process cannot be started.
  explicit Child(std::vector<std::string> command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Gives the process a moment to tidy up, and then kills it.
  ~Child();

  [[nodiscard]] int socket() const { return process_.socket(); }
  /// Tells the process to end, without waiting for that.
  void dismiss();

 private:
  Process process_;
  Clock::time_point kill_at_ = Clock::time_point::max();
};

/// The indices of the sockets that can be read or have been closed. A negative socket is passed over.
std::vector<std::size_t> await_sockets(std::span<const int> sockets, Seconds timeout);

}  // namespace heddle::workers
