#include "runtime/kernel/abort.hpp"

#include <typeinfo>

#include "runtime/base/failures.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/kernel/child_process.hpp"

// These exist only if the program links the C++ library.
using TerminateHandler = void (*)();
[[gnu::weak]] TerminateHandler set_terminate_handler(TerminateHandler) asm("_ZSt13set_terminatePFvvE");
[[gnu::weak]] const std::type_info* current_exception_type() asm("__cxa_current_exception_type");
[[gnu::weak]] char* demangle(const char*, char*, std::size_t*, int*) asm("__cxa_demangle");

namespace heddle::rt::inline kernel {
namespace {

constinit TerminateHandler library_terminate = nullptr;

Terminations::OfThread& own() { return part<Terminations>().threads[current()]; }

void note_termination() {
  if (running()) own().is_terminating = true;
  library_terminate();
}

[[noreturn]] void fail_on_exception(const std::type_info& type) {
  const char* name = demangle(type.name(), nullptr, nullptr, nullptr);
  Failure& failure = report(FindingKind::uncaught_exception, calling_site(), "nothing catches this %s",
                            name != nullptr ? name : type.name());
  if (own().last_throw != failure.site) failure.other_site = own().last_throw;
  stop_after(failure);
}

}  // namespace

void watch_termination() {
  if (set_terminate_handler != nullptr) library_terminate = set_terminate_handler(note_termination);
}

void note_throw() { own().last_throw = user_site(calling_site()); }

SiteId last_throw() { return own().last_throw; }

void abort_program() {
  if (own().is_terminating && current_exception_type() != nullptr)
    fail_on_exception(*current_exception_type());
  if (channel->setup.abort_discards) stop_thread(Stop::assumption);
  // It is for the parent to say what that means.
  if (is_child_process() && !own().is_terminating) end_by_signal(SIGABRT);
  fail(FindingKind::abort, calling_site(),
       own().is_terminating ? "std::terminate() was called" : "abort() was called");
}

}  // namespace heddle::rt::inline kernel
