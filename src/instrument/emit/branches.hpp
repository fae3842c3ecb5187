// The runtime decides each symbolic branch, and hears of each block that it has asked for:
//
//   br %c, ...          =>   if (c.shadow) %c = __heddle_branch(site, c.shadow)
//                            br %c, ...
//   heddle.block(site)  =>   if (*site == 0) __heddle_block(site)
#pragma once

#include "instrument/emit/context.hpp"

namespace heddle::instrument {

void instrument_branch(Context& context, BranchInst& branch);
void instrument_switch(Context& context, SwitchInst& choice);
/// Replaces a `Marker::block`.
void instrument_block(Context& context, CallInst& marker);

}  // namespace heddle::instrument
