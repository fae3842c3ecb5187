// Runs C and C++ programs that heddle's compilers built, on either back end.
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <system_error>

#include "runner/core_lease.hpp"
#include "runner/java/java.hpp"
#include "runner/program_process.hpp"
#include "runner/shared_channel.hpp"
#include "runner/validation.hpp"
#include "support/check.hpp"

namespace heddle::runner {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using wire::Turn;

/// A temporary folder in which runs may write.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path()) / "heddle-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw UserError("cannot make a scratch folder like " + name);
    path_ = name;
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void empty() const {
    for (const auto& entry : std::filesystem::directory_iterator(path_)) std::filesystem::remove_all(entry);
  }

 private:
  std::filesystem::path path_;
};

class NativeRunner final : public Runner {
 public:
  NativeRunner(Launch launch, RunnerOptions options)
      : launch_(std::move(launch)), options_(std::move(options)) {
    if (launch_.threads.empty()) launch_.threads.emplace_back();
    start();
    program_ = channel_.take_program_map();
    traps_system_calls_ = channel_->greeting.traps_system_calls;
  }

  [[nodiscard]] const ProgramMap& program() const override { return program_; }

  const Trace& run(const Test& test) override {
    Ending ending = attempt(test);
    // A run that destroys its process does so again. If not, it was killed from outside.
    if (ending == Ending::died && options_.wrapper.empty()) {
      stop();
      scratch_.empty();
      ending = attempt(test);
    }
    if (ending == Ending::answered) trace_ = channel_.view_trace();
    if (ending == Ending::answered && is_sound()) {
      if (trace_.threads.size() > launch_.threads.size())
        launch_.threads.assign(trace_.threads.begin(), trace_.threads.end());
      if (channel_->trace.wrote_files) scratch_.empty();
      if (options_.back_end == BackEnd::plain) stop();
      return trace_;
    }
    return give_up(ending);
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (!traps_system_calls_)
      notes.emplace_back(
          "system calls cannot be trapped here, so each run gets a new process and its side effects are not "
          "stopped");
    if (ProgramProcess::is_randomized())
      notes.emplace_back(
          "address randomisation cannot be turned off here, so a failure that depends on the address of a "
          "global may not replay");
    return notes;
  }

 private:
  enum class Ending : std::uint8_t { answered, died, timed_out };

  void start() {
    CoreLease::let_go();
    channel_.put_setup(launch_, options_, scratch_.path());
    channel_.put_threads(launch_.threads);
    channel_->greeting.version = 0;
    channel_->greeting.maps.size = 0;
    channel_->runner_sleeps.store(false);
    channel_->worker.store(0);
    channel_->turn.store(Turn::starting);
    process_.emplace(launch_, options_, channel_.descriptor(), scratch_.path());
    const Ending ending = await_turn(Turn::starting);
    const std::uint32_t version = channel_->greeting.version;
    if (ending == Ending::answered && version == wire::version) return;

    const std::string name = launch_.executable.string();
    const std::string complaints = process_->complaints();
    if (version != 0 && version != wire::version)
      throw UserError(name + " uses the runtime of another version of heddle; build it again");
    if (ending == Ending::timed_out) throw UserError(name + " did not reach its start in time");
    if (!complaints.empty()) throw UserError("cannot start the program: " + complaints);
    throw UserError(name + (version == 0 ? " was not built with heddle-cc or heddle-c++"
                                         : " ended while its libraries were being loaded"));
  }

  Ending attempt(const Test& test) {
    if (!process_) start();
    channel_.put_test(test);
    if (options_.back_end == BackEnd::fibers) share_core();
    channel_->turn.store(Turn::runner);
    if (channel_->runner_sleeps.load()) futex(FUTEX_WAKE, 1, nullptr);
    return await_turn(Turn::runner);
  }

  void stop() {
    if (!options_.wrapper.empty()) process_->wait_for_end();
    process_.reset();
  }

  /// For why, see `CoreLease`.
  void share_core() {
    const std::pair<pid_t, int> wanted = {channel_->worker.load(), sched_getcpu()};
    if (wanted == placement_ || wanted.second < 0 || !process_->owns(wanted.first)) return;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(wanted.second, &cores);
    sched_setaffinity(wanted.first, sizeof cores, &cores);
    placement_ = wanted;
  }

  long futex(int operation, std::uint32_t value, const timespec* timeout) const {
    return syscall(SYS_futex, &channel_->turn, operation, value, timeout);
  }

  /// Waits until the turn is no longer `theirs`.
  Ending await_turn(Turn theirs) {
    const timespec slice = {0, std::chrono::nanoseconds(theirs == Turn::starting ? 20ms : 50ms).count()};
    std::optional<Clock::time_point> deadline;
    bool interrupted = false;
    channel_->engine_sleeps.store(true);
    while (channel_->turn.load() == theirs) {
      futex(FUTEX_WAIT, index(theirs), &slice);
      if (channel_->turn.load() != theirs) break;
      if (process_->has_ended() && channel_->turn.load() == theirs) return Ending::died;
      if (!options_.wrapper.empty()) continue;
      if (!deadline) deadline = Clock::now() + options_.patience;
      const bool is_late = Clock::now() > *deadline;
      if (is_late && (interrupted || theirs == Turn::starting)) return Ending::timed_out;
      if (interrupted || theirs == Turn::starting ||
          !(is_late || (options_.should_stop && options_.should_stop())))
        continue;
      // The runtime ends the run and says where it was, unless it is beyond that.
      if (const pid_t worker = channel_->worker.load(); process_->owns(worker))
        kill(worker, wire::interrupt_signal);
      interrupted = true;
      deadline = Clock::now() + 1s;
    }
    return channel_->turn.load() == Turn::engine ? Ending::answered : Ending::died;
  }

  [[nodiscard]] bool is_sound() const {
    return trace_.threads.size() >= launch_.threads.size() && is_well_formed(trace_, program_);
  }

  const Trace& give_up(Ending ending) {
    const std::string complaints = process_->complaints();
    stop();
    scratch_.empty();
    text_ = std::string(1, '\0');
    text_ += ending == Ending::timed_out ? "a run had not ended when its time was up"
             : complaints.empty() ? "a run destroyed its process, perhaps by overwriting heddle's own memory"
                                  : "a run could not go on: " + complaints;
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
  Scratch scratch_;
  SharedChannel channel_;
  std::optional<ProgramProcess> process_;
  ProgramMap program_;
  bool traps_system_calls_ = false;
  /// The worker, and the core that it is bound to.
  std::pair<pid_t, int> placement_;
  Trace trace_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Runner> start_runner(const Launch& launch, const RunnerOptions& options) {
  if (is_java_program(launch.executable)) return start_java_runner(launch, options);
  return std::make_unique<NativeRunner>(launch, options);
}

}  // namespace heddle::runner
