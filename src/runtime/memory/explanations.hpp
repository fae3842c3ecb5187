// What only a person needs to know of a run: the stacks of what happened before a failure, and the objects
// behind its steps. All that is here may be used only while `explaining()`, so the search pays for none of
// it.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/memory/objects.hpp"

namespace heddle::rt::inline memory {

/// A copy of the calls that were in progress, innermost first. Equal stacks are one copy.
using SavedStack = const abi::Frame*;

struct Explanations : RunPart<Explanations> {
  /// Empties the trace's lists of `Recording::explain`.
  Explanations();

  struct BlockHistory {
    SavedStack allocation = nullptr;
    SavedStack release = nullptr;
    /// How many events came before the release.
    std::uint32_t release_position = 0;
  };

  struct Hold {
    Word lock;
    ThreadId thread;
    SavedStack stack;
  };

  /// By a hash of their sites.
  RunMap<SavedStack> stacks;
  /// By the block's address.
  RunMap<BlockHistory> blocks;
  /// For each address, the site of the object that the trace last listed there.
  RunMap<SiteId> listed;
  RunBuffer<Hold, decltype(wire::TraceBlock::held_locks)::capacity> holds;
};

/// `site`, and then the running thread's calls.
SavedStack save_stack(abi::Site site);
/// Copies the stack into the trace.
Stack add_stack(SavedStack stack);

void explain_allocation(const Object& block);
void explain_release(abi::Site site, const Object& block);
Explanations::BlockHistory history_of(const Object& block);

/// The running thread takes or leaves the lock at that address.
void explain_lock(Word lock);
void explain_unlock(Word lock);

/// Lists the object that holds a footprint, and returns its site; none if there is no such object.
SiteId explain_footprint(Range name);

/// At the end of the run: lists the locks that are held, what threads wait for, and what the values of steps
/// point to.
void finish_explanations();

/// Says which object and which bytes a failure is about. Any run may call it.
void blame_object(Failure& failure, const Object& object, Range bytes);

}  // namespace heddle::rt::inline memory
