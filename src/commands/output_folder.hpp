#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "support/process.hpp"

namespace heddle::commands {

/// The folder of `--out`. It may hold the user's files too, so `.heddle/written` lists heddle's, and no other
/// is ever replaced or removed. A name is listed before its file is made, and a file appears whole or not at
/// all. One heddle at a time has the folder. Each failure is a `UserError`.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path path);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// An empty folder on the same disk, for files that are not ready.
  [[nodiscard]] std::filesystem::path drafts_folder() const;

  /// Whether no file of the user's has that name.
  [[nodiscard]] bool is_free(const std::string& name) const;
  void require_free(const std::string& name) const;
  void write(const std::string& name, std::string_view contents);
  /// Moves a file from the drafts folder to its place.
  void adopt(const std::filesystem::path& file, const std::string& name);
  /// Removes what earlier checks wrote, but for those `kept`.
  void clear(const std::set<std::string>& kept);

 private:
  [[nodiscard]] std::filesystem::path list_path() const { return path_ / ".heddle/written"; }
  [[nodiscard]] std::filesystem::path draft_of(std::string_view contents,
                                               const std::filesystem::path& target) const;

  std::filesystem::path path_;
  Descriptor lock_;
  std::set<std::string> written_;
};

}  // namespace heddle::commands
