// The memory that a call on descriptors reads and writes. If the program makes the call, these are the
// program's own accesses: they are checked, and may be steps. So a model copies its arguments in before its
// step, and its results out after it. A binary library's memory is not checked.
#pragma once

#include "runtime/base/process.hpp"
#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline kernel {

struct Caller {
  /// Instrumented code makes the call.
  bool is_program = false;
  /// The call came through the runtime's version of libc's wrapper, and not through a trap or `syscall`.
  bool is_wrapper = false;

  /// Only libc makes a system call a cancellation point.
  [[nodiscard]] bool allows_cancellation() const { return is_wrapper || !is_program; }
};

struct Callers : RunPart<Callers> {
  RunMap<Caller> by_thread;
};

/// Of the system call that the running thread is making.
Caller caller();
/// Returns the caller that this one replaces.
Caller set_caller(Caller next);

/// Of at most a word. They keep the shadow.
Value load_argument(Range range);
void store_argument(Range range, Value value);

/// Each value of an input among the bytes is a path of its own.
void copy_in(void* to, Range from);
void copy_out(Range to, const void* from);

template <class T>
T argument_at(Word address) {
  T value;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
  copy_in(static_cast<void*>(&value), {address, sizeof(T)});
  return value;
}

template <class T>
T field_at(const T* place) {
  return argument_at<T>(address_of(place));
}

template <class T>
void give_result(Word address, const T& value) {
  copy_out({address, sizeof value}, &value);
}

}  // namespace heddle::rt::inline kernel
