// Which atomic sections commute.
//
// A section is one step, and its footprint has to be known before it runs. So each site's *reach*, all that
// its section may read and write, is learnt as watched memory is: a section that goes beyond it reports the
// excess in `Trace::racing`, and the search starts over with that in `Test::watched`. While no run reports
// any, the reaches account for every behaviour.
#pragma once

#include "runtime/core/state.hpp"

namespace heddle::rt {

void reset_reaches();

/// The `exclusive` step of a section that begins at `site`.
Event section_step(SiteId site);
/// The one for a section about which nothing is known.
Event unbounded_section_step();

/// Makes `step`, which a section that began at `site` takes inside itself, part of the reach. Returns whether
/// that is news.
bool extend_reach(SiteId site, const Event& step);

}  // namespace heddle::rt
