// Writes the trace of the current run into the channel.
#pragma once

#include "runtime/core/state.hpp"

#define HEDDLE_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

namespace heddle::rt {

inline wire::TraceBlock& recorded() { return channel->trace; }

void begin_trace();

HEDDLE_PRINTF(1) TextId add_text(const char* format, ...);

/// `innermost`, then the calls in progress from `frame` outward.
Stack add_stack(abi::Site innermost, const abi::Frame* frame);

/// Appends an event of the running thread. Ends the run if it has had its share.
Event& add_event(const Event& event);
EventId id_of(const Event& event);

/// Counts work that leaves no event against the run's steps.
void spend_step(abi::Site site);
/// Lets the run have at most `steps` more, now that the program has asked to exit.
void limit_steps_after_exit(std::uint32_t steps);

struct Particulars {
  const char* subject = "";
  const char* detail = "";
  Word number = 0;
};

void add_gap(abi::Site site, GapKind kind, Particulars particulars = {});
void add_assumption(AssumptionKind kind, Particulars particulars = {});
[[noreturn]] void cut_run(abi::Site site, GapKind kind, Particulars particulars = {});

/// Asks for a range, by its stable name, to be watched from now on.
void add_racing(Range name);

void add_output(const void* bytes, Word size);

}  // namespace heddle::rt
