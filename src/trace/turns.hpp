// How the engine and a native runner take turns on a `Channel`. Each side says that it is about to sleep
// before it looks at the turn for the last time, so the other need not wake it in vain, and no wake-up is
// lost.
//
// The callers bring the futex calls on `channel->turn`. tests/cases/self/channel.cpp checks this with heddle.
#pragma once

#include "trace/channel.hpp"

namespace heddle::inline trace::wire {

void pass_turn_to_runner(const auto& channel, auto wake) {
  channel->turn.store(Turn::runner);
  if (channel->runner_sleeps.load()) wake();
}

/// `turn` is `engine` or `died`.
void pass_turn_to_engine(const auto& channel, Turn turn, auto wake) {
  channel->turn.store(turn);
  if (channel->engine_sleeps.load()) wake();
}

/// `sleep(turn)` may return at any time.
void await_turn_of_runner(const auto& channel, auto sleep) {
  channel->runner_sleeps.store(true);
  for (Turn turn = channel->turn.load(); turn != Turn::runner; turn = channel->turn.load()) sleep(turn);
  channel->runner_sleeps.store(false);
}

/// For the engine: sleeps once at most, and returns whether the turn is still `theirs`.
bool sleep_during_turn(const auto& channel, Turn theirs, auto sleep) {
  channel->engine_sleeps.store(true);
  if (channel->turn.load() == theirs) sleep(theirs);
  channel->engine_sleeps.store(false);
  return channel->turn.load() == theirs;
}

}  // namespace heddle::inline trace::wire
