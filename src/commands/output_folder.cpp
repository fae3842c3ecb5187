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

/// The umask narrows these.
constexpr mode_t default_permissions = 0666;

[[noreturn]] void cannot_write(const fs::path& path, int error) {
  throw UserError(fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

/// Returns the error, or 0.
int write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(written);
  }
  return 0;
}

/// An error is reported as one of `shown_path`.
void write_file(const fs::path& path, int mode, std::string_view bytes, const fs::path& shown_path) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | mode, default_permissions);
  if (file < 0) cannot_write(shown_path, errno);
  const int error = write_all(file, bytes);
  const bool was_closed = close(file) == 0;
  if (error != 0) cannot_write(shown_path, error);
  if (!was_closed) cannot_write(shown_path, errno);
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
  lock_.reset(open((path_ / ".heddle/lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, default_permissions));
  if (lock_.get() < 0) cannot_write(path_, errno);
  const bool is_locked = flock(lock_.get(), LOCK_EX | LOCK_NB) == 0;
  if (!is_locked && errno == EWOULDBLOCK)
    throw UserError(
        fmt::format("another heddle is using {}; wait for it, or choose another --out", path_.string()));
  std::ifstream names(list_path());
  for (std::string name; std::getline(names, name);)
    if (stays_inside(name)) written_.insert(name);
  // The compiler of a heddle that was killed may still be at work in a drafts folder of its own.
  std::error_code ignored;
  fs::remove_all(drafts_folder().parent_path(), ignored);
  make_folders(drafts_folder());
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(written_.empty() ? path_ / ".heddle" : drafts_folder().parent_path(), ignored);
}

fs::path OutputFolder::drafts_folder() const { return path_ / ".heddle/workshop" / std::to_string(getpid()); }

bool OutputFolder::is_free(const std::string& name) const {
  return written_.contains(name) || !fs::exists(fs::symlink_status(path_ / name));
}

void OutputFolder::require_free(const std::string& name) const {
  if (!is_free(name))
    throw UserError(fmt::format("{} was not written by heddle; move it, or choose another --out",
                                (path_ / name).string()));
}

fs::path OutputFolder::draft_of(std::string_view contents, const fs::path& target) const {
  fs::path draft = drafts_folder() / "draft";
  write_file(draft, O_TRUNC, contents, target);
  return draft;
}

void OutputFolder::write(const std::string& name, std::string_view contents) {
  adopt(draft_of(contents, path_ / name), name);
}

void OutputFolder::adopt(const fs::path& file, const std::string& name) {
  require_free(name);
  const fs::path target = path_ / name;
  make_folders(target.parent_path());
  if (!written_.contains(name)) {
    written_.insert(name);
    write_file(list_path(), O_APPEND, name + "\n", target);
  }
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
