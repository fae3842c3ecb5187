#include "commands/output_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>

#include "support/check.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, int error) {
  throw UserError(fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

/// Returns the error, or 0.
int write_file(const fs::path& path, int mode, std::string_view bytes) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | mode, 0666);
  if (file < 0) return errno;
  int error = 0;
  while (!bytes.empty() && error == 0) {
    const ssize_t size = ::write(file, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) error = errno;
    bytes.remove_prefix(std::max<ssize_t>(size, 0));
  }
  return close(file) != 0 && error == 0 ? errno : error;
}

void put_in_place(const fs::path& file, const fs::path& target) {
  if (rename(file.c_str(), target.c_str()) != 0) cannot_write(target, errno);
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
  lock_ = open((path_ / ".heddle/lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) cannot_write(path_, errno);
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw UserError(
        fmt::format("another heddle is using {}; wait for it, or choose another --out", path_.string()));
  }
  std::ifstream names(list_path());
  for (std::string name; std::getline(names, name);)
    if (stays_inside(name)) written_.insert(name);
  // The compiler of a heddle that was killed may still be at work in a workshop of its own.
  std::error_code ignored;
  fs::remove_all(workshop().parent_path(), ignored);
  make_folders(workshop());
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(written_.empty() ? path_ / ".heddle" : workshop().parent_path(), ignored);
  close(lock_);
}

fs::path OutputFolder::workshop() const { return path_ / ".heddle/workshop" / std::to_string(getpid()); }

bool OutputFolder::is_free(const std::string& name) const {
  return written_.contains(name) || !fs::exists(fs::symlink_status(path_ / name));
}

void OutputFolder::require_free(const std::string& name) const {
  if (!is_free(name))
    throw UserError(fmt::format("{} was not written by heddle; move it, or choose another --out",
                                (path_ / name).string()));
}

fs::path OutputFolder::draft_of(std::string_view contents, const fs::path& target) const {
  fs::path draft = workshop() / "draft";
  if (const int error = write_file(draft, O_TRUNC, contents); error != 0) cannot_write(target, error);
  return draft;
}

void OutputFolder::write(const std::string& name, std::string_view contents) {
  adopt(draft_of(contents, path_ / name), name);
}

void OutputFolder::adopt(const fs::path& file, const std::string& name) {
  require_free(name);
  const fs::path target = path_ / name;
  make_folders(target.parent_path());
  if (written_.insert(name).second)
    if (const int error = write_file(list_path(), O_APPEND, name + "\n"); error != 0)
      cannot_write(target, error);
  put_in_place(file, target);
}

void OutputFolder::clear(const std::set<std::string>& kept) {
  std::string names;
  for (const fs::path name : std::exchange(written_, {})) {
    if (kept.contains(name)) {
      written_.insert(name);
      names += name.string() + "\n";
    } else {
      unlink((path_ / name).c_str());
      if (name.has_parent_path()) rmdir((path_ / name.parent_path()).c_str());
    }
  }
  put_in_place(draft_of(names, list_path()), list_path());
}

}  // namespace heddle::commands
