// The points at which a run's path depends on its inputs.
#pragma once

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline symbolic {

struct Decisions : RunPart<Decisions> {
  /// By thread and expression, so that a thread's events do not depend on what the others have decided.
  RunMap<bool> decided;
};

/// Whether the running thread has branched on this truth value before.
bool is_decided(NodeId condition);

/// Branches on a truth value. `flags` are `Event::Flag`s.
bool decide(abi::Site site, NodeId condition, std::uint8_t flags = 0);

/// Branches on a `switch`, one destination at a time. The arguments are those of `abi::__heddle_switch`.
Word decide_switch(abi::Site site, NodeId subject, const Word* cases, Word count);

/// Goes on with the expression's present value; each other value is another path. For a value that may be an
/// input pointer, use `concretise`.
void fix_value(abi::Site site, NodeId value);

/// Records a truth value that holds by construction, such as an input's range.
void constrain(abi::Site site, NodeId condition);

/// Stops the thread unless the truth value holds.
void assume(abi::Site site, NodeId condition);

/// Fails if the value has uninitialised bits. `use` completes "an uninitialised value decides ...".
void require_defined(abi::Site site, NodeId value, const char* use);

}  // namespace heddle::rt::inline symbolic
