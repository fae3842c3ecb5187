#include "runtime/base/rewind.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/base/containers.hpp"
#include "runtime/base/layout.hpp"
#include "runtime/base/modules.hpp"

namespace heddle::rt::inline base {
namespace {

constexpr Word smallest_protected = 2 * page_size;

struct Segment {
  Range range;
  std::uint8_t* saved;
  /// For each page, whether it is still protected. Null if the segment is copied whole.
  bool* untouched;
};

struct Copy {
  void* to;
  const void* from;
  Word size;
};

// The snapshot outlasts runs.
constinit Buffer<Segment, 8192> segments;
constinit Buffer<Copy, 1 << 24> copies;

void save(const Segment& segment, Range part) {
  std::uint8_t* saved = segment.saved + (part.address - segment.range.address);
  std::memcpy(saved, pointer_to(part.address), part.size);
  copies.push({pointer_to(part.address), saved, part.size});
}

void add_segment(Range range, bool may_protect) {
  if (range.size == 0) return;
  Segment& segment = segments.push({range, static_cast<std::uint8_t*>(reserve(range.size)), nullptr});
  if (!may_protect || range.size < smallest_protected) {
    save(segment, range);
    return;
  }

  const Word first = round_down(range.address, page_size);
  const Word pages = (round_up(range.end(), page_size) - first) / page_size;
  segment.untouched = static_cast<bool*>(std::memset(reserve(pages), 1, pages));
  system_call(SYS_mprotect, first, pages * page_size, PROT_READ);
}

/// Saves the page and lets it be written. Returns false if that was done before.
bool touch_page(const Segment& segment, Word page) {
  bool& untouched = segment.untouched[(page - round_down(segment.range.address, page_size)) / page_size];
  if (!untouched) return false;
  untouched = false;
  const Word start = std::max(page, segment.range.address);
  save(segment, {start, std::min(page + page_size, segment.range.end()) - start});
  // Scattered pages can use up the process's mappings. One mapping for the whole segment always fits.
  if (system_call(SYS_mprotect, page, page_size, PROT_READ | PROT_WRITE) < 0) {
    const Word first = round_down(segment.range.address, page_size);
    system_call(SYS_mprotect, first, segment.range.end() - first, PROT_READ | PROT_WRITE);
    unprotect(segment.range);
  }
  return true;
}

}  // namespace

void take_snapshot(std::span<const Range> heaps) {
  // Unless system calls are trapped, nobody would unprotect the buffers that they write to.
  const bool may_protect = channel->greeting.traps_system_calls;
  for (const LoadedFile& file : loaded_files())
    if (!file.is_runtime) add_segment(file.writable, may_protect);
  for (const Range heap : heaps) add_segment(heap, may_protect);
  add_segment(thread_local_block(main_thread_pointer()), false);
}

void rewind_memory() {
  for (const Copy& copy : copies) std::memcpy(copy.to, copy.from, copy.size);
}

void keep_across_runs(Range range) {
  for (const Segment& segment : segments)
    if (layout::holds(segment.range, range.address))
      std::memcpy(segment.saved + (range.address - segment.range.address), pointer_to(range.address),
                  range.size);
}

bool absorb_write_fault(Word address) {
  const Range page = {round_down(address, page_size), page_size};
  return std::ranges::any_of(segments, [&](const Segment& segment) {
    return segment.untouched != nullptr && segment.range.overlaps(page) && touch_page(segment, page.address);
  });
}

void unprotect(Range range) {
  for (const Segment& segment : segments) {
    if (segment.untouched == nullptr || !segment.range.overlaps(range)) continue;
    const Word end = std::min(range.end(), segment.range.end());
    const Word start = round_down(std::max(range.address, segment.range.address), page_size);
    for (Word page = start; page < end; page += page_size) touch_page(segment, page);
  }
}

}  // namespace heddle::rt::inline base
