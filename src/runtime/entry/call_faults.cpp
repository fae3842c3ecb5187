#include "runtime/entry/call_faults.hpp"

#include "runtime/base/modules.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/schedule/fault_choice.hpp"
#include "runtime/schedule/scheduler.hpp"

namespace heddle::rt::inline entry {
namespace {

using enum Fault;

/// A library call on files has had its choice before its step.
void arm(std::initializer_list<Fault> faults) {
  if (!scheduled(current()).is_in_file_call) arm_fault(calling_site(), faults);
}

int fail_with(Fault fault) {
  arm({fault});
  return strikes(fault) ? errno_of(fault) : 0;
}

}  // namespace

int begin_faults(const SystemCall& call) {
  switch (call.number) {
    case SYS_read:
    case SYS_readv: arm({interruption, short_transfer, io_error}); return 0;
    case SYS_write:
    case SYS_writev:
      if (!is_printed_to(call.integer(0))) arm({interruption, short_transfer, no_space, io_error});
      return 0;
    case SYS_pread64: arm({short_transfer, io_error}); return 0;
    case SYS_pwrite64: arm({short_transfer, no_space, io_error}); return 0;
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_sendto:
    case SYS_sendmsg: arm({interruption, short_transfer}); return 0;
    case SYS_recvmmsg:
    case SYS_sendmmsg:
    case SYS_connect:
    case SYS_poll:
    case SYS_ppoll:
    case SYS_select:
    case SYS_pselect6:
    case SYS_epoll_wait:
    case SYS_epoll_pwait:
    case SYS_epoll_pwait2: arm({interruption}); return 0;
    case SYS_accept:
    case SYS_accept4:
      arm({interruption, no_descriptor});
      return strikes(no_descriptor) ? errno_of(no_descriptor) : 0;
    case SYS_open:
    case SYS_openat:
    case SYS_creat:
    case SYS_dup:
    case SYS_pipe:
    case SYS_pipe2:
    case SYS_socket:
    case SYS_socketpair:
    case SYS_eventfd:
    case SYS_eventfd2:
    case SYS_epoll_create:
    case SYS_epoll_create1:
    case SYS_timerfd_create:
    case SYS_memfd_create: return fail_with(no_descriptor);
    case SYS_mkdir:
    case SYS_mkdirat:
    case SYS_rename:
    case SYS_renameat:
    case SYS_renameat2:
    case SYS_fallocate:
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_ftruncate: return fail_with(io_error);
    case SYS_mmap: return in_library() ? 0 : fail_with(no_memory);
    default: return 0;
  }
}

}  // namespace heddle::rt::inline entry
