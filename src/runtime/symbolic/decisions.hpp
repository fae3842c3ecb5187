// The points at which a run's path depends on its inputs.
#pragma once

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt {

void reset_decisions();

/// Branches on a truth value. `flags` are `Event::Flag`s.
bool decide(abi::Site site, NodeId condition, std::uint8_t flags = 0);

/// Goes on with the expression's present value; each other one is another path.
Bits pin(abi::Site site, NodeId value);

/// The same, without making the input object that it may point to.
void pin_only(abi::Site site, NodeId value);

/// `value` if it has no shadow.
inline Word pin(abi::Site site, Word value, Shadow shadow) {
  return shadow == 0 ? value : static_cast<Word>(pin(site, operand(shadow, value, 64)));
}

/// Records a truth value that holds by construction, such as an input's range.
void give(abi::Site site, NodeId condition);

/// Stops the thread unless the truth value holds.
void assume(abi::Site site, NodeId condition);

/// Fails if the value has uninitialised bits. `use` completes "an uninitialised value decides ...".
void require_defined(abi::Site site, NodeId value, const char* use);

}  // namespace heddle::rt
