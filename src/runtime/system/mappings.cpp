#include "runtime/system/mappings.hpp"

#include <sys/mman.h>

#include <cerrno>

#include "runtime/core/rewind.hpp"
#include "runtime/core/run.hpp"
#include "runtime/memory/lines.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/system/streams.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

/// Each thread maps into a part of its own, so that these addresses are as stable as the heap's.
constexpr Word area = 0x1110'0000'0000;
constexpr Word part_size = layout::gigabyte;

constinit Buffer<Mapping, 1 << 20> mappings;

Mapping* mapping_around(Range range) {
  for (Mapping& mapping : mappings)
    if (mapping.range.address <= range.address && range.end() <= mapping.range.end()) return &mapping;
  return nullptr;
}

long map(SystemCall call) {
  const Word size = round_up(call[1], page_size);
  const auto flags = static_cast<int>(call[3]);
  const bool anonymous = (flags & MAP_ANONYMOUS) != 0;
  if (!anonymous) note_unfollowed_read(static_cast<int>(call[4]));
  if ((call[2] & PROT_EXEC) != 0) spoil_process();
  if ((flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != 0) {
    if (mapping_around({call[0], size}) == nullptr) cut_run(calling_site(), GapKind::fixed_mapping);
    return call.pass_on();
  }
  if (size + page_size <= part_size - current->mapped_bytes) {
    call.arguments[0] = area + index(current->id) * part_size + current->mapped_bytes;
    current->mapped_bytes += size + page_size;
  }
  const long result = call.pass_on();
  if (result > 0) mappings.push({{static_cast<Word>(result), size}, anonymous && (call[2] & PROT_READ) != 0});
  return result;
}

long change(const SystemCall& call) {
  Mapping* mapping = mapping_around({call[0], call[1]});
  if (mapping == nullptr) {
    spoil_process();
    unprotect({call[0], call[1]});
  } else if (call.number == SYS_munmap || (call.number == SYS_mprotect && (call[2] & PROT_READ) == 0)) {
    mapping->holds_data = false;
  }
  revoke_tags();
  return call.pass_on();
}

}  // namespace

std::optional<long> mapping_call(const SystemCall& call) {
  switch (call.number) {
    case SYS_mmap: return map(call);
    case SYS_munmap:
    case SYS_mprotect: return change(call);
    case SYS_madvise: return call[2] == MADV_DONTNEED ? change(call) : 0;
    case SYS_msync: return 0;
    case SYS_mremap: cut_run(calling_site(), GapKind::remapping);
    case SYS_brk: return spoil_process(), call.pass_on();
    default: return std::nullopt;
  }
}

std::span<const Mapping> mappings_of_run() { return {mappings.begin(), mappings.end()}; }

void undo_mappings() {
  for (const Mapping& mapping : mappings) kernel(SYS_munmap, mapping.range.address, mapping.range.size);
  mappings.clear();
}

}  // namespace heddle::rt
