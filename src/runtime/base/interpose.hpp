#pragma once

#include <dlfcn.h>

#define HEDDLE_EXPORT extern "C" __attribute__((visibility("default")))

/// The definition of a libc function that the runtime's own hides.
#define HEDDLE_REAL(name)                                                                  \
  ([] {                                                                                    \
    static decltype(&::name) real;                                                         \
    if (real == nullptr) real = reinterpret_cast<decltype(real)>(dlsym(RTLD_NEXT, #name)); \
    return real;                                                                           \
  }())

/// Starts an interposed function: outside a run, it is libc's.
#define HEDDLE_ONLY_IN_RUN(name, ...) \
  if (!::heddle::rt::running()) return HEDDLE_REAL(name)(__VA_ARGS__)
