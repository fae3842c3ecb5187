#include "runtime/kernel/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/file_times.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/overlay.hpp"
#include "runtime/kernel/paths.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr int decimal = 10;

bool only_reads(Word flags) { return (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY; }

PathChanges changes_of_opening(PathArgument path, Word flags) {
  if (only_reads(flags)) return {};
  return {PathChange{path, Change::content}};
}

PathChange name_at(PathArgument path) { return {path, Change::name}; }

void change_names() {
  see_names();
  std::optional<ClockId>& names = part<FileContents>().names;
  if (!names) names = new_clock();
  release_into(*names);
}

/// Ends the run unless the guard allows the change.
void before_change(const SystemCall& call, PathChange wanted, Keep keep) {
  const char* name = wanted.path.in(call);
  if (name == nullptr || *name == '\0') return;
  if (!channel->setup.allow_side_effects) {
    copy_from_home(wanted.path.folder, name, keep);
    const Ruling ruling = rule_on(wanted.change, resolve(wanted.path.folder, name, wanted.change));
    if (ruling == Ruling::refused) cut_run(calling_site(), GapKind::write_refused, {name});
    if (ruling == Ruling::harmless) return;
  }
  recorded().wrote_files = true;
  change_names();
}

/// A file with no name is gone when it is closed, so it may as well be in the scratch folder.
long open_unnamed(SystemCall call) {
  if (channel->setup.allow_side_effects) return call.pass_on();
  const long folder = look_up({SYS_openat, {call[0], call[1], O_PATH | O_DIRECTORY}}, path_at(call, 1));
  if (folder < 0) return folder;
  system_call(SYS_close, folder);
  call.arguments[1] = address_of(channel->setup.scratch);
  return call.pass_on();
}

long open_for_writing(const SystemCall& call) {
  const bool truncates = (call[2] & O_TRUNC) != 0;
  before_change(call, changes_of(call)[0], truncates ? Keep::name : Keep::content);
  const bool is_new = system_call(SYS_faccessat, call[0], call[1], F_OK) == -ENOENT;
  const long descriptor = call.pass_on();
  if (descriptor < 0) return descriptor;
  if (truncates || is_new) after_truncation(static_cast<int>(descriptor));
  if (is_new) stamp_parent(call.integer(0), pointer_to<const char>(call[1]));
  return descriptor;
}

bool makes_name(const SystemCall& call) {
  return call.number == SYS_mkdir || call.number == SYS_mkdirat || call.number == SYS_symlink ||
         call.number == SYS_symlinkat;
}

long change_names_with(const SystemCall& call) {
  const long result = call.pass_on();
  if (result != 0) return result;
  changes_of(call).for_each([&](const PathChange& each, unsigned /*i*/) {
    stamp_parent(each.path.folder, each.path.in(call));
    if (makes_name(call)) stamp_path(each.path.folder, each.path.in(call));
  });
  return result;
}

/// libc reads another thread's name from such a file, which would describe the host.
bool is_name_of_thread(std::string_view path) {
  return path.starts_with("/proc/") && path.ends_with("/comm");
}

/// Whether the path is one that could show heddle's own ids, threads, limits or clocks.
bool describes_real_process(std::string_view path) {
  constexpr std::string_view harmless[] = {"/auxv", "/cgroup", "/cmdline",   "/cwd",    "/environ", "/exe",
                                           "/fd",   "/maps",   "/mountinfo", "/mounts", "/statm"};
  for (const std::string_view folder : {"/proc/self", "/proc/thread-self"}) {
    if (!path.starts_with(folder)) continue;
    path.remove_prefix(folder.size());
    return std::ranges::none_of(harmless, [&](std::string_view name) { return path.starts_with(name); });
  }
  return false;
}

/// The kernel does not know the fixed ids. Its files under the real ones would give those away.
void require_no_fixed_id(const char* name) {
  if (name == nullptr) return;
  if (describes_real_process(name))
    cut_run(calling_site(), GapKind::not_followed, {"a file in /proc that describes the process"});
  std::string_view rest = name;
  for (const std::string_view folder : {"/proc/self/task/", "/proc/"}) {
    if (!rest.starts_with(folder)) continue;
    rest.remove_prefix(folder.size());
    const long id = std::strtol(rest.begin(), nullptr, decimal);
    if (id >= process_id && id - process_id < max_threads)
      cut_run(calling_site(), GapKind::not_followed,
              {"a path in /proc with the id of the process or a thread"});
    return;
  }
}

}  // namespace

