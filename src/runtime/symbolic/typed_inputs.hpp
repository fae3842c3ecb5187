// Makes each scalar of a variable, an array or a heap object an input, by the type that the pass described.
#pragma once

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt {

/// For a zeroed object of a heap graph. It is as if the object had held the inputs from the start, so this
/// is no access by the running thread.
void make_object_inputs(abi::Site site, Word address, const abi::InputType& type, InputHolder holder,
                        unsigned graph);

}  // namespace heddle::rt
