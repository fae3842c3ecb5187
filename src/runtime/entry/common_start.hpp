// Which tests would repeat the start of a run.
#pragma once

#include <array>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline entry {

/// Of the test in the channel.
bool asks_for_checkpoints();
/// Whether the test in the channel may go on from some snapshot, or lead to one.
bool test_allows_snapshots();
/// The same for one that is taken after some moves.
bool test_allows_snapshots_among_steps();

/// All of a test on which a run has depended so far.
///
/// Before the first move that is little. One thread runs and takes no steps, so neither the policy matters,
/// nor which memory is watched, nor what the semantics say about threads. The strategies of `auto` differ
/// only in those, and so share one set-up.
class CommonStart {
 public:
  /// During a pause.
  void take();
  // For the test in the channel.
  [[nodiscard]] bool fits_settings() const;
  [[nodiscard]] bool fits_inputs() const;
  [[nodiscard]] bool fits_moves() const;
  /// Whether it observes no blocks, or the same ones as the test that was paused.
  [[nodiscard]] bool fits_observed_blocks() const;

  [[nodiscard]] bool has_inputs() const { return !inputs_.empty(); }
  [[nodiscard]] std::uint32_t moves() const { return moves_.size(); }

 private:
  struct Key {
    Semantics semantics;
    Limits limits;
    Recording recording;
    Word watched = 0;

    bool operator==(const Key&) const = default;
  };

  [[nodiscard]] Key key_of_test() const;

  Key key_;
  /// A hash of the blocks that the test has observed. The run has entered none of them.
  Word observed_ = 0;
  bool allows_checkpoints_ = false;
  Buffer<InputValue, wire::max_inputs> inputs_;
  Buffer<Move, wire::max_events> moves_;
};

/// The blocks of the set-up, so that a test that observes others can skip it. Only a process's first run
/// tells which they are, since a block reports itself once.
class FirstSetUp {
 public:
  /// During that run's pause before its first step.
  void take();
  /// How many blocks come before the first that the test in the channel observes; `all` if it observes none
  /// of them.
  [[nodiscard]] std::uint32_t unobserved_blocks() const;
  /// Whether that test has this set-up, as far as `start`.
  [[nodiscard]] bool is_shared_until(const CommonStart& start) const;

  static constexpr std::uint32_t all = UINT32_MAX;

 private:
  CommonStart whole_;
  /// Each block's place in the order in which they were first entered.
  WordMap<std::uint32_t> places_;
};

/// Guesses how many moves the next tests will share. A depth-first search changes the end of its schedule far
/// more often than the start, so moves that have lasted for some tests are likely to last about as long
/// again.
class SharedMoves {
 public:
  /// The first moves of the test in the channel, and how many tests before it had them too.
  struct Start {
    std::uint32_t moves = 0;
    unsigned tests = 0;
  };

  /// For each test.
  void note_test();
  /// The shortest start worth a look that has more than `moves`. It has no moves if there is none.
  [[nodiscard]] Start start_beyond(std::uint32_t moves) const;

 private:
  /// In tests, the longest first.
  static constexpr std::array<unsigned, 4> windows = {64, 16, 4, 1};

  Buffer<Move, wire::max_events> last_prefix_;
  /// How many moves each of the latest tests shared with the one before it, the newest first.
  std::array<std::uint32_t, windows.front()> shared_ = {};
};

}  // namespace heddle::rt::inline entry
