// A conservative walk over the objects that some memory points to.
#pragma once

#include "runtime/base/containers.hpp"
#include "runtime/memory/objects.hpp"

namespace heddle::rt {

/// Marks what it reaches, and clears the marks when it goes. Only one exists at a time.
class Reachable {
 public:
  /// Pointers are looked for at every multiple of `step` bytes.
  explicit Reachable(Word step = sizeof(void*)) : step_(step) {}
  ~Reachable();
  Reachable(const Reachable&) = delete;
  Reachable& operator=(const Reachable&) = delete;

  /// Returns whether it leads to an object that heddle knows.
  bool add_pointer(Word pointer);
  void add_pointers_in(Range range);

  /// The next object reached, whose own pointers have now been followed. Null when there is none.
  const Object* next();

 private:
  Word step_;
  Word visited_ = 0;
};

}  // namespace heddle::rt
