#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "trace/program_map.hpp"
#include "trace/test.hpp"
#include "trace/trace.hpp"

namespace heddle::runner {

/// Bytes that reach the program from outside and are inputs.
struct InputStream {
  enum class Kind : std::uint8_t { standard_input, argument, file, fuzzer_data };

  Kind kind = Kind::standard_input;
  /// In bytes. For an argument or a fuzzer's data, this is an upper bound.
  std::uint32_t size = 0;
  /// A file's path, as the program spells it.
  std::string path;

  bool operator==(const InputStream&) const = default;
};

inline constexpr std::uint32_t default_input_length = 4;
/// 14 November 2023, 22:13:20 UTC. Release 0.1.0 knew no other.
inline constexpr std::int64_t fixed_start_time = 1'700'000'000;
/// The year 2150. A century of virtual time after that still fits in 63 bits of nanoseconds.
inline constexpr std::int64_t latest_start_time = 5'680'281'600;

/// How to start a program: all that stays the same from run to run. A witness records it.
struct Launch {
  std::filesystem::path executable;
  std::vector<std::string> arguments;
  std::vector<InputStream> streams;
  /// The threads named so far. Tests that mention a `ThreadId` need the table that gave it out.
  std::vector<ThreadName> threads;
  bool allow_side_effects = false;
  /// As in SV-COMP: `abort()` ends a path and is no finding.
  bool abort_discards = false;
  /// The most objects in one input heap graph.
  std::uint32_t max_input_objects = 8;
  /// In ThreadSanitizer's format, such as `race:count_call`. They change no step of a run.
  std::vector<std::string> suppressions;
  /// The most elements in a string or a container that is an input.
  std::uint32_t max_input_length = default_input_length;
  /// What the calendar shows as a run begins, in seconds since 1970.
  std::int64_t start_time = fixed_start_time;

  bool operator==(const Launch&) const = default;
};

enum class BackEnd : std::uint8_t {
  fibers,  ///< one kernel thread, rewound in place
  plain,   ///< a new process and real threads for each run
};

struct RunnerOptions {
  BackEnd back_end = BackEnd::fibers;
  /// The runner calls this several times a second during a long run. When it returns true, the run ends as
  /// `cut`.
  std::function<bool()> should_stop;
  /// A run that takes longer, as in an endless loop inside a binary library, ends as `cut`.
  std::chrono::seconds patience{20};
  /// A command, such as a debugger's, to start the program under. It gets the terminal.
  std::vector<std::string> wrapper;
};

/// Runs tests on one program. Nothing that the program does can harm the caller.
class Runner {
 public:
  virtual ~Runner() = default;

  [[nodiscard]] virtual const ProgramMap& program() const = 0;
  /// The trace is well formed, and lasts until the next call.
  virtual const Trace& run(const Test& test) = 0;
  /// What this machine forbade, and what the runner does instead, for the user to read.
  [[nodiscard]] virtual std::vector<std::string> notes() const = 0;
  /// The memory of the program's processes; see memory_use.hpp. `RunnerOptions::should_stop` may ask too.
  [[nodiscard]] virtual std::uint64_t private_bytes(std::uint64_t exact_above) const = 0;
};

/// Throws `UserError` if the program cannot be started or was not built by heddle's compilers.
std::unique_ptr<Runner> start_runner(const Launch& launch, const RunnerOptions& options = {});

}  // namespace heddle::runner
