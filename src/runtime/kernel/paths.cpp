#include "runtime/kernel/paths.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>

namespace heddle::rt::inline kernel {
namespace {

/// As in Linux.
constexpr unsigned max_links = 40;

/// Empty unless the path leads to a folder.
Path resolve_folder(int start, const char* path) {
  const long folder = system_call(SYS_openat, start, *path != '\0' ? path : ".", O_PATH | O_DIRECTORY);
  if (folder < 0) return {};
  const Path resolved = path_of_descriptor(folder);
  system_call(SYS_close, folder);
  return resolved;
}

/// Where the last name starts, in a path that does not end in a slash.
Word start_of_last_name(std::string_view path) { return path.rfind('/') + 1; }

std::string_view without_final_slashes(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return path;
}

/// Follows every link but the last name's. If a folder on the way is missing, the call will fail there, and
/// that folder is the result.
Path resolve_entry(int start, std::string_view path) {
  Path folder(path);
  for (;;) {
    path = without_final_slashes(path);
    const Word split = start_of_last_name(path);
    const std::string_view name(path.data() + split, path.size() - split);
    const bool names_folder = name.empty() || name == "." || name == "..";
    folder.truncate(names_folder ? path.size() : split);
    Path resolved = resolve_folder(start, folder.c_str());
    if (!resolved.view().empty()) return names_folder ? resolved : resolved /= name;
    if (split == 0 || path == "/") return {};
    path.remove_suffix(name.size());
  }
}

}  // namespace

void Path::append(std::string_view text) {
  if (size_ + text.size() >= sizeof text_) {
    truncate(0);
    return;
  }
  std::memcpy(text_ + size_, text.data(), text.size());
  size_ += text.size();
  text_[size_] = '\0';
}

Path& Path::operator/=(std::string_view name) {
  if (!view().ends_with('/')) append("/");
  if (size_ != 0) append(name);
  return *this;
}

Path& Path::operator+=(std::string_view text) {
  if (size_ != 0) append(text);
  return *this;
}

Path Path::parent() const {
  Path folder = *this;
  folder.truncate(std::max<Word>(without_final_slashes(view()).rfind('/'), 1));
  return folder;
}

bool Path::read_link(long folder, const char* name) {
  const long size = system_call(SYS_readlinkat, folder, name, text_, sizeof text_);
  if (size < 0) return false;
  size_ = static_cast<Word>(size) < sizeof text_ ? size : 0;
  text_[size_] = '\0';
  return true;
}

void Path::truncate(Word size) {
  size_ = std::min(size, size_);
  text_[size_] = '\0';
}

std::string_view ResolvedFolder::of(const char* folder) {
  if (text_[0] == '\0') std::snprintf(text_, sizeof text_, "%s", resolve_folder(AT_FDCWD, folder).c_str());
  return text_;
}

std::string_view scratch_folder() {
  static constinit ResolvedFolder scratch;
  return scratch.of(channel->setup.scratch);
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.empty() || !path.starts_with(folder)) return false;
  return path.size() == folder.size() || path[folder.size()] == '/' || folder == "/";
}

Path path_of_descriptor(long descriptor) {
  char link[sizeof "/proc/thread-self/fd/-9223372036854775808"];
  std::snprintf(link, sizeof link, "/proc/thread-self/fd/%ld", descriptor);
  Path path;
  path.read_link(AT_FDCWD, link);
  return path;
}

Path resolve(int folder, std::string_view path, Change change) {
  if (path.size() >= wire::max_path) return {};
  Path entry = resolve_entry(folder, path);
  if (change == Change::name) return entry;
  for (unsigned links = 0; links <= max_links; links++) {
    Path target;
    if (!target.read_link(AT_FDCWD, entry.c_str())) return entry;
    entry.truncate(start_of_last_name(entry.view()));
    if (!target.view().starts_with('/')) target = entry /= target.view();
    if (target.view().empty()) return {};
    entry = resolve_entry(AT_FDCWD, target.view());
  }
  // The links form a loop, and the call will fail.
  return entry;
}

Ruling rule_on(Change change, const Path& path) { return rule_on(change, path.view(), scratch_folder()); }

Path at_home(std::string_view path) { return Path(channel->setup.home) /= path; }

}  // namespace heddle::rt::inline kernel
