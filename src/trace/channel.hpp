// The wire form of tests and traces: one block of shared memory, of which only the used pages exist.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "trace/test.hpp"
#include "trace/trace.hpp"

namespace heddle::inline trace::wire {

inline constexpr std::uint32_t version = 4;

/// Its presence tells the runtime that heddle started the program. It holds the channel's file descriptor.
inline constexpr char channel_variable[] = "HEDDLE_CHANNEL";

template <class T, std::uint32_t N>
struct List {
  static constexpr std::uint32_t capacity = N;

  std::uint32_t size;
  T items[N];

  [[nodiscard]] bool full() const { return size >= N; }
  [[nodiscard]] std::span<const T> view() const { return {items, size < N ? size : N}; }
  T& push(const T& item) { return items[size++] = item; }
  T& operator[](std::uint32_t position) { return items[position]; }
  T* begin() { return items; }
  T* end() { return items + size; }
  [[nodiscard]] const T* begin() const { return items; }
  [[nodiscard]] const T* end() const { return items + size; }
};

inline constexpr std::uint32_t max_events = 1 << 22;
inline constexpr std::uint32_t max_inputs = 1 << 20;
inline constexpr std::uint32_t max_path = 4096;

/// Whose move it is. It is also the futex on which both sides wait.
enum class Turn : std::uint32_t {
  starting,  ///< the runtime is setting up
  engine,
  runner,
  died,  ///< the process that ran the test is gone, and its trace is unfinished
};

struct Stream {
  enum class Kind : std::uint32_t { standard_input, argument, file, fuzzer_data };

  Kind kind;
  std::uint32_t size;
  char path[max_path];
};

/// Written by the engine before the program starts.
struct Setup {
  bool plain;
  bool allow_side_effects;
  bool abort_discards;
  /// The program is being watched, so its output also goes where it normally would.
  bool echo_output;
  std::uint32_t max_input_objects;
  std::uint32_t max_input_length;
  std::int64_t start_time;
  /// Where relative paths that the scratch folder lacks are looked up.
  char home[max_path];
  char scratch[max_path];
  List<Stream, 64> streams;
};

/// The suppressions of races that match a site, as offsets into `Suppressions::text`; 0 for none.
struct SuppressedSite {
  /// One that holds wherever the site is on the stack of an access. For the site of a global, one that holds
  /// for that variable.
  std::uint32_t anywhere;
  /// One that holds for the site's own access.
  std::uint32_t innermost;
};

/// Written by the engine after the greeting, and before the first test.
struct Suppressions {
  /// By `SiteId`; empty if no site is matched.
  List<SuppressedSite, 1 << 25> sites;
  List<char, 1 << 21> text;
};

/// Written by the runtime as it starts.
struct Greeting {
  std::uint32_t version;
  bool traps_system_calls;
  /// Each module's map, after its size in four bytes.
  List<char, 1U << 30> maps;
  /// As `ProgramMap::module_libraries`, with a NUL after each.
  List<char, 1 << 24> libraries;
};

/// A `Policy`. Only the members of the alternative `kind` mean anything.
struct PolicyBlock {
  /// In the order of `Policy`.
  enum class Kind : std::uint32_t { keep_running, solo, pct, pos, guided };

  Kind kind;
  Solo solo;
  std::uint64_t seed;
  std::uint32_t expected_steps;
  std::uint32_t priority_changes;
  std::uint32_t patience;
  std::uint32_t detours;
  List<ThreadId, max_threads> asleep;
  List<SiteId, 1 << 10> holds;
  List<Segment, 1 << 16> segments;
  List<Stretch, 1 << 23> stretches;
  List<SiteId, 1 << 22> marks;
  List<Departure, max_events> departures;
};

struct TestBlock {
  bool lenient;
  Semantics semantics;
  Limits limits;
  Recording recording;
  List<InputValue, max_inputs> inputs;  ///< sorted by key
  List<Move, max_events> prefix;
  List<Range, 1 << 20> watched;
  List<SectionAccess, 1 << 20> sections;
  List<TargetBlock, 1 << 16> targets;
  PolicyBlock policy;
};

struct TraceBlock {
  RunSummary summary;
  bool wrote_files;
  List<Event, max_events> events;
  List<Node, 1 << 22> nodes;
  List<Input, max_inputs> inputs;
  List<PendingThread, max_threads> pending;
  List<Failure, 1 << 13> failures;
  List<GapRecord, 1 << 10> gaps;
  List<AssumptionRecord, 1 << 10> assumptions;
  List<Range, 1 << 12> racing;
  List<SectionAccess, 1 << 12> section_overruns;
  List<Touch, 1 << 20> touches;
  List<MemoryObject, 1 << 18> objects;
  List<HeldLock, 1 << 12> held_locks;
  List<ScenarioCall, 1 << 10> calls;
  List<ValuePart, 1 << 18> values;
  List<SiteId, 1 << 22> covered;
  List<SiteId, 1 << 20> frames;
  List<char, 1 << 24> text;
  List<char, 1 << 20> output;

  /// Without the lists of `Recording::explain`, whose pages other runs need not touch.
  template <class Visit>
  void for_each_list(Visit visit) {
    [&](auto&... lists) { (visit(lists), ...); }(events, nodes, inputs, pending, failures, gaps, assumptions,
                                                 racing, section_overruns, touches, covered, frames, text,
                                                 output);
  }
};

struct Channel {
  std::atomic<Turn> turn;
  /// Whether the other side has to be woken after a change of turn.
  std::atomic<bool> engine_sleeps;
  std::atomic<bool> runner_sleeps;
  /// Whether the runner yields its core once before it sleeps; see runner/yield_budget.hpp.
  std::atomic<bool> yields;
  /// The process that runs tests now; negated once it has chosen to exit.
  std::atomic<std::int32_t> worker;
  /// Outlives runs and processes.
  List<ThreadName, max_threads> threads;
  Setup setup;
  TestBlock test;
  TraceBlock trace;
  Greeting greeting;
  Suppressions suppressions;
};

/// Sent to the worker to end a run that takes too long: Linux's last real-time signal.
inline constexpr int interrupt_signal = 64;

}  // namespace heddle::inline trace::wire
