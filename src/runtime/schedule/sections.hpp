// SV-COMP's atomic sections.
//
// A thread may stop inside one, most often at an assumption. The other threads must neither see the section
// half done nor be kept from running on, so what the section wrote is put back.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/memory/clocks.hpp"
#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline schedule {

struct Section;

struct Sections : RunPart<Sections> {
  struct OfThread {
    /// The outermost section that the thread is in, if `depth` is not 0.
    Section* section = nullptr;
    std::uint32_t depth = 0;
  };

  struct OldWord {
    Range range;
    Word value;
    Shadow shadow;
  };

  /// Data races are defined by the order of all sections. Under `Semantics::fresh_reads`, the steps inside a
  /// section say what it touches.
  bool learns_footprints = !looks_for(FindingKind::data_race) && !semantics().fresh_reads;
  /// Whether sections order each other as one lock would, whatever they touch.
  bool are_all_ordered = !learns_footprints;
  /// What every section has released.
  ClockId all_clock = new_clock();

  PerThread<OfThread> threads;
  RunBuffer<Section*, 1 << 20> all;
  RunMap<Section*> by_site;

  /// What the running section has overwritten.
  RunBuffer<OldWord, 1 << 16> undo_log;
  bool can_undo = false;
};

inline bool in_section() {
  return !part<Sections>().all.empty() && part<Sections>().threads[current()].depth > 0;
}

/// Sections nest.
void begin_section();
void end_section();

/// For a step that the running thread's section takes inside itself.
void note_step_in_section(const Event& step);
/// The section has met something that no footprint foretold, so the search will start over. Until then
/// sections order each other, so that the memory which they protect does not come to be watched.
void order_all_sections();

/// As a section, or the next part of one that blocked, begins.
void begin_section_log();
/// Before the section writes to `range`.
void log_section_write(Range range);
/// The section has done something other than to read and write memory.
inline void forbid_section_undo() { part<Sections>().can_undo = false; }
/// Leaves the running thread's section as if it had done nothing. False if that cannot be.
bool undo_section();

}  // namespace heddle::rt::inline schedule
