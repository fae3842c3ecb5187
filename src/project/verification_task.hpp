#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "trace/finding_kind.hpp"
#include "trace/gap.hpp"

namespace heddle::project {

/// One property of a task in SV-COMP's task-definition format, versions 1.0 to 2.x.
struct VerificationTask {
  std::vector<std::string> files;
  /// Those that violate the property.
  FindingKinds kinds;
  std::vector<Assumption> assumptions;
};

inline constexpr std::size_t max_task_bytes = 1 << 20;

/// An empty `property` means the first that heddle can check. Paths start at `folder`. Throws `UserError`.
VerificationTask parse_task(const std::string& text, const std::filesystem::path& folder,
                            const std::string& property);
VerificationTask read_task(const std::filesystem::path& file, const std::string& property);

}  // namespace heddle::project
