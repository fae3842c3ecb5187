// Writes the trace of the current run into the channel.
#pragma once

#include "runtime/base/threads.hpp"

#define HEDDLE_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

namespace heddle::rt::inline base {

struct Recorder : RunPart<Recorder> {
  /// Empties the trace.
  Recorder();

  std::uint32_t steps_left;
  bool is_limited_by_exit = false;
  /// Takes the details of a failure whose kind is ignored.
  Failure ignored_failure;
};

inline wire::TraceBlock& recorded() { return channel->trace; }

HEDDLE_PRINTF(1) TextId add_text(const char* format, ...);

/// `innermost`, then the calls in progress from `frame` outward.
Stack add_stack(abi::Site innermost, const abi::Frame* frame);

/// Appends an event of that thread, or of the running one. Ends the run if it has had its share.
Event& add_event(Thread& thread, const Event& event);
inline Event& add_event(const Event& event) { return add_event(current(), event); }
EventId id_of(const Event& event);

/// Counts work that leaves no event against the run's steps.
void spend_step(abi::Site site);
/// Lets the run have at most `steps` more, now that the program has asked to exit.
void limit_steps_after_exit(std::uint32_t steps);

/// What trace/gaps.def or trace/assumptions.def lists for a kind.
struct Particulars {
  const char* subject = "";
  const char* detail = "";
  Word number = 0;
};

/// Notes, once for each site, something that rules out `verified`.
void add_gap(abi::Site site, GapKind kind, Particulars particulars = {});
/// Notes, once, something that `verified` takes for granted.
void add_assumption(AssumptionKind kind, Particulars particulars = {}, SiteId site = SiteId::none);
/// Notes a gap, and gives up on the run.
[[noreturn]] void cut_run(abi::Site site, GapKind kind, Particulars particulars = {});

/// By the stable name, which pseudo-objects have too.
bool is_watched_name(Range name);
bool is_watched(Range range);
/// Unless the range is watched, asks for that from the next run on. The range is a stable name.
void ask_to_watch(Range name);

void add_output(const void* bytes, Word size);

}  // namespace heddle::rt::inline base
