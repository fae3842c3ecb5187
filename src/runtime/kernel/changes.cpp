#include "runtime/kernel/changes.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/copies.hpp"
#include "runtime/kernel/file_times.hpp"
#include "runtime/kernel/folders.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

using enum PathChange::Action;

[[noreturn]] void refuse(const char* path) { cut_run(calling_site(), GapKind::write_refused, {path}); }

PathChanges changes_of_opening(PathArgument path, Word flags) {
  if (only_reads(flags)) return {};
  if ((flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) return {PathChange{path, make}};
  const bool empties = (flags & O_TRUNC) != 0 && (flags & O_DIRECTORY) == 0;
  const Follow follow = (flags & O_NOFOLLOW) != 0 ? Follow::before_slash : Follow::always;
  return {PathChange{path, empties ? overwrite : write, follow}};
}

PathChanges changes_of_moving(PathArgument from, PathArgument to, Word flags) {
  return {PathChange{from, move}, PathChange{to, (flags & RENAME_EXCHANGE) != 0 ? move : replace}};
}

PathChanges changes_of_linking(PathArgument from, PathArgument to, Word flags) {
  const Follow follow = (flags & AT_SYMLINK_FOLLOW) != 0 ? Follow::always : Follow::before_slash;
  return {PathChange{from, alter, follow}, PathChange{to, make}};
}

PathChanges altering(PathArgument path, Word flags = 0) {
  return {PathChange{path, alter, follow_by(flags)}};
}

bool opens(const SystemCall& call) { return call.number == SYS_open || call.number == SYS_openat; }

/// One of a call's paths, on its way to the kernel.
class Target {
 public:
  Target(const SystemCall& call, PathChange change)
      : change_(change),
        name_(change.path.in(call)),
        opens_new_file_(opens(call) && (call[change.path.position + 1] & O_CREAT) != 0) {
    const bool fails_at_slash = opens_new_file_ && std::string_view(name_).ends_with('/');
    place_ = locate(change.path.folder, name_, fails_at_slash ? Follow::never : change.follow);
  }

  /// The error number with which the call fails before it changes anything, or 0.
  [[nodiscard]] int check() const {
    const std::string_view path = place_.path.view();
    if (place_.error != 0) {
      // On another machine, the path could lead somewhere.
      if (!path.empty() && !is_private(path)) refuse(name_);
      return place_.error;
    }
    if (const int error = certain_error(); error != 0) return error;
    const bool is_allowed = change_.changes_name() ? has_private_name(path) : is_private(path);
    if (!is_allowed && !is_null_device()) refuse(name_);
    return 0;
  }

  /// Makes what the call needs of the copy, and points the call there.
  void redirect(SystemCall& call) {
    // The kernel refuses to change a name that ends in a dot.
    const bool needs_no_copy = is_null_device() || (change_.changes_name() && ends_in_dot());
    if (place_.has_real && place_.is_folder() && change_.action == alter &&
        !has_private_name(place_.path.view()))
      refuse(name_);
    kernel_path_ = needs_no_copy ? kernel_path(place_) : make_changeable(place_, keep());
    call.arguments[change_.path.position] = address_of(kernel_path_.c_str());
  }

  /// A folder that is in both places has the times of the real one.
  void stamp_folder() const {
    stamp_parent(AT_FDCWD, (place_.is_in_real_folder ? place_.path : kernel_path_).c_str());
  }

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] bool is_null_device() const {
    return (change_.action == write || change_.action == overwrite) && place_.path.view() == null_device;
  }

 private:
  [[nodiscard]] bool ends_in_dot() const { return std::string_view(place_.ending) == "/."; }
  [[nodiscard]] bool is_full_folder() const {
    return place_.has_real && place_.is_folder() && !ends_in_dot() && !is_empty_folder(place_);
  }

  /// These spare a copy, and keep a call that fails from losing what `keep` leaves out.
  [[nodiscard]] int certain_error() const {
    if (opens_new_file_ && std::string_view(place_.ending) == "/") return EISDIR;
    const bool needs_entry = !opens_new_file_ && !change_.changes_name();
    if (!place_.exists()) return needs_entry && is_private(place_.path.view()) ? ENOENT : 0;
    if (change_.action == make) return EEXIST;
    if (change_.action == move || change_.action == replace) return 0;
    if (!place_.is_folder() && *place_.ending != '\0') return ENOTDIR;
    switch (change_.action) {
      case remove_file: return place_.is_folder() ? EISDIR : 0;
      case remove_folder:
        if (!place_.is_folder()) return ENOTDIR;
        return is_full_folder() ? ENOTEMPTY : 0;
      case write:
      case overwrite: return place_.is_folder() ? EISDIR : 0;
      default: return 0;
    }
  }

  [[nodiscard]] Keep keep() const {
    if (change_.action == remove_file || change_.action == remove_folder) return Keep::name;
    const bool is_emptied = change_.action == overwrite && place_.has_real &&
                            system_call(SYS_access, place_.path.c_str(), R_OK | W_OK) == 0;
    return is_emptied ? Keep::attributes : Keep::everything;
  }

  PathChange change_;
  const char* name_;
  /// With `O_CREAT`.
  bool opens_new_file_;
  Place place_;
  Path kernel_path_;
};

