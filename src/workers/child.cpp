#include "workers/child.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace heddle::workers {
namespace {

constexpr Seconds time_to_tidy_up{2};

Process start(std::vector<std::string> command) {
  try {
    return Process({.command = std::move(command), .input = Connection::socket, .own_group = true});
  } catch (const StartError& error) {
    const bool lacks_descriptors = error.error() == EMFILE || error.error() == ENFILE;
    if (!lacks_descriptors) throw;
    throw UserError(std::string("cannot start a worker: ") + std::strerror(error.error()) +
                    "; try a lower -j");
  }
}

}  // namespace

Child::Child(std::vector<std::string> command) : process_(start(std::move(command))) {}

void Child::dismiss() {
  shutdown(socket(), SHUT_WR);
  kill_at_ = std::min(kill_at_, after(time_to_tidy_up));
}

Child::~Child() {
  dismiss();
  // The process may be blocked in sending, so what it sends is read until it closes its end.
  const int own_end = socket();
  char ignored[4096];
  while (Clock::now() < kill_at_) {
    if (await_sockets({&own_end, 1}, kill_at_ - Clock::now()).empty()) continue;
    const ssize_t received = recv(own_end, ignored, sizeof ignored, 0);
    if (received <= 0) break;
  }
}

std::vector<std::size_t> await_sockets(std::span<const int> sockets, Seconds timeout) {
  std::vector<pollfd> polled;
  for (const int socket : sockets) polled.push_back({socket, POLLIN, 0});
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(std::max(timeout, Seconds::zero()));
  poll(polled.data(), polled.size(), static_cast<int>(milliseconds.count()));
  std::vector<std::size_t> ready;
  for (std::size_t i = 0; i < polled.size(); i++)
    if (polled[i].revents != 0) ready.push_back(i);
  return ready;
}

}  // namespace heddle::workers
