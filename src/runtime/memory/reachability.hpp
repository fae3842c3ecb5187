// A conservative walk over the objects that some memory points to.
#pragma once

#include "runtime/base/containers.hpp"
#include "runtime/memory/objects.hpp"

namespace heddle::rt::inline memory {

struct Reached : RunPart<Reached> {
  /// A fault can end a thread in the middle of a walk, and the marks of globals would outlast the run.
  ~Reached() { clear_marks(); }
  void clear_marks();

  RunBuffer<Object*, Word{1} << 28> objects;
};

/// Marks what it reaches, and clears the marks when it goes. Only one exists at a time.
class Reachable {
 public:
  /// Pointers are looked for at every multiple of `step` bytes.
  explicit Reachable(Word step = sizeof(void*)) : step_(step) { part<Reached>().clear_marks(); }
  ~Reachable() { part<Reached>().clear_marks(); }
  Reachable(const Reachable&) = delete;
  Reachable& operator=(const Reachable&) = delete;

  /// Returns whether the pointer leads to an object that heddle knows.
  bool add_pointer(Word pointer);
  void add_pointers_in(Range range);
  /// The walk leaves out the object at this address. Call it before adding any pointer.
  void exclude(Word address);

  /// The next object reached, whose own pointers have now been followed. Null when there is none.
  const Object* next();

 private:
  Buffer<Object*, Word{1} << 28>& reached_ = part<Reached>().objects;
  Word step_;
  Word visited_ = 0;
};

}  // namespace heddle::rt::inline memory
