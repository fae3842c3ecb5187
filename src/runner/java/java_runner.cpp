// Runs Java programs: tests and traces go through the same shared memory as for C, and turns through a
// socket.
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>

#include "runner/core_lease.hpp"
#include "runner/java/java.hpp"
#include "runner/java/jvm.hpp"
#include "runner/shared_channel.hpp"
#include "runner/validation.hpp"
#include "support/check.hpp"

namespace heddle::runner {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int channel_descriptor = 3;

/// A JVM that serves tests. It dies with this object, and with heddle.
class Jvm {
 public:
  enum class Reply : std::uint8_t { none, done, died };

  /// With `shares_errors`, its standard error is heddle's own.
  Jvm(std::vector<std::string> command, int channel, bool shares_errors)
      : error_log_(memfd_create("heddle-errors", MFD_CLOEXEC)) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    int ends[2];
    id_ = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a JVM");
    if (id_ == 0) become(arguments.data(), ends[1], channel, shares_errors ? STDERR_FILENO : error_log_);
    turns_ = ends[0];
    close(ends[1]);
  }

  ~Jvm() {
    kill(id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
    close(turns_);
    close(error_log_);
  }

  Jvm(const Jvm&) = delete;
  Jvm& operator=(const Jvm&) = delete;

  void pass_turn() const { send(turns_, "", 1, MSG_NOSIGNAL); }

  /// Waits a twentieth of a second at most.
  [[nodiscard]] Reply await_reply() const {
    pollfd reply = {.fd = turns_, .events = POLLIN};
    if (poll(&reply, 1, 50) <= 0) return Reply::none;
    char byte = 0;
    return read(turns_, &byte, 1) == 1 ? Reply::done : Reply::died;
  }

  [[nodiscard]] std::string complaints() const {
    std::string text(2000, '\0');
    text.resize(std::max<ssize_t>(pread(error_log_, text.data(), text.size(), 0), 0));
    return text.erase(text.find_last_not_of('\n') + 1);
  }

 private:
  /// The JVM may write warnings to its standard output, so turns go by standard input both ways.
  [[noreturn]] static void become(char** command, int turns, int channel, int errors) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Ctrl-C is for heddle.
    setpgid(0, 0);
    dup2(turns, STDIN_FILENO);
    dup2(errors, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    dup2(channel, channel_descriptor);
    fcntl(channel_descriptor, F_SETFD, 0);
    closefrom(channel_descriptor + 1);
    execv(command[0], command);
    dprintf(STDERR_FILENO, "%s: %s\n", command[0], strerrordesc_np(errno));
    _exit(127);
  }

  int error_log_;
  pid_t id_ = 0;
  int turns_ = -1;
};

class JavaRunner final : public Runner {
 public:
  JavaRunner(Launch launch, RunnerOptions options)
      : launch_(std::move(launch)), options_(std::move(options)) {
    if (!launch_.streams.empty())
      throw UserError("a Java program takes its inputs from heddle.Heddle, not from streams or arguments");
    if (launch_.threads.empty()) launch_.threads.emplace_back();
    start();
    program_ = channel_.take_program_map();
  }

  [[nodiscard]] const ProgramMap& program() const override { return program_; }

  const Trace& run(const Test& test) override {
    if (!jvm_) start();
    wants_checkpoints_ |= test.checkpoint_megabytes != 0;
    channel_.put_test(test);
    channel_->turn.store(wire::Turn::runner);
    jvm_->pass_turn();
    const Jvm::Reply reply = await_trace();
    if (reply != Jvm::Reply::done) return give_up(reply);

    trace_ = channel_.view_trace();
    HEDDLE_CHECK(is_well_formed(trace_, program_));
    if (trace_.threads.size() > launch_.threads.size())
      launch_.threads.assign(trace_.threads.begin(), trace_.threads.end());
    if (options_.back_end == BackEnd::plain) jvm_.reset();
    return trace_;
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    if (!wants_checkpoints_) return {};
    return {"the JVM runner keeps no checkpoints, so each path runs its prefix again"};
  }

 private:
  void start() {
    CoreLease::let_go();
    channel_.put_setup(launch_, options_, {});
    channel_.put_threads(launch_.threads);
    channel_->greeting.maps.size = 0;
    std::vector<std::string> command = jvm_command();
    // One run is over before the optimising compiler would pay.
    if (options_.back_end == BackEnd::plain) command.emplace_back("-XX:TieredStopAtLevel=1");
    command.insert(command.end(), options_.wrapper.begin(), options_.wrapper.end());
    command.insert(command.end(),
                   {"-Dheddle.layout=" + wire_layout(), "heddle.Server",
                    "/proc/self/fd/" + std::to_string(channel_descriptor), launch_.executable});
    command.insert(command.end(), launch_.arguments.begin(), launch_.arguments.end());
    jvm_.emplace(std::move(command), channel_.descriptor(), !options_.wrapper.empty());

    const Clock::time_point deadline = Clock::now() + 5min;
    Jvm::Reply reply = Jvm::Reply::none;
    while (reply == Jvm::Reply::none && Clock::now() < deadline) reply = jvm_->await_reply();
    if (reply != Jvm::Reply::done) throw UserError("cannot start the program: " + jvm_->complaints());
  }

  /// Taking the turn back asks the runner to cut its run.
  Jvm::Reply await_trace() {
    Clock::time_point deadline = Clock::now() + options_.patience;
    bool is_recalled = false;
    while (true) {
      if (const Jvm::Reply reply = jvm_->await_reply(); reply != Jvm::Reply::none) return reply;
      const bool is_late = Clock::now() > deadline;
      if (is_recalled && is_late) return Jvm::Reply::none;
      if (is_recalled || !(is_late || (options_.should_stop && options_.should_stop()))) continue;
      channel_->turn.store(wire::Turn::engine);
      is_recalled = true;
      deadline = Clock::now() + 2s;
    }
  }

  const Trace& give_up(Jvm::Reply reply) {
    text_ = std::string(1, '\0') + (reply == Jvm::Reply::none ? "a run had not ended when its time was up"
                                                              : "heddle's JVM failed: " + jvm_->complaints());
    jvm_.reset();
    static constexpr Node placeholder[1] = {};
    static constexpr Caveat caveat[1] = {{Caveat::Kind::reason, SiteId::none, TextId{1}}};
    trace_ = {};
    trace_.nodes = placeholder;
    trace_.caveats = caveat;
    trace_.threads = launch_.threads;
    trace_.text = {text_.c_str(), text_.size() + 1};
    return trace_;
  }

  Launch launch_;
  RunnerOptions options_;
  SharedChannel channel_;
  std::optional<Jvm> jvm_;
  ProgramMap program_;
  bool wants_checkpoints_ = false;
  Trace trace_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Runner> start_java_runner(const Launch& launch, const RunnerOptions& options) {
  return std::make_unique<JavaRunner>(launch, options);
}

}  // namespace heddle::runner
