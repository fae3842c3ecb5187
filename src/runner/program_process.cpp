#include "runner/program_process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "trace/channel.hpp"
#include "support/check.hpp"

namespace heddle::runner {
namespace {

constexpr unsigned long query_persona = 0xffffffff;
constexpr int channel_descriptor = 3;

std::vector<std::string> environment_for(const Launch& launch, const std::filesystem::path& scratch) {
  std::vector<std::string> variables = {
      std::string(wire::channel_variable) + "=" + std::to_string(channel_descriptor),
      // The kernel checks a thread's restartable-sequence area, which rewinding would overwrite.
      "GLIBC_TUNABLES=glibc.pthread.rseq=0",
      // Lazy binding would be undone, and so done again, in every run.
      "LD_BIND_NOW=1"};
  if (!launch.allow_side_effects) variables.push_back("TMPDIR=" + scratch.string());
  const std::size_t own = variables.size();
  for (char** inherited = environ; *inherited != nullptr; inherited++) {
    const std::string_view name(*inherited, std::strcspn(*inherited, "=") + 1);
    const auto is_same = [&](const std::string& variable) { return variable.starts_with(name); };
    if (std::none_of(variables.begin(), variables.begin() + own, is_same)) variables.emplace_back(*inherited);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

void set_soft_limit(int resource, rlim_t value) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

/// Between `fork` and `exec`.
void prepare_child(bool detached, int channel, int error_log) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  personality(personality(query_persona) | ADDR_NO_RANDOMIZE);
  // An unlimited stack makes the kernel map libraries where the runtime keeps its tags.
  set_soft_limit(RLIMIT_STACK, rlim_t{8} << 20);
  set_soft_limit(RLIMIT_CORE, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (detached) {
    // Ctrl-C is for heddle, which then ends the program in good order.
    setpgid(0, 0);
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(error_log, STDERR_FILENO);
  }
  dup2(channel, channel_descriptor);
  fcntl(channel_descriptor, F_SETFD, 0);
  closefrom(channel_descriptor + 1);
}

}  // namespace

ProgramProcess::ProgramProcess(const Launch& launch, const RunnerOptions& options, int channel,
                               const std::filesystem::path& scratch)
    : has_own_group_(options.wrapper.empty()), error_log_(memfd_create("heddle-errors", MFD_CLOEXEC)) {
  std::vector<std::string> command = options.wrapper;
  command.push_back(std::filesystem::absolute(launch.executable));
  command.insert(command.end(), launch.arguments.begin(), launch.arguments.end());
  std::vector<std::string> variables = environment_for(launch, scratch);
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> environment = pointers_to(variables);

  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start the program");
  if (id_ > 0) return;
  prepare_child(has_own_group_, channel, error_log_);
  if (launch.allow_side_effects || chdir(scratch.c_str()) == 0)
    execvpe(arguments[0], arguments.data(), environment.data());
  dprintf(STDERR_FILENO, "%s: %s\n", arguments[0], strerrordesc_np(errno));
  _exit(127);
}

ProgramProcess::~ProgramProcess() {
  if (!ended_) {
    if (has_own_group_) kill(-id_, SIGKILL);
    kill(id_, SIGKILL);
    wait_for_end();
  }
  close(error_log_);
}

bool ProgramProcess::has_ended() { return ended_ = ended_ || waitpid(id_, nullptr, WNOHANG) != 0; }

void ProgramProcess::wait_for_end() {
  while (!ended_ && waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
  ended_ = true;
}

bool ProgramProcess::owns(pid_t process) const { return process > 0 && getpgid(process) == id_; }

bool ProgramProcess::is_randomized() {
  const int before = personality(query_persona);
  const bool refused = before < 0 || personality(before | ADDR_NO_RANDOMIZE) < 0;
  if (!refused) personality(before);
  return refused;
}

std::string ProgramProcess::complaints() const {
  std::string text(1000, '\0');
  text.resize(std::max<ssize_t>(pread(error_log_, text.data(), text.size(), 0), 0));
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

}  // namespace heddle::runner
