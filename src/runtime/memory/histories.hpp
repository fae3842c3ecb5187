// The writes of each cell, in modification order, so that a read can take one that is not the last. Real
// memory holds the last. Histories are kept only under `Semantics::reads_from`, and only of accesses that are
// steps.
//
// A write that is no step has no entry. It happens after all accesses that are in the history and before all
// later ones, or else it races and becomes a step. So it only changes the value of the last entry.
#pragma once

#include <bit>

#include "runtime/memory/clocks.hpp"
#include "runtime/memory/lines.hpp"
#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline memory {

struct Write {
  Value value;
  /// None for the value that the cell had before its first step.
  EventId event = EventId::none;
  /// Of the thread that wrote.
  std::uint16_t rank = 0;
  std::uint32_t tick = 0;
  Time time = 0;
  /// It read the write before it, and nothing may come between the two.
  bool is_update = false;
  /// What a read that acquires learns.
  Clock released;
};

/// A list in the run's arena.
template <class T>
class ArenaList {
 public:
  [[nodiscard]] std::span<T> view() const { return {items_, size_}; }
  [[nodiscard]] std::uint32_t size() const { return size_; }

  void insert(std::uint32_t position, T item) {
    if (size_ == capacity_) grow();
    std::copy_backward(items_ + position, items_ + size_, items_ + size_ + 1);
    items_[position] = item;
    size_++;
  }

  void push(T item) { insert(size_, item); }

  template <class Predicate>
  void remove_if(Predicate predicate) {
    size_ = std::remove_if(items_, items_ + size_, predicate) - items_;
  }

 private:
  static constexpr std::uint32_t first_capacity = 4;

  void grow() {
    capacity_ = std::max(first_capacity, 2 * capacity_);
    T* larger = run_arena().make_uninitialized<T>(capacity_);
    std::copy_n(items_, size_, larger);
    items_ = larger;
  }

  T* items_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

/// The bytes that some step loads or stores at once.
struct Cell {
  static constexpr Word max_size = sizeof(Bits);

  Range range;
  /// Never empty.
  ArenaList<Write*> writes;
  /// Those that could be last in another run with the same reads-from: none of them happens before another
  /// write, or is read by an update.
  ArenaList<Write*> could_be_last;
  /// Each thread's tick at its last access and at its last write.
  Clock accessed;
  Clock written;
  /// For each thread, how many writes there were when it last looked which is the last.
  Clock looked;
  bool has_unordered_writes = false;
  bool has_idle_store = false;
  /// Cells of other sizes that share bytes with it.
  ArenaList<Cell*> overlapping;
  /// Another that starts at the same address.
  Cell* next = nullptr;

  [[nodiscard]] bool is_contested() const { return could_be_last.size() > 1; }
  /// The write that a step with that `Move::missed` reads or replaces.
  [[nodiscard]] Write& write_behind(std::uint32_t missed) const {
    return *writes.view()[writes.size() - 1 - missed];
  }
  /// Whether a new write can go before the last `missed` ones.
  [[nodiscard]] bool has_room_before(std::uint32_t missed) const {
    return missed == 0 || !write_behind(missed - 1).is_update;
  }
};

struct Histories : RunPart<Histories> {
  RunMap<Cell*> by_address;
  RunBuffer<Cell*, wire::max_events> all;
  /// How many cells are contested.
  std::uint32_t contested = 0;
};

/// Null unless a step has accessed exactly these bytes.
Cell* find_cell(Range range);
/// The same, for a cell that may be new. `held` is what the memory holds.
Cell& cell_holding(Range range, Value held);

/// Adds a write of the running thread before the last `missed` ones.
Write& add_write(Cell& cell, std::uint32_t missed, const Write& write);

/// Calls `visit(cell)` for each cell that shares bytes with `range`.
template <class Visit>
void for_each_cell(Range range, Visit visit) {
  const Word first = range.address - std::min(range.address, Cell::max_size - 1);
  for_each_line({first, range.end() - first}, [&](const Line& line, Word bytes) {
    for (Word starts = line.cell_starts & bytes; starts != 0; starts &= starts - 1) {
      const Word start = line.address + std::countr_zero(starts);
      for (Cell* cell = part<Histories>().by_address.get(start); cell != nullptr; cell = cell->next)
        if (cell->range.overlaps(range)) visit(*cell);
    }
  });
}

bool has_contested_cell(Range range);

}  // namespace heddle::rt::inline memory
