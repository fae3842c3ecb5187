// Which atomic sections commute.
//
// A section is one step, and its footprint has to be known before it runs. So the footprint of each site, all
// that its sections may read and write, is learnt as watched memory is: a section that goes beyond it reports
// the excess in `Trace::section_overruns`, and the search starts over with that in `WatchSet::sections`.
// While no run reports any, the footprints account for every behaviour.
#pragma once

#include "runtime/base/process.hpp"
#include "runtime/symbolic/expressions.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

struct SectionFootprints : RunPart<SectionFootprints> {
  /// Whether the effects that earlier runs worked out have been checked against this run's watch set.
  /// A write of the running section. The end of an object's life has no old value.
  struct Written {
    Range name;
    bool has_old_value = false;
    Value old_value = {};
  };

  bool is_cache_checked = false;
  RunBuffer<Written, Word{1} << 28> writes;
  /// By address, the size of the write that has been compared.
  RunMap<Word> first_sizes;
};

/// Of a section that begins at `site`.
Effect effect_of_section(SiteId site);
/// Of a section about which nothing is known.
Effect unbounded_section_effect();

/// Makes `step`, which a section that began at `site` takes inside itself, part of the footprint. Returns
/// whether the footprint lacked it.
bool extend_footprint(SiteId site, const Event& step);

/// Under `Semantics::reads_from`, a write that leaves a section's memory as it was counts as a read, until
/// some run of that site shows a change. The first is called before each write, and the second as the section
/// ends.
void note_old_value(Range range);
void extend_footprint_by_changes(SiteId site);

}  // namespace heddle::rt::inline schedule
