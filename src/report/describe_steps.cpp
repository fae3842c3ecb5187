#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "report/describe.hpp"
#include "report/describe_descriptors.hpp"
#include "report/describe_signals.hpp"
#include "report/describe_waits.hpp"
#include "report/java_steps.hpp"
#include "report/scenario.hpp"
#include "report/text.hpp"
#include "report/weak_memory.hpp"
#include "trace/end_of_life.hpp"
#include "trace/fault.hpp"

namespace heddle::report {
namespace {

std::string_view text_of(Fault fault) {
  switch (fault) {
    case Fault::no_memory: return "allocation fails";
    case Fault::reused_address: return "a freed address comes back";
    case Fault::interruption: return "interrupted (EINTR)";
    case Fault::short_transfer: return "short read or write";
    case Fault::io_error: return "I/O error (EIO)";
    case Fault::no_space: return "no space (ENOSPC)";
    case Fault::no_descriptor: return "no descriptor (EMFILE)";
    case Fault::no_thread: return "no new thread (EAGAIN)";
    case Fault::no_process: return "no new process (EAGAIN)";
    default: return "unknown";
  }
}

/// Turns events into rows, and keeps track of the names and the locks that they mention.
class StepDescriber {
 public:
  StepDescriber(const ProgramMap& program, MemoryNames& names)
      : program_(program), names_(names), is_junit_(is_junit_program(program)) {}

  void hide(const Event& event) {
    has_hidden_preemption_ = has_hidden_preemption_ || event.has(Event::preempts);
    if (event.has(Event::on_cell) && event.kind != EventKind::read)
      last_writes_.erase(event.footprint.address);
  }

  void add_event(const Event& event, std::size_t event_index) {
    if (is_hidden(event)) {
      hide(event);
      return;
    }
    track_locks(event);
    Step& step = add(event.thread, event.site, action_of(event));
    if (is_at_target(program_, event)) step.place.line = event.after;
    step.preempts = step.preempts || event.has(Event::preempts);
    const auto source = rows_.find(event.source);
    if (source != rows_.end() && depends_on_source(event)) step.source = source->second;
    rows_[static_cast<EventId>(event_index)] = steps_.size() - 1;
    if (event.has(Event::on_cell)) track_writes(event);
  }

  Step& add(ThreadId thread, SiteId site, std::string action) {
    const bool is_switch = !steps_.empty() && steps_.back().thread != thread;
    const bool preempts = std::exchange(has_hidden_preemption_, false) && is_switch;
    return steps_.emplace_back(Step{.thread = thread,
                                    .action = std::move(action),
                                    .place = place_of(program_, site),
                                    .locks = held_[thread],
                                    .preempts = preempts});
  }

  void add_moment(const Trace& trace, const CallMoment& moment) {
    const ThreadId thread = moment.call->thread;
    const std::string text = spelled(trace, moment.is_return ? moment.call->result : moment.call->text);
    if (!moment.is_return) {
      last_calls_[thread] = calls_.size();
      calls_.push_back({.thread = thread, .text = text, .begin = steps_.size()});
      add(thread, SiteId::none, "call " + text);
    } else if (const auto last = last_calls_.find(thread); last != last_calls_.end()) {
      calls_[last->second].result = text;
      calls_[last->second].end = steps_.size();
      add(thread, SiteId::none, text.empty() ? "return" : "return: " + text);
    }
  }

  void add_stuck(const PendingThread& thread, const Wait& wait) {
    Step& stuck = add(thread.next.thread, thread.next.site, wait.action());
    stuck.fails = true;
    if (wait.holds.empty()) return;
    const auto taking = lock_rows_.find({wait.holds.front().thread, thread.next.footprint.address});
    if (taking != lock_rows_.end()) stuck.source = taking->second;
  }