void release_names() {
  recorded().wrote_files = true;
  std::optional<ClockId>& names = part<FileContents>().names;
  if (!names) names = new_clock();
  release_into(*names);
}

long truncate_by_path(const SystemCall& call) {
  const long descriptor = system_call(SYS_open, call[0], O_WRONLY | O_NONBLOCK);
  if (descriptor < 0) return descriptor;
  const long result = resize_file({SYS_ftruncate, {static_cast<Word>(descriptor), call[1]}});
  system_call(SYS_close, descriptor);
  return result;
}

bool exists(const SystemCall& call, PathArgument path) {
  return system_call(SYS_faccessat, path.folder, path.in(call), F_OK) == 0;
}

/// The status of the file whose attributes or names the call is about to change, if there is one.
std::optional<struct stat> altered_by(const SystemCall& call, const PathChange& change) {
  if (change.action != alter && change.action != move && change.action != remove_file) return std::nullopt;
  struct stat status = {};
  const int flags = change.follow == Follow::always ? 0 : AT_SYMLINK_NOFOLLOW;
  if (system_call(SYS_newfstatat, change.path.folder, change.path.in(call), &status, flags) != 0)
    return std::nullopt;
  return status;
}

/// For a call whose paths are the kernel's. Calls `stamp_folder(i)` for each path whose name it changes.
template <class StampFolder>
long make_change(const SystemCall& call, StampFolder stamp_folder) {
  const PathChanges changes = changes_of(call);
  const PathArgument first = changes[0].path;
  const bool is_new = opens(call) && !exists(call, first);
  const std::optional<struct stat> altered = altered_by(call, changes[0]);
  const long result = call.number == SYS_truncate ? truncate_by_path(call) : call.pass_on();
  if (result < 0) return result;
  if (altered) stamp_attributes(*altered);
  if (opens(call) && (is_new || changes[0].action == overwrite)) after_truncation(static_cast<int>(result));
  if (call.number == SYS_utimensat) note_times_set(call);
  if (changes[0].action == make && !opens(call)) stamp_path(first.folder, first.in(call));
  changes.for_each([&](const PathChange& each, unsigned i) {
    if (is_new || each.changes_name()) stamp_folder(i);
  });
  return result;
}

/// Under `--allow-side-effects`, or where the scratch folder itself is the working folder.
long change_without_overlay(const SystemCall& call, const PathChanges& changes) {
  changes.for_each([&](const PathChange& each, unsigned /*i*/) {
    if (channel->setup.allow_side_effects) return;
    const char* name = each.path.in(call);
    if (rule_on(each.change(), resolve(each.path.folder, name, each.change())) == Ruling::refused)
      refuse(name);
  });
  release_names();
  return make_change(call,
                     [&](unsigned i) { stamp_parent(changes[i].path.folder, changes[i].path.in(call)); });
}

long change_one_path(SystemCall call, PathChange change) {
  Target target(call, change);
  if (const int error = target.check(); error != 0) return -error;
  target.redirect(call);
  if (target.is_null_device()) return call.pass_on();
  release_names();
  return make_change(call, [&](unsigned /*i*/) { target.stamp_folder(); });
}

