#pragma once

#include <filesystem>

namespace heddle::inline support {

/// Removes all that the folder holds, even where the program has taken away its owner's permissions. It
/// follows no link. What cannot be removed stays.
void empty_folder(const std::filesystem::path& folder);

}  // namespace heddle::inline support
