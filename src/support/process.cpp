#include "support/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace heddle::inline support {
namespace {

/// With this argument, `personality` only reports the current value.
constexpr unsigned long query_personality = 0xffff'ffff;

/// All that the child needs between `vfork` and `exec`, where it may not allocate.
struct ChildPlan {
  const ProcessOptions& options;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  /// The descriptor that becomes each standard stream; negative for one that is inherited.
  std::array<int, 3> streams;
  /// The child sets this to `errno` if it fails.
  volatile int error = 0;
};

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<char*> environment_with(const std::vector<std::string>& overrides) {
  std::vector<char*> variables = pointers_to(overrides);
  for (char** inherited = environ; *inherited != nullptr; inherited++) {
    const std::string_view name_and_sign(*inherited, std::strcspn(*inherited, "=") + 1);
    const auto has_same_name = [&](const std::string& entry) { return entry.starts_with(name_and_sign); };
    if (std::ranges::none_of(overrides, has_same_name)) variables.insert(variables.end() - 1, *inherited);
  }
  return variables;
}

void set_soft_limit(const ProcessOptions::SoftLimit& wanted) {
  rlimit limit = {};
  getrlimit(wanted.resource, &limit);
  limit.rlim_cur = std::min<rlim_t>(wanted.value, limit.rlim_max);
  setrlimit(wanted.resource, &limit);
}

void pass_descriptor(int ours, int theirs) {
  dup2(ours, theirs);
  // If the two are equal, `dup2` leaves the close-on-exec flag set.
  fcntl(theirs, F_SETFD, 0);
}

/// The child shares our memory, so none of our handlers may run in it.
void reset_signals() {
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action = {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) signal(number, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

[[noreturn]] void become_child(ChildPlan& plan) {
  const ProcessOptions& options = plan.options;
  if (options.dies_with_heddle) prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (options.own_group) setpgid(0, 0);
  if (options.fixed_addresses) personality(personality(query_personality) | ADDR_NO_RANDOMIZE);
  std::ranges::for_each(options.limits, set_soft_limit);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (plan.streams[stream] >= 0) pass_descriptor(plan.streams[stream], stream);
  if (options.shared) {
    pass_descriptor(*options.shared, Process::shared_descriptor);
    closefrom(Process::shared_descriptor + 1);
  }
  reset_signals();
  if (options.directory.empty() || chdir(options.directory.c_str()) == 0)
    execvpe(plan.arguments.front(), plan.arguments.data(), plan.environment.data());
  plan.error = errno;
  _exit(EXIT_FAILURE);
}

/// `posix_spawn` cannot set a death signal, a personality or limits. `fork` would copy the page tables of a
/// large search, and could not tell us that `exec` failed.
pid_t spawn(ChildPlan& plan) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t id = vfork();  // NOLINT(bugprone-unsafe-functions): the child only prepares and calls `exec`
  if (id == 0) become_child(plan);
  if (id < 0) plan.error = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return id;
}

}  // namespace

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

StartError::StartError(const std::string& command, int error)
    : UserError("cannot start " + command + ": " + std::strerror(error)), command_(command), error_(error) {}

Process::Process(const ProcessOptions& options) {
  HEDDLE_CHECK(!options.command.empty());
  const auto checked = [&](int result) {
    if (result < 0) throw StartError(options.command.front(), errno);
    return result;
  };
  const auto uses = [&](Connection connection) {
    return options.input == connection || options.output == connection || options.errors == connection;
  };

  Descriptor nothing;
  Descriptor their_socket;
  if (uses(Connection::nothing)) nothing.reset(checked(open("/dev/null", O_RDWR | O_CLOEXEC)));
  if (uses(Connection::log)) log_.reset(checked(memfd_create("heddle-log", MFD_CLOEXEC)));
  if (uses(Connection::socket)) {
    int ends[2];
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
    socket_.reset(ends[0]);
    their_socket.reset(ends[1]);
  }
  const auto descriptor_for = [&](Connection connection) {
    switch (connection) {
      case Connection::nothing: return nothing.get();
      case Connection::log: return log_.get();
      case Connection::socket: return their_socket.get();
      case Connection::our_errors: return STDERR_FILENO;
      default: return -1;
    }
  };

  ChildPlan plan = {
      options,
      pointers_to(options.command),
      environment_with(options.environment),
      {descriptor_for(options.input), descriptor_for(options.output), descriptor_for(options.errors)}};
  id_ = spawn(plan);
  if (plan.error == 0) return;
  if (id_ > 0) wait();
  throw StartError(options.command.front(), plan.error);
}

Process::~Process() {
  if (!succeeded_.has_value()) kill(id_, SIGKILL);
  wait();
}

std::string Process::log(std::size_t max_size) const {
  struct stat file = {};
  if (fstat(log_.get(), &file) != 0) return {};
  std::string text(std::min<std::size_t>(file.st_size, max_size), '\0');
  const ssize_t size = pread(log_.get(), text.data(), text.size(), 0);
  text.resize(std::max<ssize_t>(size, 0));
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

bool Process::has_ended() {
  if (!succeeded_.has_value()) reap(WNOHANG);
  return succeeded_.has_value();
}

bool Process::wait() {
  while (!succeeded_.has_value()) reap(0);
  return *succeeded_;
}

void Process::kill_group() const {
  if (!succeeded_.has_value()) kill(-id_, SIGKILL);
}

void Process::reap(int wait_options) {
  int status = 0;
  const pid_t reaped = waitpid(id_, &status, wait_options);
  const bool may_still_run = reaped == 0 || (reaped < 0 && errno == EINTR);
  if (!may_still_run) succeeded_ = reaped == id_ && status == 0;
}

bool Process::can_fix_addresses() {
  const int before = personality(query_personality);
  if (before < 0 || personality(before | ADDR_NO_RANDOMIZE) < 0) return false;
  personality(before);
  return true;
}

}  // namespace heddle::inline support
