// New inputs of the running thread.
#pragma once

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline access {

/// What the report calls an input: `text`, then `[element]` unless that is negative.
struct InputName {
  const char* text = "";
  long element = -1;
};

NodeId new_input(unsigned width, Input::Style style, InputName name = {});

/// An input from `low` to `high`, as signed numbers. No run is lost to a value outside them.
NodeId new_input_between(unsigned width, std::int64_t low, std::int64_t high, Input::Style style,
                         InputName name = {});

/// Says where the input last made was asked for, what it is part of, and what it points to.
void describe_latest_input(abi::Site site, InputHolder holder, InputHolder target = {});

/// Makes each byte of the range an input, as a write by the running thread.
void make_bytes_inputs(Range range, const char* name);

}  // namespace heddle::rt::inline access
