#include "runtime/sync/section.hpp"

#include <ranges>

#include "runtime/base/containers.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

struct OldWord {
  Range range;
  Word value;
  Shadow shadow;
};

constinit Buffer<OldWord, 1 << 16> old_words;
constinit bool can_undo = false;

SyncPoint& all_sections() { return point_at(layout::pseudo_object(layout::Pseudo::atomic_sections).address); }

}  // namespace

void begin_section_log() {
  old_words.clear();
  can_undo = true;
  // So the first write to each byte comes to the runtime.
  revoke_tags();
}

void log_section_write(Range range) {
  for (Word at = range.address; at < range.end() && can_undo && !alone(); at += sizeof(Word)) {
    const Range word = {at, std::min<Word>(sizeof(Word), range.end() - at)};
    old_words.push({word, static_cast<Word>(peek(nullptr, word)), read_shadow(word)});
    can_undo = !old_words.full();
  }
}

void forbid_section_undo() { can_undo = false; }

bool undo_section() {
  if (!can_undo || alone()) return false;
  current->atomic_depth = 0;
  for (const OldWord& old : std::views::reverse(old_words)) {
    poke(nullptr, old.range, old.value);
    write_shadow(old.range, old.shadow);
  }
  release_into(all_sections().clock);
  return true;
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

HEDDLE_EXPORT void __VERIFIER_atomic_begin() {
  if (!running()) return;
  if (current->atomic_depth == 0) {
    take_step(calling_site(),
              step_on_name({all_sections().address, 1}, EventKind::exclusive, Access::everything));
    acquire_from(all_sections().clock);
  }
  current->atomic_depth++;
}

HEDDLE_EXPORT void __VERIFIER_atomic_end() {
  if (!running() || current->atomic_depth == 0) return;
  if (--current->atomic_depth == 0) release_into(all_sections().clock);
}
