#include "engine/output_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "trace/check.hpp"

namespace heddle {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, int error) {
  throw UserError(fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

/// Returns the error, or 0.
int write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = ::write(file, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return errno;
    bytes.remove_prefix(std::max<ssize_t>(size, 0));
  }
  return 0;
}

void make_folders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) cannot_write(folder, error.value());
}

bool stays_inside(const fs::path& name) {
  return !name.empty() && name.is_relative() && std::ranges::find(name, "..") == name.end();
}

}  // namespace

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw UserError("--out needs the name of a folder");
  make_folders(path_);
  make_folders(path_ / ".heddle");
  const fs::path list = path_ / ".heddle/written";
  list_ = open(list.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (list_ < 0) cannot_write(list, errno);
  if (flock(list_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(list_);
    throw UserError(
        fmt::format("another heddle is using {}; wait for it, or choose another --out", path_.string()));
  }
  std::ifstream names(list);
  for (std::string name; std::getline(names, name);)
    if (stays_inside(name)) written_.insert(name);
  fs::remove_all(workshop());
  make_folders(workshop());
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(workshop(), ignored);
  if (written_.empty()) {
    fs::remove(path_ / ".heddle/written", ignored);
    rmdir((path_ / ".heddle").c_str());
  }
  close(list_);
}

bool OutputFolder::is_free(const std::string& name) const {
  return written_.contains(name) || !fs::exists(fs::symlink_status(path_ / name));
}

void OutputFolder::require_free(const std::string& name) const {
  if (!is_free(name))
    throw UserError(fmt::format("{} was not written by heddle; move it, or choose another --out",
                                (path_ / name).string()));
}

void OutputFolder::write(const std::string& name, std::string_view contents) {
  const fs::path draft = workshop() / "draft";
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) cannot_write(path_ / name, errno);
  int error = write_all(file, contents);
  if (close(file) != 0 && error == 0) error = errno;
  if (error != 0) cannot_write(path_ / name, error);
  adopt(draft, name);
}

void OutputFolder::adopt(const fs::path& file, const std::string& name) {
  require_free(name);
  const fs::path target = path_ / name;
  make_folders(target.parent_path());
  list(name);
  if (rename(file.c_str(), target.c_str()) != 0) cannot_write(target, errno);
}

void OutputFolder::clear(const std::string& kept) {
  const bool keeps = written_.erase(kept) != 0;
  for (const fs::path name : written_) {
    unlink((path_ / name).c_str());
    if (name.has_parent_path()) rmdir((path_ / name.parent_path()).c_str());
  }
  written_.clear();
  if (ftruncate(list_, 0) != 0) cannot_write(path_ / ".heddle/written", errno);
  if (keeps) list(kept);
}

void OutputFolder::list(const std::string& name) {
  if (!written_.insert(name).second) return;
  if (const int error = write_all(list_, name + "\n"); error != 0) cannot_write(path_ / name, error);
}

}  // namespace heddle
