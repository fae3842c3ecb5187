#include "runtime/schedule/access_log.hpp"

#include <algorithm>
#include <ranges>

#include "runtime/memory/bytes.hpp"
#include "runtime/memory/objects.hpp"
#include "runtime/memory/shadows.hpp"

namespace heddle::rt::inline schedule {
namespace {

Word value_mask(Word bytes) { return static_cast<Word>(mask_of(8 * bytes)); }

/// Compares the bytes in `mask`.
bool differs_now(const AccessLog::Entry& entry, Word mask) {
  if (read_shadow(entry.range) != entry.shadow) return true;
  return entry.shadow == 0 && ((static_cast<Word>(peek(nullptr, entry.range)) ^ entry.value) & mask) != 0;
}

bool is_outdated(const AccessLog::Entry& entry) {
  const Object* object = object_meant_by(entry.range.address);
  return (object != nullptr && object->life != Life::alive) || differs_now(entry, ~Word{0});
}

}  // namespace

bool AccessLog::add(const Entry& entry) {
  if (size_ == capacity) return false;
  if (entries_ == nullptr) entries_ = run_arena().make_uninitialized<Entry>(capacity);
  entries_[size_] = entry;
  size_++;
  return true;
}

Word AccessLog::already_written(unsigned from, unsigned position) const {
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

unsigned AccessLog::net_changes(unsigned from, std::span<Range> changed) const {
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

bool AccessLog::gives_up_a_lock(unsigned from) const {
  for (unsigned i = from; i < size_; i++) {
    if (entries_[i].kind != Kind::unlock) continue;
    const auto takes_it = [&](const Entry& entry) {
      return entry.kind == Kind::lock && entry.range == entries_[i].range;
    };
    if (std::ranges::none_of(between(from, i), takes_it)) return true;
  }
  return false;
}

bool AccessLog::repeats(unsigned from, unsigned again) const {
  const auto same = [](const Entry& a, const Entry& b) {
    return a.kind == b.kind &&
           (a.kind != Kind::read || (a.shadow == b.shadow && (a.shadow != 0 || a.value == b.value)));
  };
  return size_ - again <= again - from &&
         std::ranges::equal(between(again, size_), between(from, from + size_ - again), same);
}

bool AccessLog::last_read_differs(Range range, Word value) const {
  for (const Entry& entry : std::views::reverse(since(0)))
    if (entry.kind == Kind::read && entry.range == range) return entry.value != value;
  return false;
}

void AccessLog::keep_outside_reads(unsigned from) {
  for (unsigned i = from; i < size_; i++)
    if (entries_[i].kind == Kind::read && already_written(from, i) == value_mask(entries_[i].range.size))
      entries_[i].kind = Kind::dropped;
  // A write of what was there already stays idle only until another thread writes something else.
  for (unsigned end = size_; end > from; end--) {
    Entry& entry = entries_[end - 1];
    if (entry.kind == Kind::write && already_written(from, end - 1) == 0) entry.kind = Kind::read;
  }
}

bool AccessLog::is_stale(unsigned from) const {
  return std::ranges::any_of(
      since(from), [](const Entry& entry) { return entry.kind == Kind::read && is_outdated(entry); });
}

bool AccessLog::would_differ(unsigned from, unsigned to) const {
  for (unsigned i = from; i < to; i++) {
    const Entry& entry = entries_[i];
    if (entry.kind != Kind::read && entry.kind != Kind::write) continue;
    if (already_written(from, i) != value_mask(entry.range.size) && is_outdated(entry)) return true;
  }
  return false;
}

}  // namespace heddle::rt::inline schedule
