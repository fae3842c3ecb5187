#include "runtime/base/rewind.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/base/containers.hpp"
#include "runtime/base/layout.hpp"
#include "runtime/base/modules.hpp"

namespace heddle::rt::inline base {
namespace {

constexpr Word smallest_protected = 2 * page_size;
/// An image that held more gives its memory back when it is discarded.
constexpr Word largest_store_kept = 4 * layout::megabyte;
constexpr Word max_images = 32;
/// Of one range, for a short-lived image.
constexpr Word most_pages_copied_at_once = 64;

/// Those that are not empty, oldest first. They outlast runs.
constinit Buffer<MemoryImage*, max_images> images;

void enlist(MemoryImage* image) {
  if (std::ranges::find(images, image) == images.end()) images.push(image);
}

/// Unless system calls are trapped, nobody would unprotect the buffers that they write to.
bool is_worth_protecting(Word size) {
  return size >= smallest_protected && channel->greeting.traps_system_calls;
}

Range pages_around(Range range) {
  const Word first = round_down(range.address, page_size);
  return {first, round_up(range.end(), page_size) - first};
}

/// Of two ranges that overlap.
Range intersection(Range a, Range b) {
  const Word start = std::max(a.address, b.address);
  return {start, std::min(a.end(), b.end()) - start};
}

/// It fails if the process has run out of mappings, as scattered pages can make it.
bool set_protection(Range pages, int protection) {
  return system_call(SYS_mprotect, pages.address, pages.size, protection) == 0;
}

}  // namespace

std::uint8_t* MemoryImage::save(Range range) {
  struct alignas(layout::line_size) CacheLine {
    std::uint8_t bytes[layout::line_size];
  };
  const Word lines = round_up(range.size, layout::line_size) / layout::line_size;
  std::uint8_t* saved = store_.make_uninitialized<CacheLine>(lines)->bytes;
  std::memcpy(saved, pointer_to(range.address), range.size);
  return copies_.push({range, saved}).saved;
}

void MemoryImage::add_whole(Range range) {
  if (range.size == 0) return;
  enlist(this);
  whole_.push({range, save(range)});
}

void MemoryImage::add_by_page(Range range) {
  const Word start = round_up(range.address, page_size);
  const Word end = round_down(range.end(), page_size);
  if (end < start || !is_worth_protecting(end - start)) {
    add_whole(range);
    return;
  }

  enlist(this);
  add_whole({range.address, start - range.address});
  add_whole({end, range.end() - end});
  const Range pages = {start, end - start};
  Protected segment = {pages, store_.make_zeroed<std::uint8_t*>(pages.size / page_size)};
  segment.is_own = life_ == Life::long_lived || !save_few_writable(segment);
  segments_.push(segment);
  if (segment.is_own) protect_unsaved(segment);
}

/// Saves nothing, and returns false, if too many of the pages are writable.
bool MemoryImage::save_few_writable(const Protected& segment) {
  const Word count = segment.pages.size / page_size;
  const std::span is_protected(store_.make_zeroed<bool>(count), count);
  for (const MemoryImage* earlier : images) {
    for (const Protected& shared : earlier->segments_) {
      if (!shared.is_own || !shared.pages.overlaps(segment.pages)) continue;
      const Range common = intersection(shared.pages, segment.pages);
      for (Word page = common.address; page < common.end(); page += page_size)
        is_protected[(page - segment.pages.address) / page_size] |= shared.copy_of(page) == nullptr;
    }
  }
  if (Word(std::ranges::count(is_protected, false)) > most_pages_copied_at_once) return false;

  for (Word number = 0; number < count; number++) {
    const Word page = segment.pages.address + number * page_size;
    if (!is_protected[number]) segment.copy_of(page) = save({page, page_size});
  }
  return true;
}

void MemoryImage::protect_unsaved(const Protected& segment) {
  const std::span saved(segment.saved, segment.pages.size / page_size);
  const auto is_saved = [](const std::uint8_t* page) { return page != nullptr; };
  for (auto first = std::ranges::find_if_not(saved, is_saved); first != saved.end();) {
    const auto last = std::find_if(first, saved.end(), is_saved);
    const Range pages = {segment.pages.address + (first - saved.begin()) * page_size,
                         (last - first) * page_size};
    if (!set_protection(pages, PROT_READ)) unprotect(pages);
    first = std::find_if_not(last, saved.end(), is_saved);
  }
}

bool MemoryImage::save_unsaved(Range pages) {
  const Word copies_before = copies_.size();
  for (const Protected& segment : segments_) {
    if (!segment.pages.overlaps(pages)) continue;
    const Range common = intersection(segment.pages, pages);
    for (Word page = common.address; page < common.end(); page += page_size) {
      std::uint8_t*& saved = segment.copy_of(page);
      if (saved == nullptr) saved = save({page, page_size});
    }
  }
  return copies_.size() != copies_before;
}

bool MemoryImage::save_in_all_images(Range pages) {
  bool has_saved = false;
  for (MemoryImage* image : images) has_saved |= image->save_unsaved(pages);
  return has_saved;
}

void MemoryImage::restore() const {
  for (const Copy& copy : copies_) std::memcpy(pointer_to(copy.range.address), copy.saved, copy.range.size);
}

void MemoryImage::discard() {
  if (std::ranges::find(images, this) == images.end()) return;
  HEDDLE_CHECK(images.back() == this);
  images.pop();
  for (const Protected& segment : segments_) {
    if (!segment.is_own) continue;
    HEDDLE_CHECK(set_protection(segment.pages, PROT_READ | PROT_WRITE));
    for (const MemoryImage* earlier : images)
      for (const Protected& shared : earlier->segments_)
        if (shared.is_own && shared.pages.overlaps(segment.pages)) protect_unsaved(shared);
  }
  const std::span<const char> stored = store_.used();
  if (stored.size() > largest_store_kept)
    system_call(SYS_madvise, stored.data(), stored.size(), MADV_DONTNEED);
  copies_.clear();
  whole_.clear();
  segments_.clear();
  store_.clear();
}

void MemoryImage::update(Range range) {
  const void* const bytes = pointer_to(range.address);
  for (const Copy& copy : whole_)
    if (layout::holds(copy.range, range.address))
      std::memcpy(copy.saved + (range.address - copy.range.address), bytes, range.size);
  for (const Protected& segment : segments_) {
    if (!layout::holds(segment.pages, range.address)) continue;
    std::uint8_t* saved = segment.copy_of(range.address);
    if (saved != nullptr) std::memcpy(saved + range.address % page_size, bytes, range.size);
  }
}

void add_program_data(MemoryImage& image, std::span<const Range> heaps) {
  // The pages at both ends hold nothing else.
  const auto add = [&](Range data) {
    if (data.size > page_size && is_worth_protecting(pages_around(data).size))
      image.add_by_page(pages_around(data));
    else
      image.add_whole(data);
  };
  for (const LoadedFile& file : loaded_files())
    if (!file.is_runtime) add(file.writable);
  std::ranges::for_each(heaps, add);
  image.add_whole(thread_local_block(main_thread_pointer()));
}

void keep_across_runs(Range range) {
  for (MemoryImage* image : images) image->update(range);
}

bool unprotect(Range range) {
  bool was_protected = false;
  for (const MemoryImage* image : images) {
    for (const MemoryImage::Protected& segment : image->segments_) {
      if (!segment.pages.overlaps(range)) continue;
      const Range pages = pages_around(intersection(segment.pages, range));
      if (!MemoryImage::save_in_all_images(pages)) continue;
      was_protected = true;
      if (set_protection(pages, PROT_READ | PROT_WRITE)) continue;
      // One mapping for the whole segment always fits.
      MemoryImage::save_in_all_images(segment.pages);
      set_protection(segment.pages, PROT_READ | PROT_WRITE);
    }
  }
  return was_protected;
}

}  // namespace heddle::rt::inline base