PathArgument path(unsigned position) { return {position, AT_FDCWD}; }
PathArgument path_at(const SystemCall& call, unsigned position) {
  return {position, call.integer(position - 1)};
}

PathChanges changes_of(const SystemCall& call) {
  switch (call.number) {
    case SYS_open: return changes_of_opening(path(0), call[1]);
    case SYS_openat: return changes_of_opening(path_at(call, 1), call[2]);
    case SYS_creat:
    case SYS_truncate: return {PathChange{path(0), Change::content}};
    case SYS_unlink:
    case SYS_mkdir:
    case SYS_rmdir: return {name_at(path(0))};
    case SYS_unlinkat:
    case SYS_mkdirat: return {name_at(path_at(call, 1))};
    case SYS_symlink: return {name_at(path(1))};
    case SYS_symlinkat: return {name_at(path_at(call, 2))};
    case SYS_rename: return {name_at(path(1)), name_at(path(0))};
    case SYS_renameat:
    case SYS_renameat2: return {name_at(path_at(call, 3)), name_at(path_at(call, 1))};
    default: return {};
  }
}

long look_up(SystemCall call, PathArgument path) {
  require_no_fixed_id(path.in(call));
  // libc's `fstat` has an empty path.
  if (path.in(call) != nullptr && *path.in(call) != '\0') add_assumption(AssumptionKind::same_surroundings);
  see_names();
  const long result = pass_on_with_virtual_times(call);
  if (result != -ENOENT || !shows_through(path.folder, path.in(call))) return result;
  const Path original = at_home(path.in(call));
  call.arguments[path.position] = address_of(original.c_str());
  return pass_on_with_virtual_times(call);
}

long open_file(int folder, Word path, Word flags, Word permissions) {
  if (path == 0) return -EFAULT;
  if (is_name_of_thread(pointer_to<const char>(path)))
    cut_run(calling_site(), GapKind::not_followed, {"a thread's name that is read from /proc"});
  require_no_fixed_id(pointer_to<const char>(path));
  if (const long descriptor = open_stream(pointer_to<const char>(path)); descriptor >= 0)
    return track(descriptor);
  const SystemCall call = {SYS_openat, {static_cast<Word>(folder), path, flags, permissions}};
  if ((flags & O_TMPFILE) == O_TMPFILE) return track(open_unnamed(call));
  if (!only_reads(flags)) return track(open_for_writing(call));
  const long descriptor = track(look_up(call, path_at(call, 1)));
  if (descriptor >= 0 && !recorded().wrote_files && !is_random_device(static_cast<int>(descriptor)))
    add_assumption(AssumptionKind::files_unchanged);
  return descriptor;
}

long describe_file(const SystemCall& call, PathArgument path) {
  const long stream = path.in(call) != nullptr ? open_stream(path.in(call)) : -1;
  if (stream < 0) return look_up(call, path);
  const bool wants_status =
      call.number == SYS_stat || call.number == SYS_lstat || call.number == SYS_newfstatat;
  const long result =
      wants_status
          ? pass_on_with_virtual_times({SYS_fstat, {static_cast<Word>(stream), call[path.position + 1]}})
          : 0;
  close_descriptor(static_cast<int>(track(stream)));
  return result;
}

long get_status(const SystemCall& call) {
  // libc asks about a stream before it first prints to it, and printing is no step.
  if (!is_printed_to(call.integer(0))) change_kernel_state();
  return call.number == SYS_fstat ? pass_on_with_virtual_times(call) : describe_file(call, path_at(call, 1));
}

long change_files(const SystemCall& call) {
  const PathChanges changes = changes_of(call);
  const bool removes = call.number == SYS_unlink || call.number == SYS_unlinkat;
  changes.for_each([&](const PathChange& each, unsigned /*i*/) {
    before_change(call, each, removes ? Keep::name : Keep::content);
    if (!makes_name(call)) note_whole_folder_used(each.path.folder, each.path.in(call));
  });
  if (call.number != SYS_truncate) return change_names_with(call);

  const long descriptor = system_call(SYS_open, call[0], O_WRONLY | O_NONBLOCK);
  if (descriptor < 0) return descriptor;
  const long result = resize_file({SYS_ftruncate, {static_cast<Word>(descriptor), call[1]}});
  system_call(SYS_close, descriptor);
  return result;
}

}  // namespace heddle::rt::inline kernel
