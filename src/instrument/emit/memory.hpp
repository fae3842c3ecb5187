// Each of these replaces its instruction with instrumented code that does the same. A plain access calls the
// runtime only if the memory's tags or a shadow call for it:
//
//   %v = load i32, %p   =>   if (a byte's tag lacks tag_readable, or p.shadow)
//                              %v, v.shadow = __heddle_load(site, %p, p.shadow, 4, the base of %p)
//                            else
//                              %v = load i32, %p;  v.shadow = 0
#pragma once

#include "instrument/emit/context.hpp"

namespace heddle::instrument {

void instrument_load(Context& context, LoadInst& load);
void instrument_store(Context& context, StoreInst& store);
/// `memcpy`, `memmove` and `memset`.
void instrument_bulk(Context& context, MemIntrinsic& call);
/// An atomic load, store, read-modify-write or compare-exchange. `scratch` has room for an `abi::AtomicCall`.
void instrument_atomic(Context& context, Instruction& access, Value* scratch);
void instrument_fence(Context& context, FenceInst& fence);

/// Copies memory and its shadows.
void emit_copy(Emitter& out, Value* site, Shadowed to, Shadowed from, Shadowed size);

}  // namespace heddle::instrument
