#include "report/describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/describe_descriptors.hpp"

namespace heddle::report {
namespace {

/// Enough for any real call chain. A stack overflow has thousands.
constexpr std::size_t max_frames = 64;

std::vector<SourceLine> frames_of(const ProgramMap& program, SiteId site,
                                  std::span<const SiteId> calls = {}) {
  std::vector<SourceLine> frames;
  const auto add = [&](SiteId id) {
    for (const std::uint32_t line : program[id].lines)
      if (program.lines[line].line != 0) frames.push_back(program.lines[line]);
  };
  if (std::ranges::find(calls, site) == calls.end()) add(site);
  for (const SiteId call : calls) {
    const bool shows_user_code = std::ranges::any_of(frames, &SourceLine::in_user_code);
    if (frames.size() >= max_frames && shows_user_code) break;
    add(call);
  }
  return frames;
}

std::string describe_wait(const PendingThread& thread) {
  if (thread.state == PendingThread::State::spinning) return "spins for ever";
  if (const std::optional<std::string> wait = describe_descriptor_wait(thread.next)) return *wait;
  const ProcessAction action = ProcessStep::of(thread.next).action;
  if (action == ProcessAction::await_signal) return "waits for a signal that does not come";
  if (action == ProcessAction::await_child) return "waits for a child process to end";
  const bool blocker_known = thread.blocker != ThreadId::none;
  switch (thread.next.intent) {
    case EventKind::join:
      return blocker_known ? "waits for " + name_of(thread.blocker) + " to end" : "waits to join";
    case EventKind::lock:
    case EventKind::lock_shared:
      if (thread.blocker == thread.next.thread) return "waits for a lock that it holds itself";
      return blocker_known ? "waits for a lock that " + name_of(thread.blocker) + " holds"
                           : "waits for a lock";
    case EventKind::take: return "waits on a semaphore that nobody posts";
    case EventKind::resume: return "waits, and nobody wakes it";
    default: return "is blocked";
  }
}

/// The stacks say what each thread waits for. A descriptor is named here too, since no source line shows it.
std::string describe_deadlock(const Trace& trace) {
  std::string message = "no thread can go on";
  for (const PendingThread& thread : trace.pending) {
    const std::optional<std::string> wait = describe_descriptor_wait(thread.next);
    if (wait && is_stuck(thread))
      return fmt::format("{}; {} {}", message, name_of(thread.next.thread), *wait);
  }
  return message;
}

std::string other_side_title(const Failure& failure) {
  const std::string by = failure.other_thread == ThreadId::none ? "" : " by " + name_of(failure.other_thread);
  switch (failure.kind) {
    case FindingKind::data_race: return "races with an earlier access" + by;
    case FindingKind::use_after_free:
    case FindingKind::invalid_free: return "the memory was released" + by;
    default: return "also involved" + by;
  }
}

/// The other threads that are at targets, each with the step with which it arrived.
std::map<ThreadId, const Event*> others_at_targets(const ProgramMap& program, const Trace& trace,
                                                   const Failure& failure) {
  std::map<ThreadId, const Event*> arrivals;
  for (const Event& event : trace.events.first(failure.position)) {
    if (!is_at_target(program, event) || event.thread == failure.thread) continue;
    if (reaches_target(event)) {
      arrivals[event.thread] = &event;
    } else {
      arrivals.erase(event.thread);
    }
  }
  return arrivals;
}

/// Empty if the thread has gone on, as it does under `Semantics::keep_going`.
Stack stack_after(const Trace& trace, const Event& step) {
  const auto thread = std::ranges::find_if(trace.pending, [&](const PendingThread& each) {
    return each.next.thread == step.thread && each.next.ordinal == step.ordinal + 1;
  });
  return thread != trace.pending.end() ? thread->stack : Stack{};
}

std::vector<CallStack> stacks_of(const ProgramMap& program, const Trace& trace, const Failure& failure) {
  std::vector<CallStack> stacks;
  const auto add = [&](std::string title, SiteId site, Stack calls = {}) {
    std::vector<SourceLine> frames = frames_of(program, site, trace[calls]);
    if (!frames.empty()) stacks.push_back({std::move(title), std::move(frames)});
  };
  if (is_standstill(failure.kind)) {
    // A thread that only waits for another to end is the least to blame.
    for (const bool joins : {false, true})
      for (const PendingThread& thread : trace.pending)
        if (is_stuck(thread) && is_bystander(thread.next) == joins)
          add(name_of(thread.next.thread) + " " + describe_wait(thread), thread.next.site, thread.stack);
  }
  const auto shows_failure = [&](const CallStack& stack) {
    return failure.site == SiteId::none || stack.own_frame() == place_of(program, failure.site);
  };
  if (std::ranges::none_of(stacks, shows_failure)) add(name_of(failure.thread), failure.site, failure.stack);
  if (failure.kind == FindingKind::target && !stacks.empty()) {
    // A block starts before the line that was asked for.
    stacks.back().frames.front().line = failure.line;
    for (const auto& [thread, arrival] : others_at_targets(program, trace, failure)) {
      add(name_of(thread), arrival->site, stack_after(trace, *arrival));
      stacks.back().frames.front().line = arrival->after;
    }
  }
  add(other_side_title(failure), failure.other_site);
  if (failure.object != failure.site) {
    const std::string& name = program[failure.object].name;
    const bool is_declared = program[failure.object].kind == SiteKind::object && !name.empty();
    add(is_declared ? "'" + name + "' is declared" : "the memory was allocated", failure.object);
  }
  return stacks;
}

std::optional<Delay> delay_in(const ProgramMap& program, const HoldUp& hold_up) {
  if (hold_up.nanoseconds <= 0) return std::nullopt;
  return Delay{hold_up.thread, hold_up.nanoseconds, place_of(program, hold_up.site)};
}

}  // namespace

SourceLine place_of(const ProgramMap& program, SiteId site) {
  const SourceLine* line = program.line_of(site);
  return line != nullptr ? *line : SourceLine{};
}

Finding describe_failure(const ProgramMap& program, const Trace& trace, const Failure& failure) {
  DescribedInputs inputs = describe_inputs(program, trace);
  const std::string message =
      failure.kind == FindingKind::deadlock ? describe_deadlock(trace) : std::string(trace[failure.message]);
  return {.kind = failure.kind,
          .message = message.empty() ? std::string(name_of(failure.kind)) : message,
          .stacks = stacks_of(program, trace, failure),
          .inputs = std::move(inputs.values),
          .objects = std::move(inputs.objects),
          .steps = describe_steps(program, trace, failure),
          .output = {trace.output.begin(), trace.output.end()},
          .dropped_output_lines = trace.dropped_output_lines,
          .delay = delay_in(program, trace.hold_up)};
}

}  // namespace heddle::report
