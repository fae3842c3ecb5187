// The heap under heddle, inside a run and before the first.
#pragma once

#include "runtime/memory/objects.hpp"

namespace heddle::rt::inline access {

/// Who has called an allocation function.
struct HeapCaller {
  Allocator allocator = Allocator::unknown;
  /// Only the program's own allocations have faults, since a library's would split its call in two.
  bool is_program = false;
};

/// Null, with `errno` set, for a fault or a size that no real `malloc` could give.
void* allocate_block(Word size, Word alignment = default_alignment, bool zeroed = false,
                     HeapCaller caller = {});
void free_block(Word address, Allocator allocator = Allocator::unknown);

/// Fails unless the address is that of a live heap block.
void check_can_free(Word address);
/// Fails if the block is from a `new` of another size.
void check_size_of_delete(Word address, Word size, Word alignment, Allocator allocator);

}  // namespace heddle::rt::inline access
