#pragma once

#include <cstdint>
#include <vector>

#include "trace/event.hpp"
#include "trace/expression.hpp"
#include "trace/finding_kind.hpp"

namespace heddle {

struct InputValue {
  Variable variable;
  Bits value = 0;

  bool operator==(const InputValue&) const = default;
};

/// One step of a schedule.
struct Move {
  ThreadId thread = ThreadId::main;
  std::uint16_t choice = 0;
  /// Where the step is expected to be; `none` for anywhere.
  SiteId site = SiteId::none;

  bool operator==(const Move&) const = default;
};

constexpr Move move_of(const Event& step) { return {step.thread, step.choice, step.site}; }

/// One of the blocks that have code of a line that is to be reached.
///
/// When a different thread is at each of a test's targets, the run fails as `target`. With one target that
/// is as soon as a thread enters such a block. With several, a thread that enters one takes two `call` steps
/// that write one footprint, and is at the target between them. Their `site` is the block, their `after` is
/// the line, and `expected` is 1 in the first.
struct TargetBlock {
  /// Which of the test's targets, from 0.
  std::uint32_t target = 0;
  SiteId block = SiteId::none;
  std::uint32_t line = 0;

  bool operator==(const TargetBlock&) const = default;
};

inline constexpr std::uint32_t max_targets = 64;
inline constexpr std::uint64_t memory_end = std::uint64_t{1} << 47;

/// Who schedules once the prefix is used up. Policies run inside the runner.
enum class Policy : std::uint8_t {
  /// The running thread goes on while it can, then the lowest that can; never one in `Test::asleep`.
  /// Time-outs come last, and a thread that yields or has run very long lets the others go first.
  standard,
  /// `favourite` alone, until it ends or blocks. Unless `depth` is 0, it also stops before its `depth`-th
  /// read
  /// of what another thread wrote after this one was created.
  alone,
  /// Seeded thread priorities with `depth` changes among `expected_steps` (PCT).
  priorities,
  /// Seeded step priorities, drawn again after each conflict (partial-order sampling).
  partial_order,
  /// Follows `Test::guidance`.
  guided,
};

/// What becomes of a thread after a loop iteration that changed nothing.
enum class Spinning : std::uint8_t {
  /// It takes no further step. If what it read is then overwritten, the run is `Outcome::redundant`: it
  /// is the same as one in which the thread came later, and reversing its reads' races reaches that one.
  stops,
  /// It is blocked until what it read has changed.
  waits,
};

/// The parts of a `Test` that have a fixed size.
struct RunSettings {
  Policy policy = Policy::standard;
  Spinning spinning = Spinning::waits;
  /// Pass over moves that do not fit, where otherwise the run would end as `diverged`.
  bool lenient = false;
  /// A fatal failure stops only its own thread, so that it hides nothing that the others could do.
  bool keep_going = false;
  /// Each atomic or watched read yields a fresh variable, and nothing passes between threads but through
  /// steps: there are steps inside atomic sections, after the last join, and for a thread's result.
  bool fresh_reads = false;
  /// Fill `Trace::touches`.
  bool list_touches = false;
  /// `Trace::covered` has every block of this run, not only those that are new to the runner.
  bool full_coverage = false;
  /// Keep what only people need: names, objects and the program's output.
  bool explain = false;
  ThreadId favourite = ThreadId::none;
  std::uint16_t spurious = 0;
  FindingKinds kinds;
  /// Events, with each 4,096 loop iterations counting as one more.
  std::uint32_t max_steps = 100'000;
  std::uint32_t depth = 0;
  std::uint32_t expected_steps = 0;
  std::uint64_t seed = 0;
  /// Memory for checkpoints at symbolic branches, from which later tests may go on. They change no trace.
  std::uint32_t checkpoint_megabytes = 0;
  /// The least work that is worth a checkpoint: about what taking and resuming one costs.
  std::uint32_t checkpoint_after_microseconds = 300;

  bool operator==(const RunSettings&) const = default;
};

/// All that decides one run of a program.
struct Test : RunSettings {
  /// An input that is not listed is 0. One outside its range takes the range's lowest value.
  std::vector<InputValue> inputs;
  /// Plain accesses to these bytes are steps. Sorted and disjoint. Above `memory_end`, a runner keeps what
  /// else it has learnt about which steps conflict; that changes no step.
  std::vector<Range> watched;
  std::vector<Move> prefix;
  /// The sleep set as the prefix ends. A thread wakes when a step conflicts with its pending one.
  std::vector<ThreadId> asleep;
  std::vector<TargetBlock> targets;
  /// For `Policy::guided`; see guidance.hpp.
  std::vector<std::uint32_t> guidance;

  bool operator==(const Test&) const = default;
};

}  // namespace heddle
