#include "runtime/core/recorder.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/core/run.hpp"
#include "runtime/threads/thread.hpp"

namespace heddle::rt {
namespace {

constexpr unsigned max_text = 1024;
constexpr unsigned max_frames = 64;

constinit std::uint32_t steps_left = 0;
constinit bool limited_by_exit = false;

TextId add_formatted(const char* format, std::va_list arguments) {
  auto& text = recorded().text;
  if (text.size + max_text > text.capacity) return TextId::empty;
  const auto start = static_cast<TextId>(text.size);
  const int length = std::vsnprintf(text.end(), max_text, format, arguments);
  text.size += std::min<unsigned>(length + 1, max_text);
  return start;
}

template <class List, class Kind>
void add_once(List& list, Kind kind, SiteId site, Particulars particulars) {
  const auto says = [](TextId text, const char* wanted) {
    return std::strncmp(&recorded().text[index(text)], wanted, max_text - 1) == 0;
  };
  for (const auto& known : list)
    if (known.kind == kind && known.site == site && known.number == particulars.number &&
        says(known.subject, particulars.subject) && says(known.detail, particulars.detail))
      return;
  const auto text_for = [](const char* text) { return *text == '\0' ? TextId::empty : add_text("%s", text); };
  if (!list.full())
    list.push({kind, site, text_for(particulars.subject), text_for(particulars.detail), particulars.number});
}

[[noreturn]] void run_out_of_steps(abi::Site site) {
  if (limited_by_exit) cut_run(site, GapKind::busy_after_exit);
  if (settings.semantics.kinds.has(FindingKind::step_limit)) {
    report(FindingKind::step_limit, site, "the run took more than %u steps", settings.limits.max_steps);
    end_run(Outcome::failed);
  }
  cut_run(site, GapKind::step_limit, {.number = settings.limits.max_steps});
}

}  // namespace

void begin_trace() {
  wire::TraceBlock& block = recorded();
  block.summary = {};
  block.wrote_files = false;
  block.for_each_list([](auto& list) { list.size = 0; });
  block.text.push('\0');
  block.nodes.push({});
  steps_left = std::min(settings.limits.max_steps, wire::max_events);
  limited_by_exit = false;
}

TextId add_text(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const TextId text = add_formatted(format, arguments);
  va_end(arguments);
  return text;
}

Stack add_stack(abi::Site innermost, const abi::Frame* frame) {
  auto& frames = recorded().frames;
  Stack stack{frames.size, 0};
  const auto add = [&](abi::Site site) {
    const SiteId id = site_id(site);
    if (id == SiteId::none || frames.full()) return false;
    frames.push(id);
    return ++stack.size < max_frames;
  };
  if (frame == nullptr || frame->site != innermost) add(innermost);
  while (frame != nullptr && add(frame->site)) frame = frame->caller;
  return stack;
}

Event& add_event(const Event& event) {
  spend_step(site_switch(steps_left == 0 ? event.site : SiteId::none));
  Event& added = recorded().events.push(event);
  added.thread = current->id;
  added.ordinal = current->event_count++;
  return added;
}

EventId id_of(const Event& event) { return static_cast<EventId>(&event - recorded().events.begin()); }

void spend_step(abi::Site site) {
  if (steps_left == 0) run_out_of_steps(site);
  steps_left--;
}

void limit_steps_after_exit(std::uint32_t steps) {
  if (steps >= steps_left) return;
  steps_left = steps;
  limited_by_exit = true;
}

void add_gap(abi::Site site, GapKind kind, Particulars particulars) {
  add_once(recorded().gaps, kind, user_site(site), particulars);
}
void add_assumption(AssumptionKind kind, Particulars particulars) {
  add_once(recorded().assumptions, kind, SiteId::none, particulars);
}
void cut_run(abi::Site site, GapKind kind, Particulars particulars) {
  add_gap(site, kind, particulars);
  end_run(Outcome::cut);
}

void add_racing(Range name) {
  auto& racing = recorded().racing;
  // A later run reports what does not fit.
  if (!racing.full() && std::ranges::find(racing, name) == racing.end()) racing.push(name);
}

void add_output(const void* bytes, Word size) {
  if (!settings.recording.explain) return;
  auto& output = recorded().output;
  // The end of the output says most about a failure.
  constexpr Word half = decltype(wire::TraceBlock::output)::capacity / 2;
  const Word kept = std::min(size, half);
  if (output.size + kept > output.capacity) {
    std::memmove(output.begin(), output.end() - half, half);
    output.size = half;
  }
  std::memcpy(output.end(), static_cast<const char*>(bytes) + (size - kept), kept);
  output.size += kept;
}

}  // namespace heddle::rt
