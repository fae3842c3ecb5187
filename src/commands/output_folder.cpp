#include "commands/output_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "support/check.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"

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

/// The name, and each digest after a tab.
std::string list_line(const std::string& name, const std::vector<std::string>& digests) {
  std::string line = name;
  for (const std::string& digest : digests) line += '\t' + digest;
  return line + '\n';
}

}  // namespace

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) throw UserError("--out needs the name of a folder");
  make_folders(path_);
  make_folders(path_ / ".heddle");
  lock_.reset(open((path_ / ".heddle/lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, default_permissions));
  if (lock_.get() < 0) cannot_write(path_, errno);
  // Unlike `flock`, this lock is not shared with a child that outlives a killed heddle before its `exec`.
  const bool is_locked = lockf(lock_.get(), F_TLOCK, 0) == 0;
  if (!is_locked && (errno == EAGAIN || errno == EACCES))
    throw UserError(
        fmt::format("another heddle is using {}; wait for it, or choose another --out", path_.string()));
  read_list();
  remove_old_drafts();
  make_folders(drafts_folder());
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(drafts_folder(), ignored);
  rmdir(drafts_folder().parent_path().c_str());
  if (!written_.empty()) return;
  if (fs::is_empty(list_path(), ignored)) unlink(list_path().c_str());
  unlink((path_ / ".heddle/lock").c_str());
  rmdir((path_ / ".heddle").c_str());
}

fs::path OutputFolder::drafts_folder() const { return path_ / ".heddle/workshop" / std::to_string(getpid()); }

/// The compiler of a heddle that was killed may still be at work, so each heddle has a folder of its own.
void OutputFolder::remove_old_drafts() const {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(drafts_folder().parent_path(), ignored)) {
    const bool is_named_after_process = parse_number<unsigned>(entry.path().filename().native()).has_value();
    if (is_named_after_process && entry.is_directory(ignored)) fs::remove_all(entry, ignored);
  }
}

void OutputFolder::read_list() {
  std::ifstream list(list_path());
  for (std::string line; std::getline(list, line);) {
    std::istringstream words(line);
    std::string name;
    std::getline(words, name, '\t');
    if (!stays_inside(name)) continue;
    Digests& digests = written_[name];
    for (std::string digest; words >> digest;) digests.push_back(digest);
  }
}

void OutputFolder::write_list() const {
  std::string text;
  for (const auto& [name, digests] : written_) text += list_line(name, digests);
  const fs::path draft = drafts_folder() / "list";
  write_file(draft, O_TRUNC, text, list_path());
  put_in_place(draft, list_path());
}

void OutputFolder::protect(const fs::path& input) {
  std::error_code error;
  fs::path canonical = fs::canonical(input, error);
  if (!error) inputs_.insert(std::move(canonical));
}

bool OutputFolder::has(const std::string& name) const { return fs::exists(fs::symlink_status(path_ / name)); }

void OutputFolder::require_free(const std::string& name) const {
  if (has(name) && !written_.contains(name))
    throw UserError(fmt::format("{} was not written by heddle; move it, or choose another --out",
                                (path_ / name).string()));
}

std::string OutputFolder::usable_subfolder(const std::string& name) const {
  const auto takes_files = [&](const fs::path& folder) {
    std::error_code ignored;
    return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
  };
  std::string candidate = name;
  for (unsigned number = 1; has(candidate) && !takes_files(path_ / candidate); number++)
    candidate = fmt::format("{}-{}", name, number);
  return candidate;
}

std::string OutputFolder::digest_at(const std::string& name) const {
  if (!fs::is_regular_file(fs::symlink_status(path_ / name))) return "";
  return hash_of_file(path_ / name).value_or("");
}

bool OutputFolder::is_input(const std::string& name) const {
  std::error_code ignored;
  return inputs_.contains(fs::canonical(path_ / name, ignored));
}

bool OutputFolder::may_lose(const std::string& name, const std::string& digest) const {
  return std::ranges::count(written_.at(name), digest) != 0 && !is_input(name);
}

void OutputFolder::remove_empty_parents(const fs::path& name) const {
  fs::path parent = name.parent_path();
  while (!parent.empty() && rmdir((path_ / parent).c_str()) == 0) parent = parent.parent_path();
}

void OutputFolder::write(const std::string& name, std::string_view contents) {
  const fs::path draft = drafts_folder() / "draft";
  write_file(draft, O_TRUNC, contents, path_ / name);
  adopt(draft, name, digest_of(contents));
}

void OutputFolder::adopt(const fs::path& file, const std::string& name, const std::string& digest) {
  require_free(name);
  const fs::path target = path_ / name;
  Digests digests = {digest};
  if (has(name)) {
    const std::string present = digest_at(name);
    const bool differs = present != digest;
    if (differs && may_lose(name, present)) {
      digests.push_back(present);
    } else if (differs) {
      set_aside(name);
    }
  }
  make_folders(target.parent_path());
  const auto [entry, is_new] = written_.try_emplace(name, digests);
  if (is_new) {
    write_file(list_path(), O_APPEND, list_line(name, digests), target);
  } else if (entry->second != digests) {
    entry->second = digests;
    write_list();
  }
  put_in_place(file, target);
}

void OutputFolder::set_aside(const std::string& name) {
  if (!written_.contains(name) || !has(name)) return;
  for (unsigned number = 1; set_aside_folder_.empty() || has(set_aside_folder_ + "/" + name); number++) {
    std::string candidate = fmt::format("set-aside-{}", number);
    if (!has(candidate)) set_aside_folder_ = std::move(candidate);
  }
  const fs::path target = path_ / set_aside_folder_ / name;
  make_folders(target.parent_path());
  put_in_place(path_ / name, target);
}

void OutputFolder::clear(const std::set<std::string>& kept) {
  std::map<std::string, Digests> remaining;
  for (const auto& [name, digests] : written_) {
    if (!has(name)) continue;
    const bool must_stay = kept.contains(name) || is_input(name);
    if (!must_stay && digests.empty()) {
      set_aside(name);
    } else if (!must_stay && may_lose(name, digest_at(name))) {
      unlink((path_ / name).c_str());
    }
    if (has(name)) {
      remaining[name] = digests;
    } else {
      remove_empty_parents(name);
    }
  }
  written_ = std::move(remaining);
  write_list();
}

}  // namespace heddle::commands
