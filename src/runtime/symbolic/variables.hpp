// The leaves of expressions: inputs, and fresh variables that stand for what a step read.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline symbolic {

/// Looks up the values that the test in the channel gives to inputs.
class GivenValues {
 public:
  Bits operator[](Variable name);

 private:
  /// Inputs are mostly asked for in the order in which the test lists them.
  const InputValue* likely_next_ = channel->test.inputs.begin();
};

struct Variables : RunPart<Variables> {
  struct OfThread {
    std::uint32_t input_count = 0;
  };

  GivenValues given;
  PerThread<OfThread> threads;
  std::uint32_t events_at_last_input = 0;
};

/// The name of the running thread's next input, which this uses up.
Variable take_input_name(unsigned width);

/// Adds the variable to the trace, and returns its expression.
NodeId add_variable(Variable name, Bits value, SiteId site, Input::Style style, TextId text);

/// A variable that stands for what the step read.
NodeId new_shared_read(const Event& step, Bits value, unsigned width);

/// Between runs: gives the last trace's inputs the values of the test now in the channel, and evaluates every
/// expression again.
void evaluate_under_test_inputs();

}  // namespace heddle::rt::inline symbolic
