#include "runtime/kernel/mappings.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>
#include <utility>

#include "runtime/base/layout.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/file_times.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/pages.hpp"
#include "runtime/kernel/processes.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr Word largest_digested = layout::megabyte;
/// A mapping with this digest is taken to have been written.
constexpr Word unknown_digest = 1;

auto& all() { return part<Mappings>().all; }

std::uint32_t current_tick() { return current_clock()[current().rank]; }

/// Empty if the kernel would refuse the call's address or size.
Range pages_of(const SystemCall& call) {
  const Range range = {call[0], round_up(call[1], page_size)};
  const bool is_valid = range.address % page_size == 0 && range.address < range.end();
  return is_valid ? range : Range{};
}

/// On x86, a page that can be written can be read.
bool can_read(int protection) { return (protection & (PROT_READ | PROT_WRITE)) != 0; }
bool can_write(int protection) { return (protection & PROT_WRITE) != 0; }
bool writes_file(const Mapping& mapping) { return mapping.is_shared && can_write(mapping.protection); }

/// Its maker is running, and has released nothing since.
bool is_unpublished(const Mapping& mapping) {
  return mapping.maker == current().id && mapping.tick == current_tick();
}

/// A sum over the words that are not zero, so that it does not change as the file grows.
Word digest_of(const Mapping& mapping) {
  if (mapping.file == nullptr || !writes_file(mapping) || mapping.offset >= mapping.file->size) return 0;
  // The rest of the file's last page can be read too.
  const Word size = std::min(mapping.range.size, round_up(mapping.file->size - mapping.offset, sizeof(Word)));
  if (size > largest_digested) return unknown_digest;
  Word digest = 0;
  for (Word at = 0; at < size; at += sizeof(Word))
    if (const Word word = *pointer_to<Word>(mapping.range.address + at)) digest += mix(mix(word) + at);
  return digest;
}

void notice_writes(Mapping& mapping) {
  if (mapping.file == nullptr) return;
  const Word before = std::exchange(mapping.digest, digest_of(mapping));
  if (mapping.digest != before || before == unknown_digest) stamp(*mapping.file);
}

void notice_writes_in(Range range) {
  for (Mapping& mapping : all())
    if (mapping.range.overlaps(range)) notice_writes(mapping);
}

/// Returns 0, or the kernel's error if the address is not that of a page or some of the range is not mapped.
long check_mapped(Word address, Word size) { return system_call(SYS_msync, address, size, MS_ASYNC); }

/// Such advice changes only how fast things go, or lets the kernel keep the content.
bool is_only_hint(int advice) {
  // glibc names these from 2.35.
  constexpr int populate_to_read = 22;
  constexpr int populate_to_write = 23;
  constexpr int hints[] = {MADV_NORMAL,     MADV_RANDOM,      MADV_SEQUENTIAL,  MADV_WILLNEED,
                           MADV_FREE,       MADV_MERGEABLE,   MADV_UNMERGEABLE, MADV_HUGEPAGE,
                           MADV_NOHUGEPAGE, MADV_DONTDUMP,    MADV_DODUMP,      MADV_COLD,
                           MADV_PAGEOUT,    populate_to_read, populate_to_write};
  return std::ranges::find(hints, advice) != std::end(hints);
}

bool is_about_children(int advice) {
  return advice == MADV_DONTFORK || advice == MADV_DOFORK || advice == MADV_WIPEONFORK ||
         advice == MADV_KEEPONFORK;
}

void split_at(Word address) {
  for (Mapping& mapping : all()) {
    if (address == mapping.range.address || !layout::holds(mapping.range, address)) continue;
    const bool is_written = digest_of(mapping) != mapping.digest;
    const Word size = address - mapping.range.address;
    Mapping& rest = all().push(mapping);
    rest.range = {address, mapping.range.size - size};
    rest.offset += size;
    mapping.range.size = size;
    mapping.digest = is_written ? unknown_digest : digest_of(mapping);
    rest.digest = is_written ? unknown_digest : digest_of(rest);
    return;
  }
}

/// Splits mappings at the ends of the range, and calls `visit(mapping)` for those inside it.
template <class Visit>
void for_each_mapping_in(Range range, Visit visit) {
  split_at(range.address);
  split_at(range.end());
  for (Mapping& mapping : all())
    if (mapping.range.overlaps(range)) visit(mapping);
}

/// Whether the run's own mappings fill the range, or it lies where only they can be.
bool belongs_to_run(Range range) {
  constexpr Range reserved = {layout::mappings, max_threads * layout::mappings_of_thread};
  if (layout::holds(reserved, range.address) && range.end() <= reserved.end()) return true;
  Word covered = 0;
  for_each_mapping_in(range, [&](const Mapping& mapping) { covered += mapping.range.size; });
  return covered == range.size;
}

