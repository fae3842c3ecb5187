#include "workers/child.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>

#include "support/check.hpp"

namespace heddle::workers {
namespace {

constexpr Seconds time_to_tidy_up{2};

/// Returns the error, or 0.
int spawn(pid_t& process, std::vector<std::string>& command, int input) {
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&process, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

}  // namespace

Child::Child(std::vector<std::string> command) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw UserError(std::string("cannot start a worker: ") + std::strerror(errno) + "; try a lower -j");
  const int error = spawn(process_, command, ends[1]);
  socket_ = ends[0];
  close(ends[1]);
  if (error == 0) return;
  close(socket_);
  throw UserError("cannot start " + command.front() + ": " + std::strerror(error));
}

void Child::dismiss() {
  shutdown(socket_, SHUT_WR);
  last_moment_ = std::min(last_moment_, after(time_to_tidy_up));
}

Child::~Child() {
  dismiss();
  for (char unread[4096]; Clock::now() < last_moment_;)
    if (!await_sockets({&socket_, 1}, last_moment_ - Clock::now()).empty() &&
        recv(socket_, unread, sizeof unread, 0) <= 0)
      break;
  close(socket_);
  kill(process_, SIGKILL);
  while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::vector<std::size_t> await_sockets(std::span<const int> sockets, Seconds patience) {
  std::vector<pollfd> polled;
  for (const int socket : sockets) polled.push_back({socket, POLLIN, 0});
  poll(polled.data(), polled.size(), static_cast<int>(std::ceil(std::max(patience.count(), 0.0) * 1000)));
  std::vector<std::size_t> ready;
  for (std::size_t i = 0; i < polled.size(); i++)
    if (polled[i].revents != 0) ready.push_back(i);
  return ready;
}

}  // namespace heddle::workers