  /// The earlier access of a race, or the free. It has a row of its own unless the last step was it.
  void add_other_side(const Failure& failure, const Event* last_step) {
    const bool is_race = failure.kind == FindingKind::data_race;
    const bool is_shown = last_step != nullptr && !is_hidden(*last_step) &&
                          (is_race || ends_life(*last_step)) && last_step->thread == failure.other_thread &&
                          last_step->site == failure.other_site;
    if (!is_shown)
      add(failure.other_thread, failure.other_site,
          is_race ? earlier_access(failure) : ending_of(failure.memory, failure.object));
    steps_.back().is_other_side = true;
  }

  DescribedSteps finish() { return {std::move(steps_), std::move(calls_)}; }

 private:
  /// The program did not ask for these steps. A stale one is shown all the same, since it explains the run.
  [[nodiscard]] bool is_hidden(const Event& event) const {
    if (is_junit_ && is_step_of_junit(event)) return true;
    if (event.has(Event::fault)) return event.choice == 0;
    return event.kind == EventKind::follow || (event.has(Event::check) && event.missed == 0);
  }

  static bool depends_on_source(const Event& event) {
    switch (event.kind) {
      case EventKind::start:
      case EventKind::join:
      case EventKind::resume:
      case EventKind::read:
      case EventKind::update:
      case EventKind::take: return true;
      default: return false;
    }
  }

  std::string object_name(const Event& event, std::string_view noun) {
    return names_.name_of(event.footprint, event.object, noun);
  }

  std::string earlier_access(const Failure& race) {
    if (names_.object_at(race.memory, race.object) == nullptr) return "earlier access";
    return "earlier access to " + names_.name_of(race.memory, race.object, "memory");
  }

  std::string ending_of(Range bytes, SiteId site) {
    const MemoryObject* object = names_.object_at(bytes, site);
    const std::string name =
        names_.name_of({object != nullptr ? object->range.address : bytes.address, 0}, site, "memory");
    return (object != nullptr && object->is_on_heap ? "free " : "end the life of ") + name;
  }

  std::string action_of(const Event& event) {
    const auto value_text = [&](std::uint64_t value) {
      return names_.value_of(event.footprint, event.object, value);
    };
    const auto on = [&](std::string_view verb, std::string_view fallback) {
      return fmt::format("{} {}", verb, object_name(event, fallback));
    };
    if (std::optional<std::string> action = describe_process_step(event)) return std::move(*action);
    if (is_at_target(program_, event)) return reaches_target(event) ? "reach a target" : "leave the target";
    if (const std::optional<std::string> action = describe_descriptor_step(event)) return *action;
    if (event.has(Event::fault)) return fmt::format("fault: {}", text_of(static_cast<Fault>(event.expected)));
    if (event.has(Event::failed) && event.intent != EventKind::update) return on("give up on", "object");
    if (ends_life(event)) return ending_of(event.footprint, event.object);
    switch (event.kind) {
      case EventKind::start: return "start";
      case EventKind::create: return "create " + name_of(event.other);
      case EventKind::join: return "join " + name_of(event.other);
      case EventKind::read: return on("read", "memory") + " = " + value_text(event.before);
      case EventKind::write: return on("write", "memory") + " = " + value_text(event.after);
      case EventKind::update:
        return fmt::format("{}: {} -> {}", on("update", "memory"), value_text(event.before),
                           value_text(event.after));
      case EventKind::lock: return on("lock", "mutex");
      case EventKind::lock_shared: return on("read-lock", "mutex");
      case EventKind::unlock:
      case EventKind::unlock_shared: return on("unlock", "mutex");
      case EventKind::take: return on(is_on_java_synchroniser(event) ? "use" : "take", "semaphore");
      case EventKind::give: return on(is_on_java_synchroniser(event) ? "use" : "post", "semaphore");
      case EventKind::wait: return on("wait on", "condition");
      case EventKind::notify: return on("notify", "condition");
      case EventKind::resume: return "wake up";
      case EventKind::arrive: return on("arrive at", "barrier");
      case EventKind::choose:
        // Spurious failures share a budget, and the choices of OpenMP's runtime touch nothing.
        if (event.access == Access::none)
          return fmt::format("OpenMP's choice {} of {}", event.choice + 1, event.alternatives);
        return event.choice == 0 ? "no spurious failure" : "fail spuriously";
      case EventKind::expire: return fmt::format("wait {}", duration_text(event.after - event.before));
      case EventKind::section: return "atomic section";
      case EventKind::fence: return fmt::format("{} fence", name_of(event.order));
      default: return "call a library";
    }
  }