/// Takes the steps that a change to the pages needs. Returns false if they are not the run's own.
bool before_change(Range range) {
  change_own_kernel_state();
  Word origin = 0;
  bool has_file = false;
  for_each_mapping_in(range, [&](const Mapping& mapping) {
    origin = std::max(origin, mapping.origin);
    has_file |= mapping.file != nullptr;
  });
  if (has_file) {
    change_kernel_state();
    notice_writes_in(range);
  } else if (origin != 0) {
    // Two changes to one mapping do not commute. The number stays within the names of `Pseudo::kernel`.
    constexpr Word names = 1 << 28;
    const Range name = layout::pseudo_object(layout::Pseudo::kernel, 1 + origin / page_size % names);
    perform(calling_site(), {.accesses = {Use{{Space::kernel_object, name}, Mode::write}}});
  }
  step_on_watched(range);
  revoke_tags();
  if (belongs_to_run(range)) return true;
  require_new_process();
  unprotect(range);
  return false;
}

void note_alias() { add_gap(calling_site(), GapKind::aliased_mapping); }

void check_aliases(const Mapping& mapping) {
  if (mapping.file == nullptr) return;
  const Range bytes = {mapping.offset, mapping.range.size};
  for (const Mapping& other : all())
    if (&other != &mapping && other.file == mapping.file &&
        bytes.overlaps({other.offset, other.range.size}) && (writes_file(mapping) || writes_file(other)))
      note_alias();
}

/// After the pages have been unmapped, or replaced.
void remove_mappings(Range range) {
  end_pages(range);
  for_each_mapping_in(range, [](const Mapping& mapping) {
    if (mapping.file == nullptr || !mapping.is_shared) return;
    if (pages_have_shadows(mapping.range)) mapping.file->has_lost_inputs = true;
    release_into(mapping.file->clock);
  });
  forget_pages(range);
  const auto is_inside = [&](const Mapping& mapping) { return mapping.range.overlaps(range); };
  all().shrink_to(std::remove_if(all().begin(), all().end(), is_inside) - all().begin());
}

/// A change of the right to read matters to every access, and one of the right to write only to writes.
void change_protection(Range range, int before, int after, bool is_unpublished) {
  if (can_read(before) != can_read(after))
    access_pages(range, Mode::write, is_unpublished);
  else if (can_write(before) != can_write(after))
    access_pages(range, Mode::read, is_unpublished);
}

/// The next free address in the running thread's own part, or the program's hint once that is used up.
Word place_for(const SystemCall& call, Word size) {
  Word& used = part<Mappings>().threads[current()].bytes_used;
  const Word with_guard_page = size + page_size;
  if (size > layout::mappings_of_thread || with_guard_page > layout::mappings_of_thread - used)
    return call[0];
  const Word address = layout::mappings + index(current().id) * layout::mappings_of_thread + used;
  used += with_guard_page;
  return address;
}

/// For a new mapping of the descriptor. Null for a device such as /dev/zero, whose mappings share nothing.
File* file_to_map(int descriptor) {
  note_unfollowed_read(descriptor);
  File* file = file_behind(descriptor);
  if (file == nullptr || file->kind != File::Kind::regular) return nullptr;
  note_unfollowed_read(*file);
  file->was_mapped = true;
  if (has_other_processes()) {
    SharedFile& shared = *shared_part_of(*file);
    shared.is_mapped = true;
    shared.is_mapped_to_write |= (system_call(SYS_fcntl, descriptor, F_GETFL) & O_ACCMODE) == O_RDWR;
  }
  acquire_from(file->clock);
  return file;
}

}  // namespace

Mappings::~Mappings() {
  for (const Mapping& mapping : all) system_call(SYS_munmap, mapping.range.address, mapping.range.size);
}

void check_mappings_of(const File& file, Mode mode, bool has_inputs) {
  const SharedFile* shared = shared_part_of(file);
  if (shared != nullptr && !alone() && (mode == Mode::read ? shared->is_mapped_to_write : shared->is_mapped))
    note_alias();
  if (!file.was_mapped) return;
  for (const Mapping& mapping : all()) {
    if (mapping.file != &file || (mode == Mode::read && !mapping.is_shared)) continue;
    // With one thread and no inputs, the kernel's bytes are all that there is to know.
    const bool could_race = !alone() && (mode != Mode::read || writes_file(mapping));
    if (could_race || has_inputs || pages_have_shadows(mapping.range)) note_alias();
  }
}

void notice_mapped_writes(const File& file) {
  // Among threads, a write to the mapping is no step. POSIX lets the time change as late as `msync`.
  if (!file.was_mapped || !alone()) return;
  for (Mapping& mapping : all())
    if (mapping.file == &file) notice_writes(mapping);
}

