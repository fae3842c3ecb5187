// Which kind of allocation function the program has called. `new` and `delete` reach heddle through `malloc`
// and `free`, so they are known by the callee that instrumented code notes before each call.
#pragma once

#include "runtime/access/heap.hpp"

namespace heddle::rt::inline entry {

/// Call once, on entry to `self`, which is `malloc` or one of its kin. The allocator is `unknown` if the
/// caller is some other library function, or if the program replaces a form of `new` or `delete`, which it
/// may build on any other.
HeapCaller take_caller(const void* self);

}  // namespace heddle::rt::inline entry
