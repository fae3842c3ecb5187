#pragma once

#include <dlfcn.h>

#define HEDDLE_EXPORT extern "C" __attribute__((visibility("default")))

/// The definition of a library function that the runtime's own hides.
#define HEDDLE_REAL(name)                                                                  \
  ([] {                                                                                    \
    static decltype(&::name) real;                                                         \
    if (real == nullptr) real = reinterpret_cast<decltype(real)>(dlsym(RTLD_NEXT, #name)); \
    return real;                                                                           \
  }())
