// Which atomic sections commute.
//
// A section is one step, and its footprint has to be known before it runs. So the footprint of each site, all
// that its sections may read and write, is learnt as watched memory is: a section that goes beyond it reports
// the excess in `Trace::section_overruns`, and the search starts over with that in `WatchSet::sections`.
// While no run reports any, the footprints account for every behaviour.
#pragma once

#include "runtime/base/process.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline schedule {

struct SectionFootprints : RunPart<SectionFootprints> {
  /// Whether the effects that earlier runs worked out have been checked against this run's watch set.
  bool is_cache_checked = false;
};

/// Of a section that begins at `site`.
Effect effect_of_section(SiteId site);
/// Of a section about which nothing is known.
Effect unbounded_section_effect();

/// Makes `step`, which a section that began at `site` takes inside itself, part of the footprint. Returns
/// whether the footprint lacked it.
bool extend_footprint(SiteId site, const Event& step);

}  // namespace heddle::rt::inline schedule
