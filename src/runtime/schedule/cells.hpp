// Steps on cells, under `Semantics::reads_from`: what each reads, and which accesses cannot be such steps.
//
// A search by reads-from needs each step on a cell to touch that cell alone, and to depend on no write but
// the one that it reads. Where a run shows otherwise, it asks for the memory to be *ordered*. From the next
// run on, steps there are not `on_cell`, read the last write, and conflict as all other steps do.
#pragma once

#include "runtime/memory/histories.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

struct CellSteps : RunPart<CellSteps> {
  /// The running thread is in a library call that is one step, so it can take no other.
  bool is_in_call = false;
  bool has_weak_order = false;
  /// Of calls on the kernel's or a library's state.
  ThreadId first_caller = ThreadId::none;
  bool has_several_callers = false;
  /// Why some atomic access or section is ordered, as a clause; null if none is.
  const char* obstacle = nullptr;
};

/// Whether the running thread's next step, a load or store of `range`, is `on_cell`.
bool claim_cell(abi::Site site, Range range, MemoryOrder order);
/// For any other step that it is about to take.
void note_step_off_cells(abi::Site site, const Event& step);

/// Whether a pending step can pass over so many writes.
bool can_miss(const Event& step, std::uint32_t missed);

/// Begins a step on a cell whose memory holds `held`, and names the step's source.
Cell& enter_cell(abi::Site site, Event& step, Range range, Value held);
/// Ends the run if the step is an update, and another has read the same write.
Write& write_cell(Cell& cell, const Event& step, Value value);

/// For an access that is about to be made, and is no step on a cell of that size. Takes a step on each
/// contested cell in the range, so that the search can try each write as the last.
void settle_contested_cells(abi::Site site, Range range, Mode mode, bool is_step);

inline void before_access(abi::Site site, Range range, Mode mode) {
  if (part<Histories>().contested != 0) settle_contested_cells(site, range, mode, false);
}

/// The same for code that may read any pointer.
void settle_cells_with_pointers(abi::Site site);

/// The running thread's events from `first` on are a loop iteration that changed nothing. For a store, that
/// depends on the write before it.
void note_idle_stores(std::uint32_t first);
/// The thread now waits for a change to what those events read.
void mark_idle_steps(std::uint32_t first);

/// Asks for the cells in the range to be ordered if several writes could be their last.
void order_contested_cells(Range range);

/// The running thread makes an atomic access with this order.
void note_memory_order(abi::Site site, MemoryOrder order);

}  // namespace heddle::rt::inline schedule
