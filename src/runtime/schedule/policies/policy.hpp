// Who runs next once the prefix is used up. trace/policy.hpp describes each policy.
#pragma once

#include "runtime/base/threads.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

using PolicyKind = wire::PolicyBlock::Kind;

/// After so many steps in a row a thread gives way, in case it waits in a loop that is not idle.
inline constexpr unsigned longest_turn = 1000;

inline const wire::PolicyBlock& policy() { return channel->test.policy; }

struct Decision {
  /// Null if the policy allows no thread that can go on.
  Thread* thread = nullptr;
  std::uint16_t choice = 0;
  /// As `Move::missed`. The pending step must allow it.
  std::uint32_t missed = 0;
};

/// The numbers that the policy's seed stands for.
class Random {
 public:
  explicit Random(Word seed) : state_(mix(seed)) {}

  Word draw() {
    state_ += golden_gamma;
    return mix(mix(state_));
  }

  /// True `times` in every `among` calls, on average.
  bool happens(std::uint32_t times, std::uint32_t among) { return draw() % std::max(among, 1U) < times; }

 private:
  Word state_;
};

struct Policies : RunPart<Policies> {
  PolicyKind kind = policy().kind;
  ThreadId last_runner = ThreadId::none;
  unsigned steps_in_a_row = 0;

  /// For `Solo`: those that its thread has come to.
  std::uint32_t interferences = 0;

  // For `Pct` and `Pos`.
  struct OfThread {
    /// 0 until it is drawn.
    Word priority = 0;
  };
  PerThread<OfThread> threads;
  Random random{policy().seed};
  /// Below every drawn priority, and falling.
  Word lowest_priority = Word{1} << 32;
  std::uint32_t choices_made = 0;
};

Decision choose_next();
/// For every step, the prefix's too, as it begins. A sampling policy sets its `missed`.
void note_step(Event& step);

/// What `note_step` does for `has_run_long`, for a step that has no event.
void count_step_in_a_row(ThreadId thread);
/// Whether the running thread has had so many steps in a row that it is probably waiting for another.
bool has_run_long();

Decision choose_continue();
Decision choose_solo();
Decision choose_by_priority();
void observe_for_pct();
void observe_for_pos(const Event& step);

}  // namespace heddle::rt::inline schedule
