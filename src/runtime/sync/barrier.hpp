// Barriers. Each function does as its POSIX namesake.
//
// Under `Semantics::reads_from`, the arrivals of a round commute (Kokologiannakis and Vafeiadis, NETYS 2021).
// That rests on a guess: the program does not look at which thread came last, and the same threads meet in
// each round whatever the schedule. A run that shows otherwise asks to watch a name that stands for the
// barrier, and from then on its arrivals conflict.
#pragma once

#include <pthread.h>

#include "runtime/memory/clocks.hpp"

namespace heddle::rt::inline sync {

struct Barriers : RunPart<Barriers> {
  /// Of a barrier whose arrivals commute.
  struct Round {
    Word number = 0;
    /// What the arrivals so far have released, and what those of the round before did.
    ClockId arrivals = new_clock();
    ClockId earlier_arrivals = new_clock();
  };

  /// By the barrier's address.
  RunMap<Round*> rounds;
};

int init_barrier(pthread_barrier_t* barrier, const pthread_barrierattr_t* attributes, unsigned parties);
int wait_at_barrier(pthread_barrier_t* barrier, bool may_use_result);
int destroy_barrier(pthread_barrier_t* barrier);

}  // namespace heddle::rt::inline sync
