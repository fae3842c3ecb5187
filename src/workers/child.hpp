#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <vector>

#include "support/deadline.hpp"

namespace heddle::workers {

/// A process of ours whose standard input is a socket for frames. It is to end when that is closed, and so it
/// does even if we are killed. It has a process group of its own, so Ctrl-C reaches only us.
class Child {
 public:
  /// Throws `UserError` if it cannot be started.
  explicit Child(std::vector<std::string> command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Gives it a moment to tidy up, and then kills it.
  ~Child();

  [[nodiscard]] int socket() const { return socket_; }
  /// Tells it to end, without waiting for that.
  void dismiss();

 private:
  pid_t process_ = 0;
  int socket_ = -1;
  Clock::time_point last_moment_ = Clock::time_point::max();
};

/// The places in the list of those that can be read or have been closed. A negative socket is passed over.
std::vector<std::size_t> await_sockets(std::span<const int> sockets, Seconds patience);

}  // namespace heddle::workers
