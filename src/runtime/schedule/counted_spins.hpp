// Skips the rounds of a spin loop that counts them, as one does that spins for a while before it sleeps:
//
//     for (int i = 0; i < 10000; i++) if (atomic_load(&ready)) return;
//
// The pass offers each loop whose counter serves only to be compared with a bound. A round that takes one
// step and leaves nothing behind could be repeated at once, with the same result, until that comparison
// changes. So the counter jumps there, and the run is still one that the program can have. Once the
// comparison cannot change again, the counter does not matter, and the loop is like any other.
//
// No behaviour is lost while every round leaves nothing behind. A round that leaves the loop could then have
// been the first, and a loop that uses up its count could have repeated any one round. That is a guess, which
// the watch set holds: a run that meets such a round asks to skip that loop's, and a run that then meets a
// round with an effect asks to keep them. So a witness that has neither replays each round.
#pragma once

#include "runtime/schedule/spinning.hpp"

namespace heddle::rt::inline schedule {

/// As `abi::__heddle_counted_loop`.
abi::Rounds pass_counted_loop_head(const LoopHead& head, Word rounds_ahead);

}  // namespace heddle::rt::inline schedule
