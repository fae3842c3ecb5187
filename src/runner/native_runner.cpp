// Runs C and C++ programs that heddle's compilers built, on either back end.
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <utility>

#include "runner/core_lease.hpp"
#include "runner/java/java.hpp"
#include "runner/lost_run.hpp"
#include "runner/memory_use.hpp"
#include "runner/native_process.hpp"
#include "runner/run_timer.hpp"
#include "runner/shared_channel.hpp"
#include "runner/suppressing.hpp"
#include "runner/validation.hpp"
#include "runner/yield_budget.hpp"
#include "support/check.hpp"
#include "support/deadline.hpp"
#include "support/files.hpp"
#include "support/folders.hpp"
#include "trace/turns.hpp"

namespace heddle::runner {
namespace {

using namespace std::chrono_literals;
using wire::Turn;

// How long we sleep before we check that the process is alive and has time left.
constexpr auto start_poll_interval = 20ms;
constexpr auto run_poll_interval = 50ms;
/// How long the runtime has to end a run after it has been interrupted.
constexpr auto time_to_cut_run = 1s;

class NativeRunner final : public Runner {
 public:
  NativeRunner(Launch launch, RunnerOptions options)
      : launch_(std::move(launch)), options_(std::move(options)) {
    if (launch_.threads.empty()) launch_.threads.emplace_back();
    start();
    program_ = channel_.read_program_map();
    put_suppressions(channel_->suppressions, launch_.suppressions, program_);
    traps_system_calls_ = channel_->greeting.traps_system_calls;
  }

  [[nodiscard]] const ProgramMap& program() const override { return program_; }

  const Trace& run(const Test& test) override {
    Reply reply = attempt(test);
    // A run that destroys its process does so again. If not, the process was killed from outside.
    if (reply == Reply::died && !has_wrapper()) {
      stop();
      empty_scratch();
      reply = attempt(test);
    }
    if (reply != Reply::answered) return give_up(reply);

    trace_ = channel_.view_trace();
    const bool has_lost_threads = trace_.threads.size() < launch_.threads.size();
    if (has_lost_threads || !is_well_formed(trace_, program_)) return give_up(reply);
    if (trace_.threads.size() > launch_.threads.size())
      launch_.threads.assign(trace_.threads.begin(), trace_.threads.end());
    if (channel_->trace.wrote_files) empty_scratch();
    if (options_.back_end == BackEnd::plain) stop();
    return trace_;
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (!traps_system_calls_)
      notes.emplace_back(
          "most system calls cannot be trapped here, so each run gets a new process, files and mappings are "
          "not "
          "followed, and side effects are stopped only if the kernel offers seccomp or Landlock");
    if (!Process::can_fix_addresses())
      notes.emplace_back(
          "address randomisation cannot be turned off here, so a failure that depends on the address of a "
          "global may not replay");
    return notes;
  }

  [[nodiscard]] std::uint64_t private_bytes(std::uint64_t exact_above) const override {
    return process_ ? private_bytes_of_family(process_->id(), exact_above) : 0;
  }

 private:
  /// A worker process, and the core that it is bound to.
  struct Placement {
    pid_t worker = 0;
    int core = 0;

    bool operator==(const Placement&) const = default;
  };

  [[nodiscard]] bool has_wrapper() const { return !options_.wrapper.empty(); }

  void start() {
    CoreLease::release();
    const std::filesystem::path scratch = std::filesystem::absolute(scratch_.path());
    channel_.prepare_start(launch_, options_, scratch);
    try {
      process_.emplace(launch_, options_, channel_.descriptor(), scratch);
    } catch (const StartError& error) {
      throw UserError("cannot start the program: " + error.command() + ": " + std::strerror(error.error()));
    }
    const Reply reply = await_start();
    const std::uint32_t version = channel_->greeting.version;
    if (reply == Reply::answered && version == wire::version) return;

    const std::string name = launch_.executable.string();
    const std::string errors = process_->errors();
    if (version != 0 && version != wire::version)
      throw UserError(name + " uses the runtime of another version of heddle; build it again");
    if (reply == Reply::timed_out) throw UserError(name + " did not reach its start in time");
    if (!errors.empty()) throw UserError("cannot start the program: " + errors);
    if (version == 0) throw UserError(name + " was not built with heddle-cc or heddle-c++");
    const char* const hint = launch_.allow_side_effects
                                 ? ""
                                 : "; if a constructor needs side effects, --allow-side-effects lets it";
    throw UserError(name + " ended while its libraries were being loaded" + hint);
  }

