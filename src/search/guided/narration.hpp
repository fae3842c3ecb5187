#pragma once

#include "search/guided/campaign.hpp"

namespace heddle::guided {

/// For the report: how near a goal came, what stood in the way, and the trace and refinements that led there.
Pursuit narrate(const Goal& goal, const Record& best, Workshop& workshop);

}  // namespace heddle::guided