long change_two_paths(SystemCall call, const PathChanges& changes) {
  const Target source(call, changes[0]);
  if (const int error = source.check(); error != 0) return -error;
  const Target destination(call, changes[1]);
  if (const int error = destination.check(); error != 0) return -error;
  // The copies are all on one file system.
  if (source.place().device != destination.place().device) return -EXDEV;

  // Copying one may copy the other.
  Target from = source;
  from.redirect(call);
  Target to(call, changes[1]);
  to.redirect(call);
  release_names();
  return make_change(call, [&](unsigned i) { (i == 0 ? from : to).stamp_folder(); });
}

/// The same change, by a path.
SystemCall by_path(const SystemCall& call, const Path& path) {
  const Word name = address_of(path.c_str());
  if (call.number == SYS_fchmod) return {SYS_chmod, {name, call[1]}};
  if (call.number == SYS_fchown) return {SYS_chown, {name, call[1], call[2]}};
  return {SYS_utimensat, {static_cast<Word>(AT_FDCWD), name, call[2]}};
}

}  // namespace

PathChanges changes_of(const SystemCall& call) {
  switch (call.number) {
    case SYS_open: return changes_of_opening(path(0), call[1]);
    case SYS_openat: return changes_of_opening(path_at(call, 1), call[2]);
    case SYS_creat: return changes_of_opening(path(0), O_WRONLY | O_CREAT | O_TRUNC);
    case SYS_mkdir: return {PathChange{path(0), make}};
    case SYS_mkdirat: return {PathChange{path_at(call, 1), make}};
    case SYS_symlink: return {PathChange{path(1), make}};
    case SYS_symlinkat: return {PathChange{path_at(call, 2), make}};
    case SYS_unlink: return {PathChange{path(0), remove_file}};
    case SYS_rmdir: return {PathChange{path(0), remove_folder}};
    case SYS_unlinkat:
      return {PathChange{path_at(call, 1), (call[2] & AT_REMOVEDIR) != 0 ? remove_folder : remove_file}};
    case SYS_rename: return changes_of_moving(path(0), path(1), 0);
    case SYS_renameat: return changes_of_moving(path_at(call, 1), path_at(call, 3), 0);
    case SYS_renameat2: return changes_of_moving(path_at(call, 1), path_at(call, 3), call[4]);
    case SYS_link: return changes_of_linking(path(0), path(1), 0);
    case SYS_linkat: return changes_of_linking(path_at(call, 1), path_at(call, 3), call[4]);
    case SYS_truncate:
    case SYS_chmod:
    case SYS_chown: return altering(path(0));
    case SYS_lchown: return altering(path(0), AT_SYMLINK_NOFOLLOW);
    case SYS_fchmodat: return altering(path_at(call, 1));
    case SYS_fchownat: return altering(path_at(call, 1), call[4]);
    case SYS_utimensat: return altering(path_at(call, 1), call[3]);
    default: return {};
  }
}

long change_files(const SystemCall& call) {
  const PathChanges changes = changes_of(call);
  for (unsigned i = 0; i < changes.size(); i++) {
    const char* name = changes[i].path.in(call);
    if (name == nullptr) return -EFAULT;
    const bool takes_descriptor =
        call.number == SYS_linkat || call.number == SYS_fchownat || call.number == SYS_utimensat;
    if (*name == '\0' && takes_descriptor)
      cut_run(calling_site(), GapKind::not_followed, {"a change to a file that is named by an empty path"});
  }
  see_names();
  if (!has_overlay()) return change_without_overlay(call, changes);
  return changes.size() == 1 ? change_one_path(call, changes[0]) : change_two_paths(call, changes);
}

long change_attributes(const SystemCall& call) {
  if (call.number == SYS_utimensat && call[1] != 0) return change_files(call);
  const Path file = path_of_descriptor(call.integer(0));
  if (file.view().empty()) return -EBADF;
  const bool is_real = file.view().starts_with('/') && !file.view().starts_with("/memfd:") &&
                       rule_on(Change::name, file) != Ruling::in_scratch;
  if (is_real && !channel->setup.allow_side_effects) return change_files(by_path(call, file));
  see_names();
  release_names();
  const long result = call.pass_on();
  if (result != 0) return result;
  struct stat status = {};
  if (system_call(SYS_fstat, call[0], &status) == 0) stamp_attributes(status);
  if (call.number == SYS_utimensat) note_times_set(call);
  return result;
}

}  // namespace heddle::rt::inline kernel
