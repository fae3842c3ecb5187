// Accesses whose address or size depends on inputs.
//
// Such an access first branches on being inside its object, so that the solver looks for the index that
// overflows. Then it becomes a choice among the object's cells if no other thread could tell the difference.
// Otherwise each possible address is a path of its own.
#pragma once

#include "runtime/access/plain.hpp"

namespace heddle::rt::inline access {

Value load_symbolic(abi::Site site, NodeId address, Word size);
void store_symbolic(abi::Site site, NodeId address, Word size, NodeId value);

/// As `memmove` and `memset`, where an address or the size has a shadow.
void copy_symbolic(abi::Site site, Value to, Value from, Value size, Overlap overlap);
void fill_symbolic(abi::Site site, Value to, Value byte, Value size);

/// Checks a symbolic address against its object's bounds, then makes each possible value a path.
Word concretise_address(abi::Site site, Value address, Word size, Access access);

}  // namespace heddle::rt::inline access
