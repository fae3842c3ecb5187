#include "runtime/access/reuse.hpp"

#include "runtime/schedule/fault_choice.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline access {
namespace {

using Entry = FreedBlocks::Entry;
using Epoch = FreedBlocks::Epoch;

Epoch this_epoch() { return {current().rank, current_clock()[current().rank]}; }
bool is_past(Epoch epoch) { return alone() || epoch.tick <= current_clock()[epoch.rank]; }
Word key_for(Word size, const Thread& thread) { return size * max_threads + thread.rank; }

/// The blocks that one allocation could get.
class Candidates {
 public:
  static constexpr unsigned capacity = 4;

  Candidates(Word size, Word alignment) : size_(size), alignment_(alignment) {
    add_those_of(current());
    add_family_of(*thread_named(ThreadId::main));
  }

  [[nodiscard]] std::span<Entry* const> all() const { return {entries_, count_}; }

 private:
  void add_those_of(const Thread& thread) {
    Entry* entry = part<FreedBlocks>().latest.get(key_for(size_, thread));
    for (; entry != nullptr && count_ < capacity; entry = entry->earlier) {
      const bool is_known_to_be_free = is_past(entry->freed) && !(entry->reused && is_past(*entry->reused));
      if (!is_known_to_be_free || entry->block->address % std::max<Word>(alignment_, 1) != 0) continue;
      entries_[count_] = entry;
      count_++;
    }
  }

  /// Parents before children, in an order that does not depend on the schedule.
  void add_family_of(const Thread& parent) {
    if (&parent != &current()) add_those_of(parent);
    for (std::uint16_t ordinal = 0; ordinal < parent.child_count; ordinal++)
      add_family_of(child_of(parent, ordinal));
  }

  Word size_;
  Word alignment_;
  Entry* entries_[capacity] = {};
  unsigned count_ = 0;
};

/// Null if another thread has got the block first.
Object* take(Entry& entry) {
  const Range name = layout::pseudo_object(layout::Pseudo::freed_blocks);
  perform(calling_site(), {.kind = EventKind::call, .accesses = {bookkeeping(name, Mode::write)}},
          [](Operation& operation) { operation.event().flags |= Event::check; });
  if (entry.reused) return nullptr;
  entry.reused = this_epoch();
  return entry.block;
}

}  // namespace

void note_freed(Object& block) {
  if (!tries_fault(Fault::reused_address) || block.origin != Origin::heap) return;
  Entry*& latest = part<FreedBlocks>().latest[key_for(block.size, current())];
  latest = &run_arena().copy(Entry{.block = &block, .freed = this_epoch(), .earlier = latest});
}

Object* block_to_reuse(Word size, Word alignment) {
  if (!tries_fault(Fault::reused_address)) return nullptr;
  add_assumption(AssumptionKind::reuse_follows_free, {.number = Candidates::capacity});
  const Candidates candidates(size, alignment);
  for (Entry* entry : candidates.all())
    if (has_fault(calling_site(), Fault::reused_address)) return take(*entry);
  return nullptr;
}

}  // namespace heddle::rt::inline access
