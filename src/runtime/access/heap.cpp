#include "runtime/access/heap.hpp"

#include <atomic>
#include <cerrno>

#include "runtime/access/lifetimes.hpp"
#include "runtime/access/reuse.hpp"
#include "runtime/base/failures.hpp"
#include "runtime/memory/freed_pages.hpp"
#include "runtime/schedule/context.hpp"
#include "runtime/schedule/fault_choice.hpp"

namespace heddle::rt::inline access {
namespace {

/// No real `malloc` could give this much, so programs may rely on it failing.
constexpr Word impossible_size = Word{1} << 47;

void* allocate_at_startup(Word size, Word alignment) {
  // A library's constructor may have started a real thread.
  static constinit std::atomic_flag is_busy;
  while (is_busy.test_and_set()) {
  }
  const Object* block = new_block(layout::startup_region, size, alignment, Origin::startup);
  if (block == nullptr) die("a library allocates too much as it is loaded");
  is_busy.clear();
  return pointer_to(block->address);
}

void check_allocator(const Object& block, Allocator used) {
  if (used == block.allocator || used == Allocator::unknown || block.allocator == Allocator::unknown) return;
  // The block itself is sound, so the run can go on.
  if (!looks_for(FindingKind::invalid_free)) return;
  constexpr const char* allocations[] = {"", "malloc", "new", "new[]"};
  constexpr const char* releases[] = {"", "free", "delete", "delete[]"};
  Failure& failure =
      report(FindingKind::invalid_free, calling_site(), "this block is from %s, so it needs %s and not %s",
             allocations[index(block.allocator)], releases[index(block.allocator)], releases[index(used)]);
  blame_object(failure, block, {block.address, 0});
  stop_after(failure);
}

}  // namespace

void* allocate_block(Word size, Word alignment, bool zeroed, HeapCaller caller) {
  if (size >= impossible_size || (caller.is_program && has_fault(calling_site(), Fault::no_memory))) {
    errno = ENOMEM;
    return nullptr;
  }
  if (Arena* arena = memory_for_host())
    return pointer_to(round_up(address_of(arena->make_zeroed<char>(size + alignment)), alignment));
  if (!running()) return allocate_at_startup(size, alignment);
  Object* freed = caller.is_program ? block_to_reuse(size, alignment) : nullptr;
  Object& block = freed != nullptr
                      ? allocate_again(*freed, zeroed)
                      : allocate(size, alignment, in_library() ? Origin::library : Origin::heap, zeroed);
  block.allocator = caller.allocator;
  return pointer_to(block.address);
}

void check_can_free(Word address) {
  const abi::Site site = calling_site();
  const Object* block = object_meant_by(address);
  if (block == nullptr || !block->on_heap())
    fail(FindingKind::invalid_free, site, "this memory is not from the heap");
  if (block->address == address && block->life == Life::alive) return;
  Failure& failure = block->address == address
                         ? report(FindingKind::invalid_free, site, "this block has been freed already")
                         : report(FindingKind::invalid_free, site, "this points %lu bytes into a block",
                                  address - block->address);
  blame_object(failure, *block, {block->address, 0});
  if (block->life != Life::alive) blame_end_of_life(failure, *block, {block->address, 1});
  stop_after(failure);
}

void check_size_of_delete(Word address, Word size, Word alignment, Allocator allocator) {
  const Object* block = object_meant_by(address);
  // `new` asks for at least one byte, and may round that up to the alignment.
  const Word asked = std::max<Word>(size, 1);
  if (block == nullptr || block->size == asked || block->size == round_up(asked, alignment)) return;
  if (block->address != address || block->life != Life::alive || block->allocator != allocator) return;
  if (!looks_for(FindingKind::invalid_free)) return;
  Failure& failure =
      report(FindingKind::invalid_free, calling_site(),
             "this block of %lu bytes is deleted as one of %lu, as through a base with no virtual destructor",
             block->size, size);
  blame_object(failure, *block, {block->address, 0});
  stop_after(failure);
}

void free_block(Word address, Allocator allocator) {
  if (!running() || memory_for_host() != nullptr) return;
  Object* block = object_meant_by(address);
  if (block == nullptr) fail(FindingKind::invalid_free, calling_site(), "this memory is not from the heap");
  // Two frees that nothing orders meet in either order, so the second needs no step to be found.
  const bool is_freed = perform(calling_site(), destruction_of(*block), [&](Operation& operation) {
    // Another thread may have freed the block while this one waited for its turn.
    check_can_free(address);
    check_allocator(*block, allocator);
    // Every run starts with the blocks from before the first.
    if (block->origin == Origin::startup) operation.fail();
  });
  if (!is_freed) return;
  note_progress();
  mark_ended(calling_site(), *block, Life::ended);
  discard_content(*block);
  note_freed(*block);
}

}  // namespace heddle::rt::inline access
