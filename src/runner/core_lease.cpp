#include "runner/core_lease.hpp"

#include <sched.h>

#include <optional>

namespace heddle::runner {
namespace {

constexpr std::chrono::milliseconds term(20);

/// The cores that this thread had before, while it is kept on one.
thread_local std::optional<cpu_set_t> own_cores;

void stay_here() {
  const int core = sched_getcpu();
  cpu_set_t cores;
  if (core < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0) return;
  own_cores = cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace

void CoreLease::renew(std::chrono::steady_clock::time_point now) {
  if (!own_cores) {
    stay_here();
    end_ = now + term;
  } else if (now >= end_) {
    let_go();
  }
}

void CoreLease::let_go() {
  if (own_cores) sched_setaffinity(0, sizeof *own_cores, &*own_cores);
  own_cores.reset();
}

}  // namespace heddle::runner
