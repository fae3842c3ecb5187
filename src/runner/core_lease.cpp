#include "runner/core_lease.hpp"

#include <sched.h>

#include <optional>

namespace heddle::runner {
namespace {

constexpr std::chrono::milliseconds lease_length(20);

/// The cores that this thread had before, while it is kept on one.
thread_local std::optional<cpu_set_t> own_cores;

void bind_to_current_core() {
  const int core = sched_getcpu();
  cpu_set_t cores;
  if (core < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0) return;
  own_cores = cores;
  bind_to_core(0, core);
}

}  // namespace

void bind_to_core(pid_t process, int core) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  sched_setaffinity(process, sizeof cores, &cores);
}

void allow_own_cores(pid_t process) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) sched_setaffinity(process, sizeof cores, &cores);
}

void CoreLease::renew(std::chrono::steady_clock::time_point now) {
  if (!own_cores) {
    bind_to_current_core();
    end_ = now + lease_length;
  } else if (now >= end_) {
    release();
  }
}

void CoreLease::release() {
  if (own_cores) sched_setaffinity(0, sizeof *own_cores, &*own_cores);
  own_cores.reset();
}

}  // namespace heddle::runner
