// `malloc` and its kin. Without heddle they are libc's.
#include <malloc.h>

#include <bit>
#include <cerrno>
#include <cstdlib>

#include "runtime/access/heap.hpp"
#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/entry/allocators.hpp"
#include "runtime/memory/bytes.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/schedule/interruptions.hpp"
#include "runtime/sync/setup.hpp"

extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);
}

using namespace heddle::rt;

namespace {

bool uses_libc() {
  initialize();
  return phase == Phase::native;
}

/// A child that the program forked still has blocks of heddle's.
bool is_libc_block(const void* block) { return uses_libc() && !in_managed_memory(address_of(block)); }

template <class Function>
HeapCaller caller_of(Function* self) {
  if (running()) note_unsafe_call(UnsafeLibrary::allocator);
  return take_caller(reinterpret_cast<const void*>(self));
}

void* allocate_plain(Word size, HeapCaller caller) {
  return uses_libc() ? __libc_malloc(size) : allocate_block(size, default_alignment, false, caller);
}

void* allocate_aligned(Word alignment, Word size, HeapCaller caller) {
  if (uses_libc()) return __libc_memalign(alignment, size);
  return allocate_block(size, std::bit_ceil(alignment), false, caller);
}

void copy_content(void* to, void* from, Word size) {
  if (!running())
    std::memcpy(to, from, size);
  else if (in_library())
    move_bytes(nullptr, address_of(to), address_of(from), size);
  else
    copy_bytes(calling_site(), address_of(to), address_of(from), size);
}

}  // namespace

HEDDLE_EXPORT void* malloc(std::size_t size) noexcept { return allocate_plain(size, caller_of(malloc)); }

HEDDLE_EXPORT void* calloc(std::size_t count, std::size_t size) noexcept {
  if (uses_libc()) return __libc_calloc(count, size);
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
  return allocate_block(bytes, default_alignment, true, caller_of(calloc));
}

HEDDLE_EXPORT void* realloc(void* block, std::size_t size) noexcept {
  if (is_libc_block(block)) return __libc_realloc(block, size);
  const HeapCaller caller = caller_of(realloc);
  if (block == nullptr) return allocate_plain(size, caller);
  if (running()) check_can_free(address_of(block));
  void* replacement = nullptr;
  if (size != 0) {
    replacement = allocate_plain(size, caller);
    if (replacement == nullptr) return nullptr;
    const Word kept = std::min(size, object_meant_by(address_of(block))->size);
    if (running()) check_nothing_in_use_moves({address_of(block), kept});
    copy_content(replacement, block, kept);
  }
  free_block(address_of(block), caller.allocator);
  return replacement;
}

HEDDLE_EXPORT void free(void* block) noexcept {
  const HeapCaller caller = caller_of(free);
  if (block == nullptr) return;
  if (is_libc_block(block))
    __libc_free(block);
  else
    free_block(address_of(block), caller.allocator);
}

HEDDLE_EXPORT void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return allocate_aligned(alignment, size, caller_of(memalign));
}

HEDDLE_EXPORT void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocate_aligned(alignment, size, caller_of(aligned_alloc));
}
HEDDLE_EXPORT void* valloc(std::size_t size) noexcept { return memalign(page_size, size); }
HEDDLE_EXPORT void* pvalloc(std::size_t size) noexcept {
  return memalign(page_size, round_up(size, page_size));
}

HEDDLE_EXPORT int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* block = allocate_aligned(alignment, size, caller_of(posix_memalign));
  if (block == nullptr) return ENOMEM;
  if (running())
    store_result(result, block);
  else
    *result = block;
  return 0;
}

HEDDLE_EXPORT std::size_t malloc_usable_size(void* block) noexcept {
  if (is_libc_block(block)) return HEDDLE_REAL(malloc_usable_size)(block);
  const Object* object = object_meant_by(address_of(block));
  return object != nullptr ? object->size : 0;
}
