#include "runtime/memory/objects.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>

#include "runtime/base/containers.hpp"
#include "runtime/base/layout.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/memory/lines.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

constexpr Word smallest_large_block = 256 * layout::kilobyte;
constexpr Word max_objects = 1 << 23;
/// A stray index is caught if it lands in padding, so the first objects of a run get plenty.
constexpr Word generous_objects = 1024;
constexpr Word generous_padding = 320;
constexpr Word least_padding = 32;
constexpr unsigned quarantined_locals = 256;

/// A part of a region that is handed out from its start.
struct Arena {
  Buffer<Object, max_objects> objects;
  Word used = 0;
  Object* last_found = nullptr;

  void clear() {
    objects.clear();
    used = 0;
    last_found = nullptr;
  }
};

/// Ended locals of one size class, oldest first.
struct Quarantine {
  Object* waiting[quarantined_locals];
  unsigned first;
  unsigned count;
};

struct Region {
  Arena locals;
  Arena small_blocks;
  Arena large_blocks;
  Quarantine* quarantines[40] = {};
  bool mapped = false;
  bool in_use = false;
};

constinit Region regions[layout::region_count];
constinit Buffer<unsigned, layout::region_count> regions_in_use;
constinit Arena globals;

Region& use_region(unsigned number) {
  Region& region = regions[number];
  if (region.in_use) return region;
  if (!region.mapped)
    reserve(layout::large_blocks.end() - layout::locals.address,
            layout::within(number, layout::locals).address);
  region.mapped = region.in_use = true;
  if (number != layout::startup_region) regions_in_use.push(number);
  return region;
}

/// Null if the arena is used up.
Object* carve(Arena& arena, Range space, Word room, Word alignment) {
  const Word padding = arena.objects.size() < generous_objects ? generous_padding : least_padding;
  const Word start = round_up(space.address + arena.used + padding, std::max<Word>(alignment, 16));
  if (room > space.size || start + room + generous_padding > space.end() || arena.objects.full())
    return nullptr;
  arena.used = start + room - space.address;
  return &arena.objects.push({.address = start, .padded = true});
}

/// A thread that is alone cannot race, so it may use new memory at once.
void grant_if_alone(const Object& object) {
  if (running() && alone() && object.size <= page_size && __heddle_undefined == 0 && !journal_is_open())
    grant_tags(object.range(), abi::tag_writable);
}

unsigned size_class(Word size) { return std::bit_width(std::max<Word>(size, 16) - 1); }

Object* recycle_local(Region& region, Word size, Word alignment) {
  Quarantine* queue = region.quarantines[size_class(size)];
  // Large locals wait less, or they would use up the arena.
  const Word needed = std::clamp<Word>((4 * layout::megabyte) >> size_class(size), 2, quarantined_locals / 2);
  if (queue == nullptr || queue->count < needed) return nullptr;
  Object* oldest = queue->waiting[queue->first];
  queue->first = (queue->first + 1) % quarantined_locals;
  queue->count--;
  return oldest->address % std::max<Word>(alignment, 1) == 0 ? oldest : nullptr;
}

Arena* arena_holding(Word address) {
  if (!layout::in_regions(address)) return &globals;
  Region& region = regions[layout::region_of(address)];
  const Word offset = address % layout::region_size;
  if (offset >= layout::large_blocks.address) return &region.large_blocks;
  if (offset >= layout::small_blocks.address) return &region.small_blocks;
  return offset >= layout::locals.address ? &region.locals : nullptr;
}

}  // namespace

void register_globals() {
  for (const abi::Module* module : modules())
    for (const abi::Global& global : std::span(module->globals, module->global_count))
      globals.objects.push(
          {.address = address_of(global.address),
           .size = global.size,
           .site = site_id(module->switches + global.site),
           .origin = (global.flags & abi::Global::constant) != 0 ? Origin::constant : Origin::global,
           .padded = (global.flags & abi::Global::padded) != 0});
  std::ranges::sort(globals.objects, {},
                    [](const Object& object) { return std::pair(object.address, object.size); });
  // The linker may merge constants, one as the tail of another.
  Word kept = 0;
  for (const Object& object : globals.objects) {
    if (kept == 0 || object.address >= globals.objects[kept - 1].range().end()) {
      globals.objects[kept++] = object;
      continue;
    }
    Object& outer = globals.objects[kept - 1];
    outer.padded &= object.padded;
    outer.size = std::max(outer.size, object.range().end() - outer.address);
  }
  globals.objects.shrink_to(kept);
}

