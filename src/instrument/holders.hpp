// A local whose address changes as its function runs has a *holder*: a slot with the present address.
#pragma once

#include "instrument/ir.hpp"

namespace heddle::instrument {

/// Gives each use of `local`, but for a store of it into the holder, a load from the holder.
void load_at_each_use(Value& local, AllocaInst& holder);

}  // namespace heddle::instrument