  Reply attempt(const Test& test) {
    if (!process_) start();
    channel_.put_test(test);
    if (options_.back_end == BackEnd::fibers) share_core();
    channel_->yields.store(yield_budget_.allows_yields());
    if (yield_budget_.allows_yields()) return run_with_yields();
    yield_budget_.note_run_without_yields();
    pass_turn();
    return await_trace();
  }

  Reply run_with_yields() {
    const Clock::time_point start = Clock::now();
    pass_turn();
    if (channel_->turn.load() == Turn::runner) sched_yield();
    const Reply reply = channel_->turn.load() == Turn::engine ? Reply::answered : await_trace();
    yield_budget_.note_run_with_yields(Clock::now() - start);
    return reply;
  }

  void pass_turn() {
    wire::pass_turn_to_runner(channel_, [this] { futex(FUTEX_WAKE, 1, nullptr); });
  }

  void stop() {
    if (has_wrapper()) process_->wait();
    process_.reset();
  }

  void empty_scratch() const {
    empty_folder(scratch_.path());
    // The next run would see what is left.
    if (!std::filesystem::is_empty(scratch_.path()))
      throw UserError("cannot remove the program's files from " + scratch_.path().string());
  }

  /// Binds the worker to our core. `CoreLease` says why.
  void share_core() {
    const Placement wanted = {channel_->worker.load(), sched_getcpu()};
    if (wanted == placement_ || wanted.core < 0 || !process_->owns(wanted.worker)) return;
    bind_to_core(wanted.worker, wanted.core);
    placement_ = wanted;
  }

  /// A run that lasts gains nothing from the binding, which could keep it on a core that another search uses.
  void free_core() {
    const Placement placement = std::exchange(placement_, {});
    CoreLease::release();
    if (process_->owns(placement.worker)) allow_own_cores(placement.worker);
  }

  void futex(int operation, std::uint32_t value, const timespec* timeout) const {
    syscall(SYS_futex, &channel_->turn, operation, value, timeout);
  }

  /// Sleeps for `interval` at most. None if the process is alive and the turn is still `theirs`.
  std::optional<Reply> poll(Turn theirs, std::chrono::nanoseconds interval) {
    const timespec timeout = {0, interval.count()};
    const auto sleep = [&](Turn turn) { futex(FUTEX_WAIT, index(turn), &timeout); };
    if (wire::sleep_during_turn(channel_, theirs, sleep) && !process_->has_ended()) return std::nullopt;
    return channel_->turn.load() == Turn::engine ? Reply::answered : Reply::died;
  }

  Reply await_start() {
    const Clock::time_point deadline = Clock::now() + options_.patience;
    while (true) {
      if (const std::optional<Reply> reply = poll(Turn::starting, start_poll_interval)) return *reply;
      if (!has_wrapper() && Clock::now() > deadline) return Reply::timed_out;
    }
  }

  Reply await_trace() {
    RunTimer timer(options_, time_to_cut_run);
    while (true) {
      if (const std::optional<Reply> reply = poll(Turn::runner, run_poll_interval)) return *reply;
      free_core();
      if (has_wrapper()) continue;
      const RunTimer::Action action = timer.check();
      if (action == RunTimer::Action::give_up) return Reply::timed_out;
      if (action == RunTimer::Action::interrupt) interrupt();
    }
  }

  /// Asks the runtime to end the run and to say where it was.
  void interrupt() const {
    const pid_t worker = channel_->worker.load();
    if (process_->owns(worker)) kill(worker, wire::interrupt_signal);
  }

  const Trace& give_up(Reply reply) {
    const std::string errors = process_->errors();
    stop();
    empty_scratch();
    const GapKind failure = errors.empty() ? GapKind::process_destroyed : GapKind::runtime_failed;
    trace_ = lost_run_.trace(reply, failure, errors, launch_.threads);
    return trace_;
  }

  Launch launch_;
  RunnerOptions options_;
  /// Where runs may write.
  ScratchFolder scratch_;
  SharedChannel channel_;
  std::optional<NativeProcess> process_;
  ProgramMap program_;
  bool traps_system_calls_ = false;
  Placement placement_;
  YieldBudget yield_budget_;
  Trace trace_;
  LostRun lost_run_;
};

}  // namespace

std::unique_ptr<Runner> start_runner(const Launch& launch, const RunnerOptions& options) {
  std::unique_ptr<Runner> runner = is_java_program(launch.executable)
                                       ? start_java_runner(launch, options)
                                       : std::make_unique<NativeRunner>(launch, options);
  return with_suppressions(std::move(runner), launch.suppressions);
}

}  // namespace heddle::runner
