#include "runtime/threads/journal.hpp"

#include <algorithm>

#include "runtime/memory/access.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/sync/sync_point.hpp"

namespace heddle::rt {
namespace {

Word value_mask(Word bytes) { return static_cast<Word>(mask_of(8 * bytes)); }

/// Compares the bytes in `mask`.
bool differs_now(const Journal::Entry& entry, Word mask) {
  if (read_shadow(entry.range) != entry.shadow) return true;
  return entry.shadow == 0 && ((static_cast<Word>(peek(nullptr, entry.range)) ^ entry.value) & mask) != 0;
}

}  // namespace

bool Journal::add(const Entry& entry) {
  if (size_ == capacity) return false;
  entries_[size_++] = entry;
  return true;
}

Word Journal::already_written(unsigned from, unsigned position) const {
  const Range range = entries_[position].range;
  Word mask = 0;
  for (const Entry& earlier : between(from, position)) {
    if ((earlier.kind != Kind::write && earlier.kind != Kind::birth) || !earlier.range.overlaps(range))
      continue;
    const Word first = std::max(earlier.range.address, range.address);
    mask |= value_mask(std::min(earlier.range.end(), range.end()) - first) << (8 * (first - range.address));
  }
  return mask;
}

unsigned Journal::net_changes(unsigned from, std::span<Range> changed) const {
  unsigned count = 0;
  for (unsigned i = from; i < size_ && count <= changed.size(); i++) {
    const Entry& entry = entries_[i];
    if (entry.kind != Kind::write) continue;
    const Word first_written = value_mask(entry.range.size) & ~already_written(from, i);
    if (first_written == 0 || !differs_now(entry, first_written)) continue;
    if (count < changed.size()) changed[count] = entry.range;
    count++;
  }
  return count;
}

bool Journal::gives_up_a_lock(unsigned from) const {
  for (unsigned i = from; i < size_; i++) {
    if (entries_[i].kind != Kind::unlock) continue;
    const auto takes_it = [&](const Entry& entry) {
      return entry.kind == Kind::lock && entry.range == entries_[i].range;
    };
    if (std::ranges::none_of(between(from, i), takes_it)) return true;
  }
  return false;
}

bool Journal::repeats(unsigned from, unsigned again) const {
  const auto same = [](const Entry& a, const Entry& b) {
    return a.kind == b.kind &&
           (a.kind != Kind::read || (a.shadow == b.shadow && (a.shadow != 0 || a.value == b.value)));
  };
  return size_ - again <= again - from &&
         std::ranges::equal(between(again, size_), between(from, from + size_ - again), same);
}

bool Journal::last_read_differs(Range range, Word value) const {
  for (unsigned i = size_; i-- > 0;)
    if (entries_[i].kind == Kind::read && entries_[i].range == range) return entries_[i].value != value;
  return false;
}

void Journal::keep_outside_reads(unsigned from) {
  for (unsigned i = from; i < size_; i++)
    if (entries_[i].kind == Kind::read && already_written(from, i) == value_mask(entries_[i].range.size))
      entries_[i].kind = Kind::dropped;
  // A write of what was there already stays idle only until another thread writes something else.
  for (unsigned i = size_; i-- > from;)
    if (entries_[i].kind == Kind::write && already_written(from, i) == 0) entries_[i].kind = Kind::read;
}

bool Journal::mark_polled_locks(unsigned from) const {
  bool noticeable = false;
  for (const Entry& entry : between(from, size_))
    if (entry.kind == Kind::lock) noticeable |= mark_polled(*pointer_to<SyncPoint>(entry.range.address));
  return noticeable;
}

bool Journal::is_stale(unsigned from) const {
  return std::ranges::any_of(between(from, size_), [](const Entry& entry) {
    if (entry.kind != Kind::read) return false;
    const Object* object = object_meant_by(entry.range.address);
    return (object != nullptr && object->life != Life::alive) || differs_now(entry, ~Word{0});
  });
}

}  // namespace heddle::rt
