// Where variables come from.
#pragma once

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt {

void reset_inputs();

/// Gives the trace's inputs the values of the test now in the channel, and evaluates every expression again.
void evaluate_under_test_inputs();

/// What the report calls an input: `text`, then `[element]` unless that is negative.
struct InputName {
  const char* text = "";
  long element = -1;
};

/// The running thread's next input.
NodeId new_input(unsigned width, Input::Style style, InputName name = {});

/// The same, from `low` to `high` as signed numbers. No run is lost to a value outside them.
NodeId new_input_between(unsigned width, std::int64_t low, std::int64_t high, Input::Style style,
                         InputName name = {});

/// Says where the input last made was asked for, what it is part of, and what it points to.
void describe_latest_input(abi::Site site, InputHolder holder, InputHolder target = {});

/// Makes each byte of the range an input, as a write by the running thread.
void make_bytes_inputs(Range range, const char* name);

/// A variable that stands for what the step read.
NodeId new_shared_read(const Event& step, Bits value, unsigned width);

}  // namespace heddle::rt
