// Files as other systems name them.
#pragma once

#include <cctype>
#include <filesystem>
#include <string>

namespace heddle::inline support {

/// With its dot. Where case does not count in names, `.CPP` is as good as `.cpp`.
inline std::string lower_case_suffix(const std::filesystem::path& file) {
  std::string suffix = file.extension();
  for (char& letter : suffix) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return suffix;
}

/// In archives and on other systems' disks, macOS keeps the attributes of `NAME` in a file `._NAME`.
inline bool is_macos_side_file(const std::filesystem::path& file) {
  return file.filename().native().starts_with("._");
}

}  // namespace heddle::inline support
