// The words in which every format says that a finding needs a thread to be held up.
#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"

namespace heddle::report {

/// Sentences. Empty if the finding has no `delay`.
std::vector<std::string> explain_delay(const Finding& finding);

}  // namespace heddle::report
