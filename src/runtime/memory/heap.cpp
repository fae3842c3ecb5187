// `malloc` and its kin. Without heddle they are libc's.
#include "runtime/memory/heap.hpp"

#include <malloc.h>

#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdlib>

#include "runtime/base/containers.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/threads/spinning.hpp"
#include "runtime/threads/thread.hpp"

extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);
}

namespace heddle::rt {
namespace {

/// No real `malloc` could give this much, so programs may rely on it failing.
constexpr Word impossible_size = Word{1} << 47;

constinit bool for_runtime = false;
constinit RunArena private_memory;

bool uses_libc() {
  initialize();
  return mode == Mode::native;
}

void* new_block(Word size, Word alignment, bool zeroed) {
  if (size >= impossible_size) {
    errno = ENOMEM;
    return nullptr;
  }
  if (for_runtime)
    return pointer_to(round_up(address_of(private_memory.make<char>(size + alignment)), alignment));
  if (running())
    return pointer_to(
        allocate(size, alignment, current->in_library ? Origin::library : Origin::heap, zeroed).address);
  // A library's constructor may have started a real thread.
  static constinit std::atomic_flag busy;
  while (busy.test_and_set()) {
  }
  void* block = pointer_to(allocate(size, alignment, Origin::startup).address);
  busy.clear();
  return block;
}

void check_can_free(const Object* block, Word address) {
  const abi::Site site = calling_site();
  if (block == nullptr || !block->on_heap())
    fail(FindingKind::invalid_free, site, "this memory is not from the heap");
  if (block->address == address && block->life == Life::alive) return;
  Failure& failure = block->address == address
                         ? report(FindingKind::invalid_free, site, "this block has been freed already")
                         : report(FindingKind::invalid_free, site, "this points %lu bytes into a block",
                                  address - block->address);
  failure.object = block->site;
  if (block->life != Life::alive) {
    failure.other_site = block->ended_at;
    failure.other_thread = block->ended_by;
    watch_dead_object(*block, {block->address, 1});
  }
  stop_after(failure);
}

void free_block(Word address) {
  if (for_runtime || !running()) return;
  Object* block = object_meant_by(address);
  if (block != nullptr) await_end_of_life(calling_site(), *block);
  check_can_free(block, address);
  if (block->origin == Origin::startup) return;
  note_progress();
  // Two frees that nothing orders meet in either order, so the second needs no step to be found.
  end_life(calling_site(), *block, Life::ended);
  discard_content(*block);
}

void* resize_block(Word address, Word size) {
  const Object* old = object_meant_by(address);
  if (running()) check_can_free(old, address);
  void* block = size == 0 ? nullptr : mode == Mode::native ? __libc_malloc(size) : new_block(size, 16, false);
  if (size != 0 && block == nullptr) return nullptr;
  if (running() && !current->in_library)
    copy_bytes(calling_site(), address_of(block), address, std::min(size, old->size));
  else if (block != nullptr)
    copy_unchecked(address_of(block), address, std::min(size, old->size));
  free_block(address);
  return block;
}

/// A child that the program forked still has blocks of heddle's.
bool is_libc_block(const void* block) { return uses_libc() && !in_managed_memory(address_of(block)); }

}  // namespace

PrivateAllocations::PrivateAllocations() { for_runtime = true; }
PrivateAllocations::~PrivateAllocations() { for_runtime = false; }

}  // namespace heddle::rt

using namespace heddle::rt;

HEDDLE_EXPORT void* malloc(std::size_t size) noexcept {
  return uses_libc() ? __libc_malloc(size) : new_block(size, 16, false);
}

HEDDLE_EXPORT void* calloc(std::size_t count, std::size_t size) noexcept {
  if (uses_libc()) return __libc_calloc(count, size);
  std::size_t bytes = 0;
  return new_block(__builtin_mul_overflow(count, size, &bytes) ? impossible_size : bytes, 16, true);
}

HEDDLE_EXPORT void* realloc(void* block, std::size_t size) noexcept {
  if (is_libc_block(block)) return __libc_realloc(block, size);
  return block == nullptr ? malloc(size) : resize_block(address_of(block), size);
}

HEDDLE_EXPORT void free(void* block) noexcept {
  if (block == nullptr) return;
  if (is_libc_block(block)) return __libc_free(block);
  free_block(address_of(block));
}

HEDDLE_EXPORT void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return uses_libc() ? __libc_memalign(alignment, size) : new_block(size, std::bit_ceil(alignment), false);
}

HEDDLE_EXPORT void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return memalign(alignment, size);
}
HEDDLE_EXPORT void* valloc(std::size_t size) noexcept { return memalign(page_size, size); }
HEDDLE_EXPORT void* pvalloc(std::size_t size) noexcept {
  return memalign(page_size, round_up(size, page_size));
}

HEDDLE_EXPORT int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* block = memalign(alignment, size);
  if (block == nullptr) return ENOMEM;
  if (running())
    store_result(calling_site(), result, block);
  else
    *result = block;
  return 0;
}

HEDDLE_EXPORT std::size_t malloc_usable_size(void* block) noexcept {
  if (is_libc_block(block)) return HEDDLE_REAL(malloc_usable_size)(block);
  const Object* object = object_meant_by(address_of(block));
  return object != nullptr ? object->size : 0;
}