void reset_objects() {
  for (const unsigned number : regions_in_use) {
    Region& region = regions[number];
    if (region.large_blocks.used > 0)
      kernel(SYS_madvise, layout::within(number, layout::large_blocks).address, region.large_blocks.used,
             MADV_DONTNEED);
    region.locals.clear();
    region.small_blocks.clear();
    region.large_blocks.clear();
    std::ranges::fill(region.quarantines, nullptr);
    region.in_use = false;
  }
  regions_in_use.clear();
  reset_shadows();
}

Object& allocate(Word size, Word alignment, Origin origin, bool zeroed) {
  const unsigned number = origin == Origin::startup ? layout::startup_region : index(current->id);
  Region& region = use_region(number);
  const bool large = size >= smallest_large_block;
  Object* block =
      large ? carve(region.large_blocks, layout::within(number, layout::large_blocks), size,
                    std::max(alignment, page_size))
            : carve(region.small_blocks, layout::within(number, layout::small_blocks), size, alignment);
  if (block == nullptr && origin == Origin::startup) die("a library allocates too much as it is loaded");
  if (block == nullptr) cut_run(calling_site(), GapKind::heap_limit);
  block->size = size;
  block->origin = origin;
  if (origin == Origin::startup) return *block;

  block->site = user_site(calling_site());
  note_progress();
  // Large blocks are new pages, and stay zero so that they cost nothing until used.
  if (!large || (!zeroed && __heddle_undefined != 0))
    std::memset(pointer_to(block->address), zeroed ? 0 : abi::fill, size);
  if (!zeroed && origin == Origin::heap) mark_undefined(block->range());
  grant_if_alone(*block);
  return *block;
}

void discard_content(const Object& block) {
  if (block.size >= smallest_large_block) kernel(SYS_madvise, block.address, block.size, MADV_DONTNEED);
}

Object& allocate_local(Word size, Word alignment, SiteId site) {
  const unsigned number = index(current->id);
  Region& region = use_region(number);
  if (size > layout::stack.size) fail(FindingKind::crash, site_switch(site), "stack overflow");
  Object* local = recycle_local(region, size, alignment);
  if (local != nullptr)
    for_each_line({local->address, Word{1} << size_class(size)}, [](Line& line, Word bytes) {
      for (unsigned word = 0; word < layout::line_size / 8; word++)
        if ((bytes >> (8 * word) & 0xff) != 0) line.accesses[word] = nullptr;
    });
  else
    local =
        carve(region.locals, layout::within(number, layout::locals), Word{1} << size_class(size), alignment);
  if (local == nullptr) cut_run(site_switch(site), GapKind::local_limit);
  *local = {.address = local->address, .size = size, .site = site, .origin = Origin::local, .padded = true};
  make_fresh(*local);
  return *local;
}

void quarantine_local(Object& local) {
  Quarantine*& queue = regions[layout::region_of(local.address)].quarantines[size_class(local.size)];
  if (queue == nullptr) {
    queue = run_arena.make_uninitialized<Quarantine>();
    queue->first = queue->count = 0;
  }
  if (queue->count < quarantined_locals)
    queue->waiting[(queue->first + queue->count++) % quarantined_locals] = &local;
}

void make_fresh(const Object& object) {
  std::memset(pointer_to(object.address), abi::fill, object.size);
  clear_shadows(object.range());
  mark_undefined(object.range());
  journal_birth(object.range());
  grant_if_alone(object);
}

Object* object_before(Word address) {
  Arena* arena = arena_holding(address);
  if (arena == nullptr) return nullptr;
  if (arena->last_found != nullptr && layout::holds(arena->last_found->range(), address))
    return arena->last_found;
  Object* after = std::ranges::upper_bound(arena->objects, address, {}, &Object::address);
  if (after == arena->objects.begin()) return nullptr;
  return arena->last_found = after - 1;
}

Object* object_meant_by(Word pointer) {
  Object* object = object_before(pointer);
  return object != nullptr && object->padded && pointer - object->address <= object->size ? object : nullptr;
}

bool in_managed_memory(Word address) {
  return layout::in_regions(address) && address % layout::region_size >= layout::locals.address;
}

std::array<std::span<Object>, 2> heap_blocks(unsigned region) {
  const auto all = [](const Arena& arena) { return std::span(arena.objects.begin(), arena.objects.end()); };
  return {all(regions[region].small_blocks), all(regions[region].large_blocks)};
}

std::array<Range, 2> startup_heap() {
  const Region& region = regions[layout::startup_region];
  return {
      Range{layout::within(layout::startup_region, layout::small_blocks).address, region.small_blocks.used},
      Range{layout::within(layout::startup_region, layout::large_blocks).address, region.large_blocks.used}};
}

}  // namespace heddle::rt
