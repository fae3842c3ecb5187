// Each of these replaces its instruction with instrumented code that does the same.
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
void emit_copy(Emitter& out, Value* site, Term to, Term from, Term size);

}  // namespace heddle::instrument
