// Which tests would repeat the start of a run.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline entry {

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
/// more often than the start.
class SharedMoves {
 public:
  /// For each test that allows snapshots among steps.
  void note_test();
  [[nodiscard]] std::uint32_t count() const { return count_; }

 private:
  /// What the tests of this window have shared so far.
  Buffer<Move, wire::max_events> moves_;
  unsigned tests_in_window_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace heddle::rt::inline entry
