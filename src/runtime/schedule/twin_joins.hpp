// A join names one twin, and so could tell it from the others. It cannot if the creator joins them all, and
// does nothing in between that depends on which of them have ended or that another thread could notice.
//
// Between those joins the creator may join other threads, and use atomics that no other thread does, as the
// destructor of `std::jthread` has to. memory/twin_groups.hpp checks its plain accesses.
#pragma once

#include "runtime/base/threads.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

struct TwinJoins : RunPart<TwinJoins> {
  /// What a creator's clock shows at its next step, unless it releases or lets time pass on the way.
  struct OfThread {
    std::uint32_t tick = 0;
    Time time = 0;
    /// Its last step was an atomic access between joins.
    bool has_used_atomic = false;
  };

  struct PrivateAtomic {
    const Thread* thread;
    Range footprint;
  };

  PerThread<OfThread> threads;
  /// What creators have used between joins.
  RunBuffer<PrivateAtomic, 512> private_atomics;
};

/// The running thread is about to wait for the end of `target`, with no deadline.
void before_join(const Thread& target);
void after_join(const Thread& target);

/// The running thread has set its pending step.
void check_step_between_joins();

/// As the run ends.
void check_twin_joins(Outcome outcome);

}  // namespace heddle::rt::inline schedule
