#include "runtime/kernel/confinement.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstddef>

#include "runtime/base/process.hpp"
#include "runtime/kernel/write_rule.hpp"

// The linker defines these: the runtime's first byte, and the end of its code.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];
extern "C" [[gnu::visibility("hidden")]] const char _etext[];

namespace heddle::rt::inline kernel {
namespace {

// Landlock's rights to move files between folders and to truncate them, which older headers lack, and the
// versions that brought them.
constexpr Word refer_right = 1 << 13;
constexpr Word truncate_right = 1 << 14;
constexpr long version_with_refer = 2;
constexpr long version_with_truncate = 3;

constexpr Word name_rights = LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                             LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                             LANDLOCK_ACCESS_FS_MAKE_SYM | refer_right;
constexpr Word special_file_rights = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
                                     LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO;

bool grant(long rules, const char* path, Word rights) {
  const long file = system_call(SYS_open, path, O_PATH);
  if (file < 0) return false;
  const landlock_path_beneath_attr rule = {rights, static_cast<int>(file)};
  const long result = system_call(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  system_call(SYS_close, file);
  return result == 0;
}

/// These touch only the process itself, or descriptors that the guard has let it open.
constexpr std::uint32_t inward_calls[] = {
    // Memory.
    SYS_mmap, SYS_munmap, SYS_mprotect, SYS_mremap, SYS_madvise, SYS_brk, SYS_msync, SYS_mincore, SYS_mlock,
    SYS_mlock2, SYS_munlock, SYS_mlockall, SYS_munlockall, SYS_membarrier, SYS_mbind, SYS_get_mempolicy,
    SYS_set_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Descriptors.
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev, SYS_lseek,
    SYS_close, SYS_dup, SYS_dup2, SYS_dup3, SYS_fcntl, SYS_flock, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_fadvise64, SYS_pipe, SYS_pipe2, SYS_eventfd2, SYS_memfd_create, SYS_poll, SYS_ppoll, SYS_select,
    SYS_pselect6, SYS_epoll_create, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_wait, SYS_epoll_pwait,
    SYS_timerfd_create,
    // Looking at files.
    SYS_stat, SYS_lstat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_access,
    SYS_faccessat, SYS_faccessat2, SYS_readlink, SYS_readlinkat, SYS_getdents64, SYS_getxattr, SYS_lgetxattr,
    SYS_fgetxattr, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask,
    // Threads, signals and time. libc aborts with `tgkill`.
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_exit, SYS_exit_group,
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
    SYS_sigaltstack, SYS_tgkill, SYS_pause, SYS_alarm, SYS_setitimer, SYS_getitimer, SYS_restart_syscall,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_time,
    SYS_times,
    // The process and the machine.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getpgrp, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getresuid, SYS_getgid, SYS_getegid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getrlimit,
    SYS_setrlimit, SYS_prlimit64, SYS_getrusage, SYS_getpriority, SYS_getrandom, SYS_getcpu, SYS_uname,
    SYS_sysinfo, SYS_prctl, SYS_arch_prctl, SYS_personality, SYS_sched_getaffinity, SYS_sched_setaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min};

constexpr std::uint32_t writing = O_ACCMODE | O_CREAT | O_TRUNC;

/// A program for seccomp. The first rule that fits a call decides.
class Filter {
 public:
  using Action = std::uint32_t;

  Filter() {
    load(offsetof(seccomp_data, arch));
    jump(BPF_JEQ, AUDIT_ARCH_X86_64, 1, 0);
    give(SECCOMP_RET_KILL_PROCESS);
    load(offsetof(seccomp_data, nr));
  }

  void on_call(std::uint32_t number, Action action) {
    jump(BPF_JEQ, number, 0, 1);
    give(action);
  }

  /// `test` is `BPF_JEQ`, or `BPF_JSET` for having any of the bits of `value`.
  void on_argument(std::uint32_t number, unsigned position, std::uint16_t test, std::uint32_t value,
                   Action if_true, Action if_false) {
    constexpr std::uint8_t rest_of_rule = 4;
    jump(BPF_JEQ, number, 0, rest_of_rule);
    load(offsetof(seccomp_data, args) + position * sizeof(Word));
    jump(test, value, 0, 1);
    give(if_true);
    give(if_false);
  }

  /// For every call that is made from between the two addresses.
  void on_code(Word first, Word last, Action action) {
    // A filter compares 32 bits at a time, so each 4 GB of addresses has a rule of its own.
    constexpr std::uint8_t after_high_half = 4;
    for (Word start = first; start <= last; start = (start | UINT32_MAX) + 1) {
      load(offsetof(seccomp_data, instruction_pointer) + sizeof(std::uint32_t));
      jump(BPF_JEQ, static_cast<std::uint32_t>(start >> 32), 0, after_high_half);
      load(offsetof(seccomp_data, instruction_pointer));
      jump(BPF_JGE, static_cast<std::uint32_t>(start), 0, 2);
      jump(BPF_JGT, static_cast<std::uint32_t>(std::min(last, start | UINT32_MAX)), 1, 0);
      give(action);
    }
    load(offsetof(seccomp_data, nr));
  }

  void install(Action otherwise) {
    give(otherwise);
    const sock_fprog program = {size_, code_};
    // Without the flag, some kernels slow the process down to hinder speculation.
    system_call(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
  }

 private:
  static constexpr unsigned capacity = 512;

  void add(sock_filter instruction) {
    HEDDLE_CHECK(size_ < capacity);
    code_[size_] = instruction;
    size_++;
  }

  void load(Word offset) { add({BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<std::uint32_t>(offset)}); }
  void give(Action action) { add({BPF_RET, 0, 0, action}); }
  void jump(std::uint16_t test, std::uint32_t value, std::uint8_t skip_if_true, std::uint8_t skip_if_false) {
    add({static_cast<std::uint16_t>(BPF_JMP | test), skip_if_true, skip_if_false, value});
  }

  sock_filter code_[capacity] = {};
  std::uint16_t size_ = 0;
};

/// Both means need this of a process that is not root's.
void give_up_new_privileges() { system_call(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); }

}  // namespace

void confine_writes() {
  const long version = system_call(SYS_landlock_create_ruleset, 0, 0, LANDLOCK_CREATE_RULESET_VERSION);
  // The first version forbids every move between folders, even within the scratch folder.
  if (version < version_with_refer) return;
  const Word content_rights =
      LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= version_with_truncate ? truncate_right : 0);
  const Word handled = content_rights | name_rights | special_file_rights;
  const long rules = system_call(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
  if (rules < 0) return;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is a string literal.
  grant(rules, null_device.data(), content_rights);
  if (grant(rules, channel->setup.scratch, content_rights | name_rights)) {
    give_up_new_privileges();
    system_call(SYS_landlock_restrict_self, rules, 0);
  }
  system_call(SYS_close, rules);
}

void trap_outward_calls() {
  constexpr Filter::Action allow = SECCOMP_RET_ALLOW;
  constexpr Filter::Action trap = SECCOMP_RET_TRAP;
  Filter filter;
  for (const std::uint32_t number : inward_calls) filter.on_call(number, allow);
  // A filter cannot see the flags of `clone3`. libc falls back on `clone`.
  filter.on_call(SYS_clone3, SECCOMP_RET_ERRNO | ENOSYS);
  filter.on_code(address_of(__ehdr_start), address_of(_etext), allow);
  filter.on_argument(SYS_open, 1, BPF_JSET, writing, trap, allow);
  filter.on_argument(SYS_openat, 2, BPF_JSET, writing, trap, allow);
  filter.on_argument(SYS_clone, 0, BPF_JSET, CLONE_THREAD, allow, trap);
  filter.on_argument(SYS_rt_sigaction, 0, BPF_JEQ, SIGSYS, trap, allow);
  give_up_new_privileges();
  filter.install(trap);
}

bool is_inward_call(const SystemCall& call) {
  switch (call.number) {
    case SYS_open: return (call[1] & writing) == 0;
    case SYS_openat: return (call[2] & writing) == 0;
    case SYS_rt_sigaction: return call.integer(0) != SIGSYS;
    default: return std::ranges::find(inward_calls, call.number) != std::end(inward_calls);
  }
}

}  // namespace heddle::rt::inline kernel
