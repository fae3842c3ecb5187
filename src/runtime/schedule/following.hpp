// Makes twins take their first steps in the order of their creation, so that a search tries only one of the
// executions that differ in which twin did what.
//
// Two twins *match* while both have taken only fences and atomic loads, have read the same writes, and have
// made no decision. Until then, either could go on as the other does. So before each step, a twin that
// matches its elder takes a `follow`, which blocks until the elder has taken the step that corresponds.
//
// No behaviour is lost. Go through any execution, and give each step to the eldest twin that has the same
// history so far: the result obeys every `follow`. This is the prefix matching of Spore (Kokologiannakis et
// al., PLDI 2024), put as a blocking step, so that the search needs to know nothing of it.
#pragma once

#include "runtime/base/threads.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

struct Followers : RunPart<Followers> {
  /// One of a thread's first steps, apart from its `follow`s.
  struct Link {
    EventId step = EventId::none;
    const Link* next = nullptr;
  };

  struct OfThread {
    /// A younger twin could still match the thread, which therefore lists its next step.
    bool lists_steps = false;
    /// Stands for the thread's `start`.
    Link first;
    Link* last = &first;

    /// Null once the two differ.
    const Thread* elder = nullptr;
    /// The elder's step that corresponds to `last`.
    const Link* followed = nullptr;
    /// The step that the thread will take after its pending `follow`.
    Event wanted;
    Condition wanted_when;
  };

  PerThread<OfThread> threads;
  bool has_followed = false;
};

/// For a thread that has just been created. `elder` may be null.
void begin_following(const Thread& child, const Thread* elder);

/// The running thread has set its pending step. Takes a `follow` first if one is due.
void follow_elder(abi::Site site);
/// The running thread has taken that step.
void list_for_younger_twin(EventId step);

/// The thread's pending step, or the one behind it if that is a `follow`.
const Event& wanted_step(const Thread& thread);
/// The condition of that step.
const Condition& wanted_condition(const Thread& thread);

}  // namespace heddle::rt::inline schedule
