// A function that is not instrumented, and what it can reach besides its arguments.
#pragma once

#include "runtime/base/modules.hpp"
#include "runtime/entry/behaviour.hpp"
#include "runtime/memory/reachability.hpp"

namespace heddle::rt::inline entry {

struct Callee {
  const Behaviour* behaviour;
  const char* name;
  const char* library;
  /// Null for a library that was loaded with `dlopen`.
  const LoadedFile* file;
};

const Callee& look_up_callee(const void* address, const char* name);

/// Pointers that calls were given, and that their libraries may have kept.
struct KeptPointers : RunPart<KeptPointers> {
  struct Kept {
    Word pointer;
    /// Null for one that calls on files use.
    const char* library;
  };

  RunBuffer<Kept, 1 << 24> all;
  RunMap<bool> is_listed;
  /// Some of them are for calls on files.
  bool has_memory_streams = false;
};

/// `library` is a callee's, or null for a pointer that later calls on files use.
void keep_pointer(const char* library, Word pointer);
bool is_kept(const char* library, Word pointer);
void add_kept_pointers(Reachable& walk, const char* library);

/// The program's globals that the callee's code could name.
void add_visible_globals(Reachable& walk, const Callee& callee);

}  // namespace heddle::rt::inline entry
