#include "workers/serve.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>
#include <utility>

#include "workers/codec.hpp"
#include "workers/explorer.hpp"
#include "support/files.hpp"
#include "workers/frames.hpp"
#include "support/codec.hpp"
#include "support/check.hpp"

namespace heddle::workers {
namespace {

namespace fs = std::filesystem;

constexpr int line = STDIN_FILENO;
/// Nobody tells a worker on a cluster that the search is over.
constexpr Seconds longest_idle_time_on_cluster{10};
constexpr unsigned seconds_to_end = 5;

/// Reads the socket on a thread of its own, so that a job at work learns of a request to pause, or of the end
/// of the search, at no cost to its runs.
class Listener {
 public:
  explicit Listener(Explorer& explorer) : explorer_(explorer) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {
    shutdown(line, SHUT_RD);
    thread_.join();
  }

  /// None at the end, or after `patience`.
  std::optional<Frame> next_job(std::optional<Seconds> patience) {
    std::unique_lock lock(mutex_);
    const auto has_news = [this] { return job_ || is_closed_; };
    if (patience) {
      news_.wait_for(lock, *patience, has_news);
    } else {
      news_.wait(lock, has_news);
    }
    return std::exchange(job_, std::nullopt);
  }

 private:
  void listen() {
    while (std::optional<Frame> frame = receive_frame(line)) {
      // A new job withdraws a request that came too late for the last.
      const bool is_pause = frame->kind == Frame::Kind::pause;
      explorer_.ask_to_pause(is_pause ? frame->number : 0);
      if (!is_pause) announce(std::move(frame));
    }
    // As Ctrl-C does, this cuts the run or the query at hand.
    std::raise(SIGTERM);
    alarm(seconds_to_end);
    announce(std::nullopt);
  }

  void announce(std::optional<Frame> job) {
    const std::scoped_lock lock(mutex_);
    is_closed_ = !job;
    job_ = std::move(job);
    news_.notify_one();
  }

  Explorer& explorer_;
  std::mutex mutex_;
  std::condition_variable news_;
  std::optional<Frame> job_;
  bool is_closed_ = false;
  std::thread thread_{[this] { listen(); }};
};

/// Puts a program that has travelled here in `folder`, and makes sure that it behaves as at home: a search
/// that lacks a file or a library might verify what the program does without it.
void unpack(Briefing& briefing, const fs::path& folder) {
  fs::path& executable = briefing.assignment.launch.executable;
  executable = fs::absolute(folder) / executable.filename();
  if (!(std::ofstream(executable, std::ios::binary) << briefing.program << std::flush))
    throw UserError("cannot write " + executable.string());
  fs::permissions(executable, fs::perms::owner_all);
  std::error_code is_missing;
  fs::current_path(briefing.directory, is_missing);
  if (is_missing) fs::current_path(folder);
  if (!briefing.first_run.empty() && hash_of_first_run(briefing.assignment) != briefing.first_run)
    throw UserError(
        "the program does not behave as it does where the check started; it needs the same libraries, files "
        "and "
        "environment on each machine");
}

void serve(Briefing briefing) {
  if (briefing.release != HEDDLE_VERSION)
    throw UserError(fmt::format("heddle is release {} there, not {}", HEDDLE_VERSION, briefing.release));
  const bool is_on_cluster = !briefing.program.empty();
  std::optional<ScratchFolder> folder;
  if (is_on_cluster) unpack(briefing, folder.emplace().path());
  Subject subject(briefing.assignment.launch);
  Explorer explorer(subject, briefing.assignment);
  Listener listener(explorer);
  const std::optional patience = is_on_cluster ? std::optional(longest_idle_time_on_cluster) : std::nullopt;
  while (const std::optional<Frame> job = listener.next_job(patience)) {
    const Yield yield = explorer.explore(decode<Job>(job->bytes));
    if (interrupted() || !send_frame(line, {Frame::Kind::yield, job->number, encode(yield)})) return;
  }
}

void complain(Frame::Kind kind, const std::exception& error) {
  char host[256] = {};
  gethostname(host, sizeof host - 1);
  send_frame(line, {kind, 0, fmt::format("in a worker on {}: {}", host, error.what())});
}

}  // namespace

void serve_jobs() {
  const std::optional<Frame> first = receive_frame(line);
  if (!first) throw UserError("'heddle work' is for heddle's own use");
  catch_interrupts();
  try {
    serve(decode<Briefing>(first->bytes));
  } catch (const UserError& error) {
    complain(Frame::Kind::user_error, error);
  } catch (const std::system_error& error) {
    complain(Frame::Kind::user_error, error);
  } catch (const std::logic_error& error) {
    complain(Frame::Kind::own_fault, error);
  }
}

std::string hash_of_first_run(const Assignment& assignment) {
  const std::unique_ptr<Runner> runner = start_runner(assignment.launch);
  Test test;
  static_cast<RunSettings&>(test) = assignment.options.settings;
  const Trace& trace = runner->run(test);
  if (trace.outcome == Outcome::cut) return "";
  UnitWriter out;
  out(trace.outcome, trace.exit_status, trace.covered);
  for (const Event& event : trace.events) out(event.thread, event.site, event.kind);
  return digest_of(out.take());
}

}  // namespace heddle::workers
