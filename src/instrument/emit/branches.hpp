#pragma once

#include "instrument/emit/context.hpp"

namespace heddle::instrument {

void instrument_branch(Context& context, BranchInst& branch);
void instrument_switch(Context& context, SwitchInst& choice);
/// Replaces a `Marker::block`.
void instrument_block(Context& context, CallInst& marker);

}  // namespace heddle::instrument
