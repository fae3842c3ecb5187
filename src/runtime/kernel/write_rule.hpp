// What the guard against side effects lets a program change. The rule makes no system call.
#pragma once

#include <cstdint>
#include <string_view>

namespace heddle::rt::inline kernel {

enum class Change : std::uint8_t {
  /// Writes to the file that the path leads to, through a symbolic link if need be.
  content,
  /// Makes, removes or replaces the entry in its folder.
  name,
};

enum class Ruling : std::uint8_t {
  in_scratch,
  /// Outside the scratch folder, but nothing changes.
  harmless,
  refused,
};

inline constexpr std::string_view null_device = "/dev/null";

/// Both paths are absolute, with no `..` and no symbolic link in them. `path` is empty if it is not known.
constexpr Ruling rule_on(Change change, std::string_view path, std::string_view scratch) {
  const bool is_below = !scratch.empty() && path.size() > scratch.size() + 1 && path.starts_with(scratch) &&
                        path[scratch.size()] == '/';
  if (is_below) return Ruling::in_scratch;
  // Opening a folder for writing fails.
  const bool is_scratch = !scratch.empty() && path == scratch;
  return change == Change::content && (path == null_device || is_scratch) ? Ruling::harmless
                                                                          : Ruling::refused;
}

}  // namespace heddle::rt::inline kernel
