#include "report/describe_descriptors.hpp"

#include <fmt/core.h>

#include "trace/descriptor_step.hpp"

namespace heddle::report {
namespace {

std::string_view verb_of(DescriptorAction action) {
  using enum DescriptorAction;
  switch (action) {
    case make: return "make";
    case read: return "read";
    case write: return "write to";
    case connect: return "connect";
    case accept: return "accept on";
    case poll: return "poll";
    case shut_down: return "shut down";
    case close: return "close";
    default: return "use";
  }
}

std::string_view remark_on(DescriptorKind kind) {
  using enum DescriptorKind;
  switch (kind) {
    case pipe: return " (a pipe)";
    case eventfd: return " (an eventfd)";
    case socket: return " (a socket)";
    case epoll: return " (an epoll set)";
    case timerfd: return " (a timerfd)";
    case signalfd: return " (a signalfd)";
    default: return "";
  }
}

std::string object_of(const DescriptorStep& step) {
  if (step.action == DescriptorAction::make) return "a descriptor";
  if (step.descriptor < 0 && step.has_others == 0) return "no descriptor";
  return fmt::format("descriptor {}{}{}", step.descriptor, remark_on(step.kind),
                     step.has_others != 0 ? " and more" : "");
}

}  // namespace

std::optional<std::string> describe_descriptor_step(const Event& step) {
  const std::optional<DescriptorStep> call = descriptor_step_of(step);
  if (!call) return std::nullopt;
  if (step.intent == EventKind::resume)
    return step.has(Event::failed) ? "time out on " + object_of(*call) : "wake up";
  return fmt::format("{} {}{}", verb_of(call->action), object_of(*call),
                     step.choice != 0 ? ", after a timer's expiry" : "");
}

std::optional<std::string> describe_descriptor_wait(const Event& step) {
  const std::optional<DescriptorStep> call = descriptor_step_of(step);
  if (!call) return std::nullopt;
  if (call->action == DescriptorAction::poll) return "waits for an event on " + object_of(*call);
  return fmt::format("waits to {} {}", verb_of(call->action), object_of(*call));
}

}  // namespace heddle::report