long map_memory(const SystemCall& call) {
  const Word size = round_up(call[1], page_size);
  const int protection = call.integer(2);
  const int flags = call.integer(3);
  const bool is_anonymous = (flags & MAP_ANONYMOUS) != 0;
  const bool is_fixed = (flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != 0;
  if (is_anonymous)
    change_own_kernel_state();
  else
    change_kernel_state();
  if ((protection & PROT_EXEC) != 0) require_new_process();
  if (!is_anonymous && (flags & MAP_SHARED) != 0 && is_child_process())
    cut_run(calling_site(), GapKind::not_followed, {"a file that a child process maps"});

  SystemCall placed = call;
  if (!is_fixed)
    placed.arguments[0] = place_for(call, size);
  else if (pages_of(call).size != 0 && !before_change(pages_of(call)))
    cut_run(calling_site(), GapKind::fixed_mapping);
  const long result = placed.pass_on();
  if (result < 0) return result;

  const Range range = {static_cast<Word>(result), size};
  Word origin = range.address;
  if (is_fixed) {
    bool is_private = true;
    for_each_mapping_in(range, [&](const Mapping& old) {
      origin = old.origin;
      is_private &= is_unpublished(old);
    });
    remove_mappings(range);
    // An access that comes later here could have met the old pages.
    access_pages(range, Mode::write, is_private);
  } else {
    forget_pages(range);
  }
  File* file = is_anonymous ? nullptr : file_to_map(call.integer(4));
  check_aliases(all().push({.range = range,
                            .holds_data = file == nullptr && can_read(protection),
                            .protection = protection,
                            .is_shared = (flags & MAP_SHARED) != 0,
                            .file = file,
                            .offset = call[5],
                            .origin = origin,
                            .maker = current().id,
                            .tick = current_tick(),
                            .clock = new_clock()}));
  all().back().digest = digest_of(all().back());
  return result;
}

long unmap_memory(const SystemCall& call) {
  const Range range = pages_of(call);
  if (range.size == 0) return call.pass_on();
  before_change(range);
  const long result = call.pass_on();
  if (result == 0) remove_mappings(range);
  return result;
}

long protect_memory(const SystemCall& call) {
  const Range range = pages_of(call);
  if (range.size == 0) return call.pass_on();
  const int protection = call.integer(2);
  const bool is_own = before_change(range);
  const long result = call.pass_on();
  if (result != 0) return result;
  if (!is_own) change_protection(range, PROT_READ | PROT_WRITE, protection, false);
  for_each_mapping_in(range, [&](Mapping& mapping) {
    // A call that finds the protection in place has waited for the one that set it.
    acquire_from(mapping.clock);
    if (mapping.protection == protection) return;
    change_protection(mapping.range, mapping.protection, protection, is_unpublished(mapping));
    mapping.protection = protection;
    mapping.digest = digest_of(mapping);
    mapping.holds_data = mapping.file == nullptr && can_read(protection);
    mapping.clock = new_clock();
    check_aliases(mapping);
    const bool stays_unpublished = is_unpublished(mapping);
    release_into(mapping.clock);
    if (stays_unpublished) mapping.tick = current_tick();
  });
  return result;
}

long advise_on_memory(const SystemCall& call) {
  const int advice = call.integer(2);
  if (advice == MADV_FREE) add_assumption(AssumptionKind::freed_pages_stay);
  if (is_only_hint(advice)) return check_mapped(call[0], call[1]);
  if (is_about_children(advice)) {
    if (pages_of(call).size != 0) before_change(pages_of(call));
    return call.pass_on();
  }
  if (advice != MADV_DONTNEED) cut_run(calling_site(), GapKind::not_followed, {"advice such as MADV_REMOVE"});
  const Range range = pages_of(call);
  if (range.size == 0) return call.pass_on();
  const bool is_own = before_change(range);
  const long result = call.pass_on();
  if (result != 0) return result;
  const auto empty = [](Range pages, bool is_private) {
    access_pages(pages, Mode::write, is_private);
    clear_page_shadows(pages);
  };
  if (!is_own) empty(range, false);
  for_each_mapping_in(range, [&](const Mapping& mapping) {
    if (!mapping.is_shared) empty(mapping.range, is_unpublished(mapping));
  });
  return result;
}

long synchronize_memory(const SystemCall& call) {
  const int flags = call.integer(2);
  const bool asks_for_both = (flags & MS_SYNC) != 0 && (flags & MS_ASYNC) != 0;
  if (asks_for_both || (flags & ~(MS_SYNC | MS_ASYNC | MS_INVALIDATE)) != 0) return -EINVAL;
  change_kernel_state();
  // No run outlives the machine, so none need wait for the disk.
  const long result = check_mapped(call[0], call[1]);
  if (result == 0) notice_writes_in(pages_of(call));
  return result;
}

long lock_memory(const SystemCall& call) {
  const Word start = round_down(call[0], page_size);
  return check_mapped(start, call[0] - start + call[1]);
}

long lock_all_memory(const SystemCall& call) {
  const int flags = call.integer(0);
  const bool names_pages = (flags & (MCL_CURRENT | MCL_FUTURE)) != 0;
  return names_pages && (flags & ~(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT)) == 0 ? 0 : -EINVAL;
}

long move_break(const SystemCall& call) {
  require_new_process();
  return call.pass_on();
}

}  // namespace heddle::rt::inline kernel
