// Calls between instrumented code and code that is not.
//
// Such code simply runs, on concrete values, as in CUTE. If an input goes in, as an argument or in memory
// that an argument reaches, then other values of it were not tried, and that is a gap.
#pragma once

#include "runtime/base/system.hpp"
#include "runtime/entry/library.hpp"

namespace heddle::rt::inline entry {

/// Performs the effect that the callee's row gives it. The program then makes the call itself.
void call_out(const void* address, const char* name, Arguments arguments);

/// A `va_list`, as the x86-64 calling convention lays it out.
struct VariadicList {
  unsigned integer_offset;
  unsigned float_offset;
  Word on_stack;
  Word saved_registers;
};

/// As `abi::__heddle_variadic`.
void shadow_variadic_arguments(const VariadicList& list, bool took_arguments);

}  // namespace heddle::rt::inline entry
