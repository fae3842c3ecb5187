#include "runner/command.hpp"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "support/check.hpp"

namespace heddle::runner {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  return pointers;
}

}  // namespace

Command::Command(const std::vector<std::string>& words, const std::filesystem::path& directory,
                 const std::vector<std::string>& environment)
    // A file, since a full pipe would stall one command while we wait for another.
    : output_(memfd_create("output", MFD_CLOEXEC)) {
  HEDDLE_CHECK(output_ >= 0);
  std::vector<char*> arguments = pointers_to(words);
  arguments.push_back(nullptr);
  std::vector<char*> variables = pointers_to(environment);
  for (char** variable = environ; *variable != nullptr; variable++) variables.push_back(*variable);
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());
  const int error =
      posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    close(output_);
    throw UserError("cannot start " + words[0] + ": " + std::strerror(error));
  }
}

Command::~Command() {
  if (process_ != 0) wait();
  close(output_);
}

Command::Result Command::wait() {
  int status = -1;
  const pid_t process = std::exchange(process_, 0);
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  Result result{.succeeded = status == 0};
  char buffer[4096];
  while (true) {
    const ssize_t size = pread(output_, buffer, sizeof buffer, static_cast<off_t>(result.output.size()));
    if (size <= 0) return result;
    result.output.append(buffer, size);
  }
}

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::filesystem::path own_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

}  // namespace heddle::runner
