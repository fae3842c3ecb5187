#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace heddle::inline support {

/// Throws `UserError` if the path is no readable, regular file, or is larger than `limit`.
std::string read_file(const std::filesystem::path& path, std::size_t limit = SIZE_MAX);

/// Throws `UserError`, with the cause, unless the path is a regular file that can be read.
void require_file(const std::filesystem::path& path);

/// A hash that tells versions apart, and is no defence against forgery. Files hold it, so it never changes.
std::string digest_of(std::string_view bytes);
/// None if the file cannot be read.
std::optional<std::string> hash_of_file(const std::filesystem::path& path);

/// A new folder under the system's temporary one, which is removed with all its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace heddle::inline support
