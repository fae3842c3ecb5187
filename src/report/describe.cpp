#include "report/describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/describe_descriptors.hpp"
#include "report/describe_waits.hpp"
#include "report/java_races.hpp"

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

class StackDescriber {
 public:
  StackDescriber(const ProgramMap& program, const Trace& trace, const Failure& failure, MemoryNames& names)
      : program_(program), trace_(trace), failure_(failure), names_(names) {}

  std::vector<CallStack> describe() {
    if (is_standstill(failure_.kind)) add_stuck_threads();
    const auto shows_failure = [&](const CallStack& stack) {
      return failure_.site == SiteId::none || stack.own_frame() == place_of(program_, failure_.site);
    };
    if (std::ranges::none_of(stacks_, shows_failure))
      add(name_of(failure_.thread), failure_.site, failure_.stack);
    if (failure_.kind == FindingKind::target && !stacks_.empty()) add_targets();
    add(other_side_title(failure_), failure_.other_site, failure_.other_stack);
    if (failure_.object != failure_.site) add_origin();
    return std::move(stacks_);
  }

 private:
  void add(std::string title, SiteId site, Stack calls = {}) {
    std::vector<SourceLine> frames = frames_of(program_, site, trace_[calls]);
    if (!frames.empty()) stacks_.push_back({std::move(title), std::move(frames)});
  }

  void add_stuck_threads() {
    std::vector<Wait> waits;
    const auto add_waits = [&](bool of_bystanders) {
      for (const PendingThread& thread : trace_.pending) {
        if (!is_stuck(thread) || is_bystander(thread.next) != of_bystanders) continue;
        waits.push_back(describe_wait(trace_, thread, names_));
        add(name_of(thread.next.thread) + " " + waits.back().text, thread.next.site, thread.stack);
      }
    };
    add_waits(false);
    for (const Wait& wait : waits) add_holds(wait);
    // A thread that only waits for another to end is the least to blame.
    add_waits(true);
  }

  void add_holds(const Wait& wait) {
    for (const HeldLock& hold : wait.holds) {
      std::string title = fmt::format("{} took {}", name_of(hold.thread), wait.lock);
      if (std::ranges::count(stacks_, title, &CallStack::title) == 0)
        add(std::move(title), SiteId::none, hold.stack);
    }
  }

  void add_targets() {
    // A block starts before the line that was asked for.
    stacks_.back().frames.front().line = failure_.line;
    for (const auto& [thread, arrival] : others_at_targets(program_, trace_, failure_)) {
      add(name_of(thread), arrival->site, stack_after(trace_, *arrival));
      stacks_.back().frames.front().line = arrival->after;
    }
  }

  void add_origin() {
    const MemoryObject* object = names_.object_at(failure_.memory, failure_.object);
    if (object != nullptr && object->is_on_heap) {
      const std::string by = object->thread == ThreadId::none ? "" : " by " + name_of(object->thread);
      add("the memory was allocated" + by, object->site, object->allocation);
      return;
    }
    // A class file does not say where a field is declared.
    if (object != nullptr && object->type != TextId::empty) return;
    const std::string& name = program_[failure_.object].name;
    const bool is_declared = program_[failure_.object].kind == SiteKind::object && !name.empty();
    add(is_declared ? "'" + name + "' is declared" : "the memory was allocated", failure_.object);
  }

  const ProgramMap& program_;
  const Trace& trace_;
  const Failure& failure_;
  MemoryNames& names_;
  std::vector<CallStack> stacks_;
};

std::string message_of(const Trace& trace, const Failure& failure, const std::string& memory) {
  if (failure.kind == FindingKind::deadlock) return describe_deadlock(trace);
  const std::string_view message = trace[failure.message];
  if (message.empty()) return std::string(name_of(failure.kind));
  if (memory.empty()) return std::string(message);
  if (failure.kind != FindingKind::data_race) return fmt::format("{}: {}", message, memory);
  const std::size_t end = end_of_first_clause(message);
  return fmt::format("{} of {}{}", message.substr(0, end), memory, message.substr(end));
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
  // Objects are numbered in the order of the steps.
  MemoryNames names(program, trace);
  DescribedSteps steps = describe_steps(program, trace, failure, names);
  const bool has_object = names.object_at(failure.memory, failure.object) != nullptr;
  const std::string memory = has_object ? names.name_of(failure.memory, failure.object, "memory") : "";
  return {.kind = failure.kind,
          .message = message_of(trace, failure, memory),
          .stacks = StackDescriber(program, trace, failure, names).describe(),
          .inputs = std::move(inputs.values),
          .objects = std::move(inputs.objects),
          .steps = std::move(steps.steps),
          .output = {trace.output.begin(), trace.output.end()},
          .dropped_output_lines = trace.dropped_output_lines,
          .delay = delay_in(program, trace.hold_up),
          .memory = memory,
          .calls = std::move(steps.calls)};
}

}  // namespace heddle::report
