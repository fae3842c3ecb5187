#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"

namespace heddle::commands {

/// The folder of `--out`. It may hold the user's files too, and the user may edit heddle's. So
/// `.heddle/written` lists the name and the digest of each file that heddle wrote, and only a file that still
/// has its digest is ever removed or replaced. A listed file that has changed stays where it is until heddle
/// needs its name, and is then *set aside*: moved to a new folder. Release 0.1.0 listed no digests, so any of
/// its files may have changed, and all are set aside.
///
/// A file is listed before it is made, and appears whole or not at all. One heddle at a time has the folder.
/// Each failure is a `UserError`.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path path);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// An empty folder on the same disk, for files that are not ready.
  [[nodiscard]] std::filesystem::path drafts_folder() const;
  /// Empty if no file has been set aside.
  [[nodiscard]] const std::string& set_aside_folder() const { return set_aside_folder_; }

  /// Treats a file that the check reads as if it had changed, so that it is never lost.
  void protect(const std::filesystem::path& input);

  [[nodiscard]] bool has(const std::string& name) const;
  /// Throws if a file that heddle did not write has that name.
  void require_free(const std::string& name) const;
  /// `name`, or `name-1` and so on if that is taken by something that heddle cannot put files in.
  [[nodiscard]] std::string usable_subfolder(const std::string& name) const;

  void write(const std::string& name, std::string_view contents);
  /// Moves a file from the drafts folder to its place.
  void adopt(const std::filesystem::path& file, const std::string& name, const std::string& digest);
  /// Removes what earlier checks wrote, but for those `kept`.
  void clear(const std::set<std::string>& kept);
  /// Sets aside the listed file of that name, if there is one.
  void set_aside(const std::string& name);

 private:
  /// What a file may hold. There are two while it is being replaced, and none if release 0.1.0 wrote it.
  using Digests = std::vector<std::string>;

  [[nodiscard]] std::filesystem::path list_path() const { return path_ / ".heddle/written"; }
  void read_list();
  void write_list() const;
  void remove_old_drafts() const;

  /// Empty unless the name is that of a regular file.
  [[nodiscard]] std::string digest_at(const std::string& name) const;
  [[nodiscard]] bool is_input(const std::string& name) const;
  [[nodiscard]] bool may_lose(const std::string& name, const std::string& digest) const;
  void remove_empty_parents(const std::filesystem::path& name) const;

  std::filesystem::path path_;
  Descriptor lock_;
  std::map<std::string, Digests> written_;
  /// Canonical paths.
  std::set<std::filesystem::path> inputs_;
  std::string set_aside_folder_;
};

}  // namespace heddle::commands
