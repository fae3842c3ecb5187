// Locals whose address is taken. These are the hooks of abi.hpp for them.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline access {

void* begin_local(abi::Site site, void* slot, Word size, Word alignment);
void enter_scope(Word local);
void leave_scope(abi::Site site, Word local);
/// Ends `local` and every local that the running thread made after it.
void end_locals_from(abi::Site site, Word local);

/// As the running thread ends: `pthread_exit` may have left some.
void end_all_locals();

}  // namespace heddle::rt::inline access
