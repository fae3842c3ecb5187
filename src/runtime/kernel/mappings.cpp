#include "runtime/kernel/mappings.hpp"

#include <sys/mman.h>

#include "runtime/base/layout.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/tags.hpp"

namespace heddle::rt::inline kernel {
namespace {

Mapping* mapping_around(Range range) {
  for (Mapping& mapping : part<Mappings>().all)
    if (mapping.range.address <= range.address && range.end() <= mapping.range.end()) return &mapping;
  return nullptr;
}

}  // namespace

Mappings::~Mappings() {
  for (const Mapping& mapping : all) system_call(SYS_munmap, mapping.range.address, mapping.range.size);
}

long map_memory(const SystemCall& call) {
  const Word size = round_up(call[1], page_size);
  const int protection = call.integer(2);
  const int flags = call.integer(3);
  const bool is_anonymous = (flags & MAP_ANONYMOUS) != 0;
  if (!is_anonymous) note_unfollowed_read(call.integer(4));
  if ((protection & PROT_EXEC) != 0) require_new_process();
  if ((flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != 0) {
    if (mapping_around({call[0], size}) == nullptr) cut_run(calling_site(), GapKind::fixed_mapping);
    return call.pass_on();
  }

  SystemCall placed = call;
  Word& used = part<Mappings>().threads[current()].bytes_used;
  const Word with_guard_page = size + page_size;
  if (with_guard_page <= layout::mappings_of_thread - used) {
    placed.arguments[0] = layout::mappings + index(current().id) * layout::mappings_of_thread + used;
    used += with_guard_page;
  }
  const long result = placed.pass_on();
  const bool holds_data = is_anonymous && (protection & PROT_READ) != 0;
  if (result > 0) part<Mappings>().all.push({{static_cast<Word>(result), size}, holds_data});
  return result;
}

long change_mapping(const SystemCall& call) {
  // Other advice changes only how fast things go.
  if (call.number == SYS_madvise && call[2] != MADV_DONTNEED) return 0;
  const Range range = {call[0], call[1]};
  Mapping* mapping = mapping_around(range);
  if (mapping == nullptr) {
    require_new_process();
    unprotect(range);
  } else if (call.number == SYS_munmap || (call.number == SYS_mprotect && (call[2] & PROT_READ) == 0)) {
    mapping->holds_data = false;
  }
  revoke_tags();
  return call.pass_on();
}

long move_break(const SystemCall& call) {
  require_new_process();
  return call.pass_on();
}

}  // namespace heddle::rt::inline kernel
