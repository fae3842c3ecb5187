#include "runtime/base/recorder.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "runtime/base/failures.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/threads.hpp"

namespace heddle::rt::inline base {
namespace {

constexpr unsigned max_text = 1024;
constexpr unsigned max_frames = 64;

bool says(TextId text, const char* wanted) {
  return std::strncmp(&recorded().text[index(text)], wanted, max_text - 1) == 0;
}

TextId text_for(const char* text) { return *text == '\0' ? TextId::empty : add_text("%s", text); }

template <class List, class Kind>
void add_once(List& list, Kind kind, SiteId site, Particulars particulars) {
  const auto is_same = [&](const auto& known) {
    return known.kind == kind && known.site == site && known.number == particulars.number &&
           says(known.subject, particulars.subject) && says(known.detail, particulars.detail);
  };
  if (list.full() || std::ranges::any_of(list, is_same)) return;
  list.push({kind, site, text_for(particulars.subject), text_for(particulars.detail), particulars.number});
}

[[noreturn]] void run_out_of_steps(abi::Site site) {
  const std::uint32_t limit = settings().limits.max_steps;
  if (part<Recorder>().is_limited_by_exit) cut_run(site, GapKind::busy_after_exit);
  if (!looks_for(FindingKind::step_limit)) cut_run(site, GapKind::step_limit, {.number = limit});
  report(FindingKind::step_limit, site, "the run took more than %u steps", limit);
  end_run(Outcome::failed);
}

/// Keeps the later half, which says most about a failure, from the start of a line if it has one.
void drop_early_output() {
  auto& output = recorded().output;
  char* const middle = output.begin() + output.size / 2;
  char* const line_end = std::find(middle, output.end() - 1, '\n');
  char* const kept = line_end != output.end() - 1 ? line_end + 1 : middle;
  recorded().summary.dropped_output_lines += std::count(output.begin(), kept, '\n');
  output.size = std::copy(kept, output.end(), output.begin()) - output.begin();
}

}  // namespace

Recorder::Recorder() : steps_left(std::min(settings().limits.max_steps, wire::max_events)) {
  wire::TraceBlock& block = recorded();
  block.summary = {};
  block.wrote_files = false;
  block.for_each_list([](auto& list) { list.size = 0; });
  block.text.push('\0');
  block.nodes.push({});
}

TextId add_text(const char* format, ...) {
  auto& text = recorded().text;
  if (text.size + max_text > text.capacity) return TextId::empty;
  const auto start = static_cast<TextId>(text.size);
  std::va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(text.end(), max_text, format, arguments);
  va_end(arguments);
  text.size += std::min<unsigned>(length + 1, max_text);
  return start;
}

Stack add_stack(abi::Site innermost, const abi::Frame* frame) {
  auto& frames = recorded().frames;
  Stack stack{frames.size, 0};
  // Returns whether more may follow.
  const auto add = [&](abi::Site site) {
    const SiteId id = site_id(site);
    if (id == SiteId::none || frames.full()) return false;
    frames.push(id);
    stack.size++;
    return stack.size < max_frames;
  };
  if (frame == nullptr || frame->site != innermost) add(innermost);
  while (frame != nullptr && add(frame->site)) frame = frame->caller;
  return stack;
}

Event& add_event(Thread& thread, const Event& event) {
  Recorder& recorder = part<Recorder>();
  if (recorder.steps_left == 0) run_out_of_steps(site_switch(event.site));
  recorder.steps_left--;
  Event& added = recorded().events.push(event);
  added.thread = thread.id;
  added.ordinal = thread.event_count;
  thread.event_count++;
  return added;
}

EventId id_of(const Event& event) { return static_cast<EventId>(&event - recorded().events.begin()); }

void spend_step(abi::Site site) {
  Recorder& recorder = part<Recorder>();
  if (recorder.steps_left == 0) run_out_of_steps(site);
  recorder.steps_left--;
}

void limit_steps_after_exit(std::uint32_t steps) {
  Recorder& recorder = part<Recorder>();
  if (steps >= recorder.steps_left) return;
  recorder.steps_left = steps;
  recorder.is_limited_by_exit = true;
}

void add_gap(abi::Site site, GapKind kind, Particulars particulars) {
  add_once(recorded().gaps, kind, user_site(site), particulars);
}

void add_assumption(AssumptionKind kind, Particulars particulars, SiteId site) {
  add_once(recorded().assumptions, kind, site, particulars);
}

void cut_run(abi::Site site, GapKind kind, Particulars particulars) {
  add_gap(site, kind, particulars);
  end_run(Outcome::cut);
}

bool is_watched_name(Range name) {
  const auto& watched = channel->test.watched;
  const Range* first = std::ranges::upper_bound(watched, name.address, {}, &Range::end);
  return first != watched.end() && first->overlaps(name);
}

bool is_watched(Range range) {
  return channel->test.watched.size != 0 && is_watched_name(stable_name(range));
}

void ask_to_watch(Range name) {
  auto& racing = recorded().racing;
  // A later run reports what does not fit.
  if (is_watched_name(name) || racing.full()) return;
  if (std::ranges::find(racing, name) == racing.end()) racing.push(name);
}

void add_output(const void* bytes, Word size) {
  if (!explaining()) return;
  auto& output = recorded().output;
  for (std::span rest(static_cast<const char*>(bytes), size); !rest.empty();) {
    if (output.full()) drop_early_output();
    const Word count = std::min<Word>(rest.size(), output.capacity - output.size);
    std::memcpy(output.end(), rest.data(), count);
    output.size += count;
    rest = rest.subspan(count);
  }
}

}  // namespace heddle::rt::inline base
