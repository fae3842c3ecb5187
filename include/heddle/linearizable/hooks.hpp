// A part of <heddle/linearizable.hpp>: what it tells heddle, and asks of it.
#ifndef HEDDLE_LINEARIZABLE_HOOKS_HPP
#define HEDDLE_LINEARIZABLE_HOOKS_HPP

#pragma GCC system_header

#include <heddle.h>

#include <cstdio>
#include <cstdlib>

#ifdef __HEDDLE__

extern "C" {
unsigned __heddle_inputs_drawn();
/// Asking does not split the path, as a branch on the value would.
int __heddle_depends_on_inputs(int value);

void __heddle_scenario_begins();
/// Returns the number by which the functions below know the call.
unsigned __heddle_call_drawn(unsigned length_input, unsigned first_input);
void __heddle_call_begins(unsigned call);
void __heddle_call_returns(unsigned call);
/// Meanwhile a `heddle_assume` must not rule out the run.
void __heddle_trying_orders(int is_trying);

// Each of these is an assumption of `verified`.
void __heddle_orders_in_one_thread();
void __heddle_argument_not_drawn();

// These add to the text of a call, or to that of its result once it has returned.
void __heddle_spell_text(unsigned call, const char* text);
/// `shown` comes from `__heddle_show`.
void __heddle_spell_value(unsigned call, unsigned shown);

[[noreturn]] void __heddle_not_linearizable(unsigned calls, int in_one_thread);
[[noreturn]] void __heddle_wrong_use(const char* subject, const char* message);
}

#else

inline unsigned __heddle_inputs_drawn() { return 0; }
inline int __heddle_depends_on_inputs(int) { return 0; }
inline void __heddle_scenario_begins() {}
inline unsigned __heddle_call_drawn(unsigned, unsigned) { return 0; }
inline void __heddle_call_begins(unsigned) {}
inline void __heddle_call_returns(unsigned) {}
inline void __heddle_trying_orders(int) {}
inline void __heddle_orders_in_one_thread() {}
inline void __heddle_spell_text(unsigned, const char*) {}

[[noreturn]] inline void __heddle_wrong_use(const char* subject, const char* message) {
  std::fprintf(stderr, "%s: %s\n", subject, message);
  std::abort();
}
[[noreturn]] inline void __heddle_not_linearizable(unsigned, int) {
  __heddle_wrong_use("heddle::Linearizable", "not linearizable");
}

#endif

namespace heddle::detail {

[[noreturn]] inline void wrong_use(const char* message) {
  __heddle_wrong_use("heddle::Linearizable", message);
}

/// Whether the value is `truth` for all inputs.
inline bool is_surely(bool truth, bool value) {
  return __heddle_depends_on_inputs(value) == 0 && value == truth;
}

}  // namespace heddle::detail

#endif
