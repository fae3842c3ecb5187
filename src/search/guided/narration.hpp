#pragma once

#include "search/guided/campaign.hpp"

namespace heddle::search::guided {

/// For the report: how near a goal came, what stood in the way, and the trace and refinements that led there.
TargetStatus narrate(const Goal& goal, const Record& best, Workshop& workshop);

}  // namespace heddle::search::guided
