#include "runtime/core/failures.hpp"

#include <cassert>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <typeinfo>

#include "runtime/base/interpose.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/core/run.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

// These exist only if the program links the C++ library.
using TerminateHandler = void (*)();
[[gnu::weak]] TerminateHandler set_terminate_handler(TerminateHandler) asm("_ZSt13set_terminatePFvvE");
[[gnu::weak]] const std::type_info* current_exception_type() asm("__cxa_current_exception_type");
[[gnu::weak]] char* demangle(const char*, char*, std::size_t*, int*) asm("__cxa_demangle");

namespace heddle::rt {
namespace {

constinit TerminateHandler library_terminate = nullptr;

void note_termination() {
  if (running()) current->terminating = true;
  library_terminate();
}

[[noreturn]] void fail_on_exception(const std::type_info& type) {
  const char* name = demangle(type.name(), nullptr, nullptr, nullptr);
  Failure& failure = report(FindingKind::uncaught_exception, calling_site(), "nothing catches this %s",
                            name != nullptr ? name : type.name());
  if (current->thrown_at != failure.site) failure.other_site = current->thrown_at;
  stop_after(failure);
}

}  // namespace

Failure& report(FindingKind kind, abi::Site site, const char* format, ...) {
  static constinit Failure ignored;
  auto& failures = recorded().failures;
  if (!settings.semantics.kinds.has(kind) || failures.full()) return ignored = {.kind = kind};

  char message[512];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  Failure& failure = failures.push({.kind = kind,
                                    .thread = current->id,
                                    .site = user_site(site),
                                    .stack = add_stack(site, __heddle_calls.frame),
                                    .message = add_text("%s", message),
                                    .position = recorded().events.size});
  heddle_failure_breakpoint();
  return failure;
}

void stop_after(const Failure& failure) {
  const bool ignored = !settings.semantics.kinds.has(failure.kind);
  const std::string_view name = name_of(failure.kind);
  if (ignored) add_assumption(AssumptionKind::stop_at_ignored_finding, {.subject = name.data()});
  if (ignored || settings.semantics.keep_going) stop_thread(Stop::failure);
  end_run(Outcome::failed);
}

void abort_program() {
  if (current->terminating && current_exception_type() != nullptr)
    fail_on_exception(*current_exception_type());
  if (channel->setup.abort_discards) stop_thread(Stop::assumption);
  fail(FindingKind::abort, calling_site(),
       current->terminating ? "std::terminate() was called" : "abort() was called");
}

void watch_termination() {
  if (set_terminate_handler != nullptr) library_terminate = set_terminate_handler(note_termination);
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

[[gnu::noinline]] void heddle_failure_breakpoint() { asm volatile(""); }

HEDDLE_EXPORT void abort() noexcept {
  if (running()) abort_program();
  HEDDLE_REAL(abort)();
  __builtin_unreachable();
}

HEDDLE_EXPORT void __assert_fail(const char* condition, const char* file, unsigned line,
                                 const char* function) noexcept {
  if (running()) fail(FindingKind::assertion, calling_site(), "%s", condition);
  HEDDLE_REAL(__assert_fail)(condition, file, line, function);
  __builtin_unreachable();
}

HEDDLE_EXPORT void __heddle_assert_fail(const char* condition) {
  if (running()) fail(FindingKind::assertion, calling_site(), "%s", condition);
  std::fprintf(stderr, "heddle_assert(%s) failed\n", condition);
  abort();
}

HEDDLE_EXPORT void __heddle_reach_error() { __heddle_assert_fail("reach_error() was called"); }

/// A precondition of the C++ library does not hold.
HEDDLE_EXPORT void library_assertion_failed(
    const char* file, int line, const char* function,
    const char* condition) asm("_ZSt21__glibcxx_assert_failPKciS0_S0_");
void library_assertion_failed(const char* file, int line, const char* function, const char* condition) {
  if (!running()) __assert_fail(condition, file, line, function);
  const bool is_index = function != nullptr && std::strstr(function, "operator[]") != nullptr;
  fail(is_index ? FindingKind::out_of_bounds : FindingKind::assertion, calling_site(),
       "the C++ library requires %s", condition);
}

void abi::__heddle_fault(Site site, Fault fault, Shadow happens, Word happens_value) {
  if (!running()) {
    if (happens_value == 0 || fault == Fault::signed_overflow) return;
    if (fault == Fault::unreachable || fault == Fault::trap) __builtin_trap();
    kernel(SYS_kill, kernel(SYS_getpid), SIGFPE);
    return;
  }
  if (fault == Fault::signed_overflow && !settings.semantics.kinds.has(FindingKind::signed_overflow)) return;
  if (happens != 0 ? decide(site, negation(operand(happens, happens_value, 1)), Event::check)
                   : happens_value == 0)
    return;
  switch (fault) {
    case Fault::division_by_zero: fail(FindingKind::division_by_zero, site, "the divisor is zero");
    case Fault::division_overflow:
      fail(FindingKind::crash, site, "the lowest integer is divided by -1 (SIGFPE)");
    case Fault::signed_overflow:
      fail(FindingKind::signed_overflow, site, "the result does not fit its signed type");
    case Fault::unreachable: fail(FindingKind::crash, site, "control reached a point declared unreachable");
    case Fault::trap: fail(FindingKind::crash, site, "the program executed a trap (SIGILL)");
  }
}

void abi::__heddle_unsupported(Site site, const char* what) {
  if (!running()) return;
  note_progress();
  add_gap(site, GapKind::not_followed, {.subject = what});
}
