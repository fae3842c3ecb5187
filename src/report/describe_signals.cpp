#include "report/describe_signals.hpp"

#include <cstring>

#include "report/describe.hpp"
#include "trace/process_step.hpp"

namespace heddle::report {
namespace {

std::string name_of_signal(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? std::string("SIG") + name : "signal " + std::to_string(signal);
}

std::string recipient_of(const Event& step) {
  if (step.other == ThreadId::none) return "the process";
  return step.other == step.thread ? "itself" : name_of(step.other);
}

}  // namespace

std::optional<std::string> describe_process_step(const Event& step) {
  if (step.kind == EventKind::expire) return std::nullopt;
  const auto [action, signal] = ProcessStep::of(step);
  switch (action) {
    using enum ProcessAction;
    case none: break;
    case send: return "send " + name_of_signal(signal) + " to " + recipient_of(step);
    case receive: return "receive " + name_of_signal(signal);
    case change_action: return "sigaction " + name_of_signal(signal);
    case expire: return signal != 0 ? "timer sends " + name_of_signal(signal) : "timer expires";
    case await_signal: return "give up on a signal";
    case use_timer: return "use a timer";
    case fork: return "fork " + name_of(step.other);
    case exit: return "end the process";
    case await_child: return "wait for a child";
  }
  return std::nullopt;
}

}  // namespace heddle::report
