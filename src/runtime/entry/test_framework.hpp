// What the models of test frameworks tell the runtime. models/frameworks/framework.h describes the calls.
#pragma once

#include <string_view>

#include "runtime/base/interpose.hpp"
#include "runtime/entry/behaviour.hpp"

namespace heddle::rt::inline entry {

/// Whether the program has a test framework, and the symbol is in the namespace of one. A framework has
/// hundreds of functions, which change with each release, so they have no rows of their own.
bool is_framework_symbol(std::string_view symbol);

void note_framework_call(Arguments arguments);

/// That of such a symbol.
inline constexpr Behaviour framework_function = rows::independent.preceded_by(note_framework_call);

HEDDLE_EXPORT bool __heddle_prepare_tests();
HEDDLE_EXPORT void __heddle_test_skips();
HEDDLE_EXPORT void __heddle_check_fails(const char* message);

}  // namespace heddle::rt::inline entry
