#pragma once

#include "runtime/core/state.hpp"

namespace heddle::rt {

/// While it lives, `malloc` serves the runtime: libc allocates as it starts a real thread, and that memory
/// must outlast the run and leave the program's addresses alone.
class PrivateAllocations {
 public:
  PrivateAllocations();
  ~PrivateAllocations();
  PrivateAllocations(const PrivateAllocations&) = delete;
  PrivateAllocations& operator=(const PrivateAllocations&) = delete;
};

}  // namespace heddle::rt
