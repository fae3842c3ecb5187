// Arithmetic that can be a finding.
#pragma once

#include "instrument/emit/emitter.hpp"

namespace heddle::instrument {

/// For a fault that happens whenever it is reached.
void report_fault(Emitter& emitter, Value* site, abi::Fault fault);

/// Returns a divisor that the machine can use even if the real one is stale or the fault is ignored.
Value* check_division(Emitter& emitter, Value* site, bool is_signed, Term dividend, Term divisor);

/// A byte that is not 0 while signed overflow is checked.
Value* overflow_setting(Emitter& emitter);
void check_overflow(Emitter& emitter, Value* site, const BinaryOperator& operation, Term a, Term b);

}  // namespace heddle::instrument
