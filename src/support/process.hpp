// The one way to start a process: a compiler, the tested program, a JVM or a worker.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/check.hpp"

namespace heddle::inline support {

/// Owns a file descriptor, or none if the number is negative.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  [[nodiscard]] int get() const { return number_; }
  void reset(int number = -1);

 private:
  int number_;
};

/// What one of a process's three standard streams is connected to.
enum class Connection : std::uint8_t {
  inherited,
  nothing,     ///< /dev/null
  log,         ///< see `Process::log`; unlike a pipe, the log never fills up and stalls the process
  socket,      ///< see `Process::socket`
  our_errors,  ///< heddle's own standard error
};

struct ProcessOptions {
  /// A first word without a slash is looked up in `PATH`.
  std::vector<std::string> command;
  /// Empty for heddle's working directory.
  std::filesystem::path directory;
  /// `NAME=value` entries that add to heddle's environment, or override it.
  std::vector<std::string> environment;
  Connection input = Connection::inherited;
  Connection output = Connection::inherited;
  Connection errors = Connection::inherited;
  /// The process gets this descriptor as `Process::shared_descriptor`, and then inherits no higher one.
  std::optional<int> shared;
  /// A process group of its own keeps Ctrl-C from the process, so that heddle can end it in good order.
  bool own_group = false;
  /// The kernel kills the process when the thread that started it ends.
  bool dies_with_heddle = false;
  /// Turns off address randomisation, where the system allows that.
  bool fixed_addresses = false;

  struct SoftLimit {
    /// Such as `RLIMIT_STACK`.
    int resource = 0;
    /// The hard limit applies if that is lower.
    std::uint64_t value = 0;
  };
  std::vector<SoftLimit> limits;
};

/// Its message is "cannot start COMMAND: CAUSE".
class StartError : public UserError {
 public:
  StartError(const std::string& command, int error);

  [[nodiscard]] const std::string& command() const { return command_; }
  /// The cause, as a value of `errno`.
  [[nodiscard]] int error() const { return error_; }

 private:
  std::string command_;
  int error_;
};

/// A child process. The destructor kills it, unless it has ended, and then reaps it.
class Process {
 public:
  static constexpr int shared_descriptor = 3;

  /// Returns once the command is executing. Throws `StartError` if that cannot be done.
  explicit Process(const ProcessOptions& options);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  /// Our end of `Connection::socket`.
  [[nodiscard]] int socket() const { return socket_.get(); }
  /// The start of what the process has written to `Connection::log`, without the newlines at its end.
  [[nodiscard]] std::string log(std::size_t max_size = SIZE_MAX) const;

  [[nodiscard]] bool has_ended();
  /// Waits for the end of the process, and returns whether it exited with status 0.
  bool wait();
  /// Kills the group that the process leads, unless `has_ended` or `wait` has seen it end.
  void kill_group() const;

  /// Whether the system honours `ProcessOptions::fixed_addresses`.
  [[nodiscard]] static bool can_fix_addresses();

 private:
  void reap(int wait_options);

  Descriptor socket_;
  Descriptor log_;
  pid_t id_ = 0;
  /// Set once the process has been reaped, after which its id may be another's.
  std::optional<bool> succeeded_;
};

}  // namespace heddle::inline support
