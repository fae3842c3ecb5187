#include "workers/worker.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <climits>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>
#include <utility>

#include "support/check.hpp"
#include "support/codec.hpp"
#include "support/files.hpp"
#include "workers/explorer.hpp"
#include "workers/messages.hpp"
#include "workers/records.hpp"

namespace heddle::workers {
namespace {

namespace fs = std::filesystem;

constexpr int connection = STDIN_FILENO;
/// Nobody tells a worker on a cluster that the search is over.
constexpr Seconds longest_idle_time_on_cluster{10};
/// After its connection has closed, a worker is killed by `SIGALRM` unless it ends in this time.
constexpr unsigned seconds_to_end = 5;

/// Reads the socket on a thread of its own, so that a job at work learns of a request to pause, or of the end
/// of the search, at no cost to its runs.
class Listener {
 public:
  explicit Listener(Explorer& explorer) : explorer_(explorer) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {
    shutdown(connection, SHUT_RD);
    thread_.join();
  }

  /// None at the end, or after `timeout`.
  std::optional<Message> next_job(std::optional<Seconds> timeout) {
    std::unique_lock lock(mutex_);
    const auto has_changed = [this] { return job_ || is_closed_; };
    if (timeout) {
      changed_.wait_for(lock, *timeout, has_changed);
    } else {
      changed_.wait(lock, has_changed);
    }
    return std::exchange(job_, std::nullopt);
  }

 private:
  void listen() {
    while (std::optional<Message> message = receive_message(connection)) {
      // A new job withdraws a request to pause that came too late for the previous job.
      const bool is_pause = message->kind == Message::Kind::pause;
      explorer_.ask_to_pause(is_pause ? message->number : 0);
      if (!is_pause) announce(std::move(message));
    }
    // As Ctrl-C does, this cuts the run or the query at hand.
    std::raise(SIGTERM);
    alarm(seconds_to_end);
    announce(std::nullopt);
  }

  void announce(std::optional<Message> job) {
    const std::scoped_lock lock(mutex_);
    is_closed_ = !job;
    job_ = std::move(job);
    changed_.notify_one();
  }

  Explorer& explorer_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Message> job_;
  bool is_closed_ = false;
  std::thread thread_{[this] { listen(); }};
};

/// Writes the program to `folder`, and makes sure that it behaves as on the machine that sent it: a search
/// that lacks a file or a library might verify what the program does without it.
void unpack(WorkerConfiguration& configuration, const fs::path& folder) {
  fs::path& executable = configuration.search.launch.executable;
  executable = fs::absolute(folder) / executable.filename();
  std::ofstream file(executable, std::ios::binary);
  file << configuration.program;
  file.close();
  if (!file) throw UserError("cannot write " + executable.string());
  fs::permissions(executable, fs::perms::owner_all);
  std::error_code error;
  fs::current_path(configuration.directory, error);
  if (error) fs::current_path(folder);
  if (!configuration.first_run.empty() && hash_of_first_run(configuration.search) != configuration.first_run)
    throw UserError(
        "the program does not behave as it does where the check started; it needs the same libraries, files "
        "and environment on each machine");
}

void serve(WorkerConfiguration configuration) {
  if (configuration.release != HEDDLE_VERSION)
    throw UserError(fmt::format("heddle is release {} there, not {}", HEDDLE_VERSION, configuration.release));
  const bool is_on_cluster = !configuration.program.empty();
  std::optional<ScratchFolder> folder;
  if (is_on_cluster) {
    folder.emplace();
    unpack(configuration, folder->path());
  }
  findings::ProgramUnderTest program(configuration.search.launch);
  Explorer explorer(program, configuration.search);
  Listener listener(explorer);
  const std::optional timeout = is_on_cluster ? std::optional(longest_idle_time_on_cluster) : std::nullopt;
  while (const std::optional<Message> job = listener.next_job(timeout)) {
    const JobResult result = explorer.explore(decode<Job>(job->bytes));
    if (interrupted()) return;
    const bool was_sent = send_message(connection, {Message::Kind::result, job->number, encode(result)});
    if (!was_sent) return;
  }
}

void send_error(Message::Kind kind, const std::exception& error) {
  char host[HOST_NAME_MAX + 1] = {};
  gethostname(host, sizeof host);
  send_message(connection, {kind, 0, fmt::format("in a worker on {}: {}", host, error.what())});
}

}  // namespace

void serve_jobs() {
  const std::optional<Message> first = receive_message(connection);
  if (!first) throw UserError("'heddle work' is for heddle's own use");
  catch_interrupts();
  try {
    serve(decode<WorkerConfiguration>(first->bytes));
  } catch (const UserError& error) {
    send_error(Message::Kind::user_error, error);
  } catch (const std::system_error& error) {
    send_error(Message::Kind::user_error, error);
  } catch (const std::logic_error& error) {
    send_error(Message::Kind::internal_error, error);
  }
}

std::string hash_of_first_run(const SearchConfiguration& search) {
  const auto started = runner::start_runner(search.launch);
  const Trace& trace = started->run({.semantics = search.options.semantics, .limits = search.options.limits});
  if (trace.outcome == Outcome::cut) return "";
  Encoder encoder;
  encoder(trace.outcome, trace.exit_status, trace.covered);
  for (const Event& event : trace.events) encoder(event.thread, event.site, event.kind);
  return digest_of(encoder.take());
}

}  // namespace heddle::workers
