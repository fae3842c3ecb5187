#include "runtime/memory/freed_pages.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/memory/lines.hpp"
#include "runtime/memory/tags.hpp"

namespace heddle::rt::inline memory {
namespace {

constexpr Word bytes_per_batch = 2 * layout::megabyte;
/// Memory that has been given back has to be faulted in again by the next run.
constexpr Word bytes_before_first_batch = 8 * layout::megabyte;
/// About what a small block takes beyond its size.
constexpr Word overhead = 40;

/// Makes the whole pages in the range zero.
void release(Word start, Word end) {
  const Word first = round_up(start, page_size);
  const Word last = round_down(end, page_size);
  if (first < last) system_call(SYS_madvise, first, last - first, MADV_DONTNEED);
}

void release_with_records(Range pages) {
  release(pages.address, pages.end());
  const Word tags = address_of(tags_of(pages.address));
  release(tags, tags + pages.size);
  // With a fault that reuses addresses, an access could still race with those before the free.
  if (part<Lines>().all.empty() || semantics().faults != 0) return;
  for_each_line(pages, [](Line& line, Word /*bytes*/) {
    recycle_accesses(line);
    remove_line(line);
  });
  const Range entries = index_entries_of(pages);
  release(entries.address, entries.end());
}

/// The pages of the block that no live block has a part in, and that no later one will.
Range dead_pages_of(const Object& block) {
  const std::span<const Object> all = heap_blocks(layout::region_of(block.address))[0];
  Word start = round_down(block.address, page_size);
  Word end =
      std::min(round_up(block.range().end(), page_size), round_down(all.back().range().end(), page_size));
  const auto is_needed = [](const Object& other) {
    return other.life == Life::alive || is_kept_by_image(other);
  };
  for (const Object* before = &block; before != all.data() && before[-1].range().end() > start; before--)
    if (is_needed(before[-1])) start += page_size;
  for (const Object* after = &block + 1; after != all.data() + all.size() && after->address < end; after++)
    if (is_needed(*after)) end = round_down(after->address, page_size);
  return {start, start < end ? end - start : 0};
}

void release_batch() {
  auto& batch = part<Objects>().freed_small_blocks;
  std::ranges::sort(batch, {}, &Object::address);
  Range pages;
  for (const Object* block : batch) {
    if (block->life == Life::alive || block->range().end() <= pages.end()) continue;
    const Range dead = dead_pages_of(*block);
    if (dead.size == 0) continue;
    if (dead.address > pages.end()) {
      release_with_records(pages);
      pages.address = dead.address;
    }
    pages.size = dead.end() - pages.address;
  }
  release_with_records(pages);
  batch.clear();
}

}  // namespace

void discard_content(const Object& block) {
  if (is_kept_by_image(block)) return;
  if (is_large_block(block)) {
    release_with_records({block.address, round_up(block.size, page_size)});
    return;
  }
  Objects& objects = part<Objects>();
  const Word before = objects.freed_small_bytes;
  objects.freed_small_bytes += block.size + overhead;
  if (objects.freed_small_bytes < bytes_before_first_batch) return;
  objects.freed_small_blocks.push(&block);
  if (objects.freed_small_bytes / bytes_per_batch != before / bytes_per_batch) release_batch();
}

}  // namespace heddle::rt::inline memory