  void track_locks(const Event& event) {
    std::vector<std::string>& held = held_[event.thread];
    if (event.kind == EventKind::lock || event.kind == EventKind::lock_shared) {
      held.push_back(object_name(event, "mutex"));
      lock_rows_[{event.thread, event.footprint.address}] = steps_.size();
    } else if (event.kind == EventKind::unlock || event.kind == EventKind::unlock_shared) {
      const auto lock = std::ranges::find(held, object_name(event, "mutex"));
      if (lock != held.end()) held.erase(lock);
    }
  }

  /// For the step of the last row.
  void track_writes(const Event& event) {
    const std::uint64_t cell = event.footprint.address;
    if (event.missed == 0) {
      if (event.kind != EventKind::read) last_writes_[cell] = steps_.size() - 1;
    } else if (const auto last = last_writes_.find(cell); last != last_writes_.end()) {
      steps_.back().missed = last->second;
    }
  }

  const ProgramMap& program_;
  MemoryNames& names_;
  bool is_junit_;
  std::vector<Step> steps_;
  std::vector<Call> calls_;
  std::map<ThreadId, std::size_t> last_calls_;
  std::map<EventId, std::size_t> rows_;
  /// By thread and lock, the row in which the one last took the other.
  std::map<std::pair<ThreadId, std::uint64_t>, std::size_t> lock_rows_;
  std::map<ThreadId, std::vector<std::string>> held_;
  /// By cell, the row of the write that is last in modification order.
  std::map<std::uint64_t, std::size_t> last_writes_;
  bool has_hidden_preemption_ = false;
};

}  // namespace

DescribedSteps describe_steps(const ProgramMap& program, const Trace& trace, const Failure& failure,
                              MemoryNames& names) {
  StepDescriber describer(program, names);
  const std::size_t end = std::min<std::size_t>(failure.position, trace.events.size());
  const std::vector<CallMoment> moments = moments_of(trace);
  auto moment = moments.begin();
  const auto add_moments_up_to = [&](std::size_t position) {
    for (; moment != moments.end() && moment->when.position <= position; ++moment)
      describer.add_moment(trace, *moment);
  };
  for (std::size_t i = 0; i < end; i++) {
    const Event& event = trace.events[i];
    add_moments_up_to(i);
    if (orders_calls(program, trace, i)) {
      describer.hide(event);
    } else if (event.is_step()) {
      describer.add_event(event, i);
    }
    if (i + 1 == failure.other_position && failure.other_thread != ThreadId::none) {
      // An access to memory that is not yet watched is no step.
      const bool is_on_memory = is_memory_access(event.kind) || event.kind == EventKind::call;
      describer.add_other_side(failure, is_on_memory ? &event : nullptr);
    }
  }
  add_moments_up_to(end);

  if (is_standstill(failure.kind) && std::ranges::any_of(trace.pending, is_stuck)) {
    for (const PendingThread& thread : trace.pending)
      if (is_stuck(thread)) describer.add_stuck(thread, describe_wait(trace, thread, names));
  } else {
    Step& last = describer.add(failure.thread, failure.site, std::string(name_of(failure.kind)));
    last.fails = true;
    if (failure.kind == FindingKind::target) last.place.line = failure.line;
  }
  return describer.finish();
}

}  // namespace heddle::report
