#include "runtime/system/machine.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <unistd.h>

#include "runtime/base/interpose.hpp"
#include "runtime/core/recorder.hpp"
#include "runtime/system/files.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

/// Enough for code to take its parallel paths, and few enough to search.
constexpr int processors = 2;

int processor_count() {
  add_assumption(AssumptionKind::processor_count, {.number = processors});
  return processors;
}

long zeroed(Word address, Word size) {
  if (address != 0) std::memset(pointer_to(address), 0, size);
  return 0;
}

}  // namespace

void fill_randomly(Range buffer) {
  add_assumption(AssumptionKind::one_random_sequence);
  note_progress();
  const ThreadName name = channel->threads[index(current->id)];
  for (Word i = 0; i < buffer.size; i++)
    *pointer_to(buffer.address + i) =
        static_cast<std::uint8_t>(mix(mix(++current->random_bytes << 16 | name.ordinal)));
}

std::optional<long> machine_call(const SystemCall& call) {
  switch (call.number) {
    case SYS_getpid: return process_id;
    case SYS_getppid: return 1;
    case SYS_gettid: return process_id + index(current->id);
    case SYS_getrandom: return fill_randomly({call[0], call[1]}), call[1];
    case SYS_getcpu: return zeroed(call[0], sizeof(unsigned)), zeroed(call[1], sizeof(unsigned));
    case SYS_getrusage: return zeroed(call[1], sizeof(rusage));
    case SYS_times: return zeroed(call[0], sizeof(tms));
    case SYS_sched_getparam: return zeroed(call[1], sizeof(sched_param));
    case SYS_sched_getaffinity:
      zeroed(call[2], sizeof(Word));
      *pointer_to(call[2]) = (1 << processor_count()) - 1;
      return sizeof(Word);
    case SYS_prctl:
      if (call[0] == PR_GET_NAME) return zeroed(call[1], 1);
      return call[0] == PR_SET_NAME ? std::optional(0L) : std::nullopt;
    case SYS_prlimit64: return call[2] == 0 ? pass_on_with_buffers(call) : 0;

    // Requests that change only how fast things go.
    case SYS_sched_setaffinity:
    case SYS_sched_setparam:
    case SYS_sched_setscheduler:
    case SYS_sched_getscheduler:
    case SYS_setpriority:
    case SYS_setrlimit:
    case SYS_membarrier:
    case SYS_mlock:
    case SYS_munlock:
    case SYS_mlockall:
    case SYS_munlockall: return 0;

    case SYS_getuid:
    case SYS_geteuid:
    case SYS_getgid:
    case SYS_getegid:
    case SYS_getgroups:
    case SYS_getpriority:
    case SYS_getrlimit:
    case SYS_clock_getres:
    case SYS_sched_get_priority_max:
    case SYS_sched_get_priority_min:
    case SYS_sysinfo:
    case SYS_uname: return pass_on_with_buffers(call);
    default: return std::nullopt;
  }
}

}  // namespace heddle::rt

using namespace heddle::rt;

HEDDLE_EXPORT int get_nprocs() noexcept {
  HEDDLE_ONLY_IN_RUN(get_nprocs);
  return processor_count();
}

HEDDLE_EXPORT int get_nprocs_conf() noexcept {
  HEDDLE_ONLY_IN_RUN(get_nprocs_conf);
  return processor_count();
}

HEDDLE_EXPORT long sysconf(int name) noexcept {
  if (running() && (name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF)) return processor_count();
  return HEDDLE_REAL(sysconf)(name);
}

HEDDLE_EXPORT int sched_getcpu() noexcept {
  HEDDLE_ONLY_IN_RUN(sched_getcpu);
  return 0;
}

/// `std::random_device::operator()`, which would ask the processor.
HEDDLE_EXPORT unsigned next_random_number(void* device) asm("_ZNSt13random_device9_M_getvalEv");
unsigned next_random_number(void* device) {
  if (!running())
    return reinterpret_cast<unsigned (*)(void*)>(dlsym(RTLD_NEXT, "_ZNSt13random_device9_M_getvalEv"))(
        device);
  unsigned number = 0;
  fill_randomly({address_of(&number), sizeof number});
  return number;
}
