// What every part of the runtime needs to know. Only one thread runs at a time, so none of it is locked.
#pragma once

#include "runtime/abi.hpp"
#include "runtime/base/run_part.hpp"
#include "trace/channel.hpp"

namespace heddle::rt::inline base {

using abi::Shadow;

enum class Phase : std::uint8_t {
  unknown,
  native,    ///< started without heddle, or forked by the program: every hook stands aside
  starting,  ///< under heddle, outside a run: libraries are being initialised
  running,
};

inline constinit Phase phase = Phase::unknown;
inline constinit wire::Channel* channel = nullptr;

inline bool running() { return phase == Phase::running; }

/// Maps the tags, and the channel if there is one. Safe to call at any time, however early.
void initialize();

/// The small parts of a test. The run has its own copy, which a stray write to the channel cannot change.
struct Settings {
  bool lenient = channel->test.lenient;
  Semantics semantics = channel->test.semantics;
  Limits limits = channel->test.limits;
  Recording recording = channel->test.recording;

  bool operator==(const Settings&) const = default;
};

/// Why a thread takes no more steps though it has not ended.
enum class Stop : std::uint8_t {
  failure,
  assumption,
  exit,
  spin,   ///< after a loop iteration that changed nothing
  retry,  ///< after such an iteration whose compare-exchange lost to another thread's write
};

/// The only calls from a lower layer to a higher one. Any layer may have to give up on a thread or a run, as
/// if by an exception, and only the scheduler can do that. Neither function returns.
struct Exits {
  void (*stop_thread)(Stop why);
  void (*end_run)(Outcome outcome);
};

struct RunControl : RunPart<RunControl> {
  explicit RunControl(Exits ways_out) : exits(ways_out) {}

  Exits exits;
  Settings settings;
  /// The run has changed something that rewinding cannot restore.
  bool needs_new_process = false;
};

inline const Settings& settings() { return part<RunControl>().settings; }
inline const Semantics& semantics() { return settings().semantics; }
inline bool explaining() { return settings().recording.explain; }
inline bool looks_for(FindingKind kind) { return semantics().kinds.has(kind); }

inline void require_new_process() { part<RunControl>().needs_new_process = true; }

/// The running thread takes no more steps, and the others go on.
[[noreturn]] inline void stop_thread(Stop why) {
  part<RunControl>().exits.stop_thread(why);
  __builtin_unreachable();
}

/// Finishes the trace, from any thread, and leaves the program where it is.
[[noreturn]] inline void end_run(Outcome outcome) {
  part<RunControl>().exits.end_run(outcome);
  __builtin_unreachable();
}

}  // namespace heddle::rt::inline base
