#include "runtime/kernel/faults.hpp"

#include <ucontext.h>

#include "runtime/access/locals.hpp"
#include "runtime/base/failures.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/base/trap.hpp"
#include "runtime/kernel/signal_handlers.hpp"
#include "runtime/memory/bounds.hpp"
#include "runtime/memory/bytes.hpp"

extern "C" void __restore_rt();

namespace heddle::rt::inline kernel {
namespace {

/// `SA_RESTORER`, which glibc's headers leave out.
constexpr Word has_restorer = 0x0400'0000;

/// Handlers may leave for another thread and never return, so they block nothing.
void install(int signal, SignalHandler handler, Word flags) {
  const SignalAction action = {reinterpret_cast<Word>(handler),
                               SA_SIGINFO | SA_NODEFER | has_restorer | flags,
                               reinterpret_cast<Word>(__restore_rt)};
  system_call(SYS_rt_sigaction, signal, &action, nullptr, sizeof(Word));
}

[[noreturn]] void fail_on_segmentation_fault(abi::Site site, Word address, int code) {
  if (code == SI_KERNEL) fail(FindingKind::crash, site, "an access through a wild pointer (SIGSEGV)");
  if (is_near_null(address)) fail(FindingKind::null_dereference, site, "a null pointer is used (SIGSEGV)");
  if (layout::in_regions(address) && address % layout::region_size < layout::stack.address)
    overflow_stack(site);
  if (code == SEGV_ACCERR)
    fail(FindingKind::crash, site, "an access that this memory does not permit (SIGSEGV)");
  fail(FindingKind::crash, site, "an access to memory that is not mapped (SIGSEGV)");
}

/// Whether the fault was a first write to a page that is protected for rewinding, which can now be tried
/// again.
bool absorb_write_fault(Word address, const ucontext_t& context) {
  if (!unprotect({address, 1})) return false;
  // The program may have a stack of its own there, on which the kernel puts the frames of signals.
  constexpr Word reach = 256 * layout::kilobyte;
  const Word stack_pointer = context.uc_mcontext.gregs[REG_RSP];
  const Range around = {stack_pointer - reach, reach + page_size};
  if (layout::holds(around, address)) unprotect(around);
  return true;
}

void on_fault(int signal, siginfo_t* details, void* context) {
  const Word address = address_of(details->si_addr);
  const bool is_forbidden = signal == SIGSEGV && details->si_code == SEGV_ACCERR;
  if (is_forbidden && absorb_write_fault(address, *static_cast<ucontext_t*>(context))) return;
  if (!running()) die("a fault outside a run");
  abi::Site& accessing = part<Accesses>().site;
  const abi::Site site = accessing != nullptr ? accessing : calling_site();
  accessing = nullptr;
  if (has_handler(signal)) cut_run(site, GapKind::fault_handler);
  if (signal == SIGFPE) fail(FindingKind::division_by_zero, site, "an arithmetic fault (SIGFPE)");
  if (signal == SIGSEGV) fail_on_segmentation_fault(site, address, details->si_code);
  fail_on_signal(site, signal);
}

void on_interruption(int /*signal*/, siginfo_t* /*details*/, void* /*context*/) {
  if (!running()) return;
  require_new_process();
  cut_run(calling_site(), GapKind::run_timed_out);
}

/// The model of `write` sends the program its own signal. Unlike `SIG_IGN`, a handler does not outlast
/// `exec`.
void on_broken_pipe(int /*signal*/, siginfo_t* /*details*/, void* /*context*/) {}

}  // namespace

void install_trap_handler(SignalHandler on_trapped_call) {
  // This handler runs on the thread's own stack, since a system call may let other threads run.
  install(SIGSYS, on_trapped_call, 0);
}

void install_signal_handlers(SignalHandler on_trapped_call) {
  // The handler from the time of loading is not the program's.
  install(SIGSYS, nullptr, 0);
  save_initial_actions();
  use_signal_stack(0);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP}) install(signal, on_fault, SA_ONSTACK);
  install(SIGPIPE, on_broken_pipe, SA_ONSTACK);
  install(wire::interrupt_signal, on_interruption, SA_ONSTACK);
  install_trap_handler(on_trapped_call);
}

}  // namespace heddle::rt::inline kernel
