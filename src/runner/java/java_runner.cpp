// Runs Java programs: tests and traces go through the same shared memory as for C, and turns through a
// socket.
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <optional>

#include "runner/core_lease.hpp"
#include "runner/java/java.hpp"
#include "runner/java/jvm.hpp"
#include "runner/lost_run.hpp"
#include "runner/memory_use.hpp"
#include "runner/run_timer.hpp"
#include "runner/shared_channel.hpp"
#include "runner/suppressing.hpp"
#include "runner/validation.hpp"
#include "support/check.hpp"
#include "support/process.hpp"

namespace heddle::runner {
namespace {

using namespace std::chrono_literals;

constexpr int poll_milliseconds = 50;
constexpr auto time_to_start = 5min;
/// How long the JVM has to end a run after it has been interrupted.
constexpr auto time_to_cut_run = 2s;
constexpr std::size_t max_error_bytes = 2000;

class JavaRunner final : public Runner {
 public:
  JavaRunner(Launch launch, RunnerOptions options)
      : launch_(std::move(launch)), options_(std::move(options)) {
    if (!launch_.streams.empty())
      throw UserError("a Java program takes its inputs from heddle.Heddle, not from streams or arguments");
    if (launch_.threads.empty()) launch_.threads.emplace_back();
    start();
    program_ = channel_.read_program_map();
    put_suppressions(channel_->suppressions, launch_.suppressions, program_);
  }

  [[nodiscard]] const ProgramMap& program() const override { return program_; }

  const Trace& run(const Test& test) override {
    if (!jvm_) start();
    wants_checkpoints_ |= test.limits.checkpoint_megabytes != 0;
    channel_.put_test(test);
    channel_->turn.store(wire::Turn::runner);
    // Any one byte passes the turn.
    send(jvm_->socket(), "", 1, MSG_NOSIGNAL);
    const Reply reply = await_trace();
    if (reply != Reply::answered) return give_up(reply);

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

  [[nodiscard]] std::uint64_t private_bytes(std::uint64_t /*exact_above*/) const override {
    return jvm_ ? private_bytes_of(jvm_->id()) : 0;
  }

 private:
  [[nodiscard]] std::vector<std::string> command() const {
    std::vector<std::string> words = jvm_command();
    // One run is over before the optimising compiler would pay.
    if (options_.back_end == BackEnd::plain) words.emplace_back("-XX:TieredStopAtLevel=1");
    words.insert(words.end(), options_.wrapper.begin(), options_.wrapper.end());
    words.insert(words.end(),
                 {"-Dheddle.layout=" + wire_layout(), "heddle.Server",
                  "/proc/self/fd/" + std::to_string(Process::shared_descriptor), launch_.executable});
    words.insert(words.end(), launch_.arguments.begin(), launch_.arguments.end());
    return words;
  }

  void start() {
    CoreLease::release();
    channel_.prepare_start(launch_, options_, {});
    // The JVM may write warnings to its standard output, so turns go by standard input both ways.
    const Connection messages = options_.wrapper.empty() ? Connection::log : Connection::our_errors;
    jvm_.emplace(ProcessOptions{.command = command(),
                                .environment = jvm_environment(),
                                .input = Connection::socket,
                                .output = messages,
                                .errors = messages,
                                .shared = channel_.descriptor(),
                                .own_group = true,
                                .dies_with_heddle = true});

    const Clock::time_point deadline = Clock::now() + time_to_start;
    std::optional<Reply> reply;
    while (!reply && Clock::now() < deadline) reply = poll_reply();
    if (reply != Reply::answered) throw UserError("cannot start the program: " + jvm_->log(max_error_bytes));
  }

  /// None if the JVM is alive and keeps its turn for `poll_milliseconds`.
  [[nodiscard]] std::optional<Reply> poll_reply() const {
    pollfd turns = {.fd = jvm_->socket(), .events = POLLIN};
    if (poll(&turns, 1, poll_milliseconds) <= 0) return std::nullopt;
    char byte = 0;
    const ssize_t size = read(jvm_->socket(), &byte, 1);
    return size == 1 ? Reply::answered : Reply::died;
  }

  Reply await_trace() {
    RunTimer timer(options_, time_to_cut_run);
    while (true) {
      if (const std::optional<Reply> reply = poll_reply()) return *reply;
      const RunTimer::Action action = timer.check();
      if (action == RunTimer::Action::give_up) return Reply::timed_out;
      // Taking the turn back asks the JVM to cut its run.
      if (action == RunTimer::Action::interrupt) channel_->turn.store(wire::Turn::engine);
    }
  }

  const Trace& give_up(Reply reply) {
    trace_ = lost_run_.trace(reply, GapKind::jvm_failed, jvm_->log(max_error_bytes), launch_.threads);
    jvm_.reset();
    return trace_;
  }

  Launch launch_;
  RunnerOptions options_;
  SharedChannel channel_;
  std::optional<Process> jvm_;
  ProgramMap program_;
  bool wants_checkpoints_ = false;
  Trace trace_;
  LostRun lost_run_;
};

}  // namespace

std::unique_ptr<Runner> start_java_runner(const Launch& launch, const RunnerOptions& options) {
  return std::make_unique<JavaRunner>(launch, options);
}

}  // namespace heddle::runner
