// Threads that start alike differ in their addresses. While the runtime looks for such threads, it hears of
// each address that the program orders or computes with:
//
//   icmp ult ptr %a, %b   =>   if (seeks_twins && (%a ^ %b) >= thread_memory_unit) __heddle_order(%a, %b)
//   %n = ptrtoint %p      =>   if (seeks_twins) __heddle_address(%p)
//
// A number that is only tested for equality, tagged, stored atomically or turned back needs no call.
#pragma once

#include "instrument/emit/emitter.hpp"

namespace heddle::instrument {

/// Call before the instruction or its users are instrumented. Most instructions need nothing.
void instrument_address_use(Emitter& emitter, Instruction& instruction);

}  // namespace heddle::instrument
