#include "runtime/kernel/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <string_view>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/kernel/changes.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/copies.hpp"
#include "runtime/kernel/debugger_probe.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/file_times.hpp"
#include "runtime/kernel/folders.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/overlay.hpp"
#include "runtime/kernel/paths.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr int decimal = 10;

/// A file with no name is gone when it is closed, so it may as well be in the scratch folder.
long open_unnamed(SystemCall call) {
  if (channel->setup.allow_side_effects) return call.pass_on();
  const long folder = look_up({SYS_openat, {call[0], call[1], O_PATH | O_DIRECTORY}}, path_at(call, 1));
  if (folder < 0) return folder;
  system_call(SYS_close, folder);
  call.arguments[1] = address_of(channel->setup.scratch);
  return call.pass_on();
}

/// libc reads another thread's name from such a file, which would describe the host.
bool is_name_of_thread(std::string_view path) {
  return path.starts_with("/proc/") && path.ends_with("/comm");
}

/// `rest` follows the process's folder in /proc. The others could show heddle's own ids, threads, limits or
/// clocks.
bool is_harmless_in_process_folder(std::string_view rest) {
  constexpr std::string_view harmless[] = {"/auxv", "/cgroup", "/cmdline",   "/cwd",    "/environ", "/exe",
                                           "/fd",   "/maps",   "/mountinfo", "/mounts", "/statm"};
  return std::ranges::any_of(harmless, [&](std::string_view name) { return rest.starts_with(name); });
}

bool describes_real_process(std::string_view path) {
  for (const std::string_view folder : {"/proc/self", "/proc/thread-self"}) {
    if (!path.starts_with(folder)) continue;
    path.remove_prefix(folder.size());
    return path.find("/..") != std::string_view::npos || !is_harmless_in_process_folder(path);
  }
  return false;
}

[[noreturn]] void refuse_description_of_process() {
  cut_run(calling_site(), GapKind::not_followed, {"a file in /proc that describes the process"});
}

/// Drops `folder`, and the number that follows it, from the start of the path. Returns that number, or 0.
long take_id_after(std::string_view folder, std::string_view& path) {
  if (!path.starts_with(folder)) return 0;
  char* end = nullptr;
  const long id = std::strtol(path.begin() + folder.size(), &end, decimal);
  if (id != 0) path.remove_prefix(end - path.begin());
  return id;
}

/// For a path that has been resolved, and so has the real ids, whichever way the program spelled it.
void require_no_view_of_process(const Path& resolved) {
  std::string_view rest = resolved.view();
  const long id = take_id_after("/proc/", rest);
  if (id == 0 || id != system_call(SYS_getpid)) return;
  take_id_after("/task/", rest);
  if (!is_harmless_in_process_folder(rest)) refuse_description_of_process();
}

/// The kernel does not know the fixed ids. Its files under the real ones would give those away.
void require_no_fixed_id(const char* name) {
  if (name == nullptr) return;
  if (describes_real_process(name)) refuse_description_of_process();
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

Follow follow_in(const SystemCall& call) {
  switch (call.number) {
    case SYS_lstat:
    case SYS_readlink:
    case SYS_readlinkat: return Follow::before_slash;
    case SYS_openat: return (call[2] & O_NOFOLLOW) != 0 ? Follow::before_slash : Follow::always;
    case SYS_statx: return follow_by(call[2]);
    case SYS_newfstatat:
    case SYS_faccessat2: return follow_by(call[3]);
    default: return Follow::always;
  }
}

/// Finds the path by which the kernel knows the file. Returns 0, or the error number.
int translate(const SystemCall& call, PathArgument path, Path& translated) {
  const std::string_view name = path.in(call);
  if (has_copies() || name.starts_with("/proc/")) {
    const Place place = locate(path.folder, name, follow_in(call));
    if (place.error != 0) return place.error;
    if (!place.exists()) return ENOENT;
    translated = kernel_path(place);
    return 0;
  }
  const bool starts_at_home = path.folder == AT_FDCWD && !name.starts_with('/') && works_at_home();
  translated = starts_at_home ? at_home(name) : Path(name);
  return translated.view().empty() ? ENAMETOOLONG : 0;
}

void note_opened_for_reading(int descriptor) {
  if (is_random_device(descriptor)) return;
  const Path resolved = path_of_descriptor(descriptor);
  require_no_view_of_process(resolved);
  if (has_copies() && rule_on(Change::name, resolved) == Ruling::in_scratch) return;
  add_assumption(AssumptionKind::files_unchanged);
  note_real_file_opened(descriptor);
}

}  // namespace

PathArgument path(unsigned position) { return {position, AT_FDCWD}; }
PathArgument path_at(const SystemCall& call, unsigned position) {
  return {position, call.integer(position - 1)};
}

bool only_reads(Word flags) {
  return (flags & O_PATH) != 0 || (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY;
}

Follow follow_by(Word flags) {
  return (flags & AT_SYMLINK_NOFOLLOW) != 0 ? Follow::before_slash : Follow::always;
}

long look_up(SystemCall call, PathArgument path) {
  const char* name = path.in(call);
  require_no_fixed_id(name);
  see_names();
  // libc's `fstat` has an empty path.
  if (name == nullptr || *name == '\0') return pass_on_with_virtual_times(call);
  add_assumption(AssumptionKind::same_surroundings);
  if (!has_overlay()) return pass_on_with_virtual_times(call);
  Path translated;
  if (const int error = translate(call, path, translated); error != 0) return -error;
  call.arguments[path.position] = address_of(translated.c_str());
  return pass_on_with_virtual_times(call);
}

long read_link(SystemCall call, PathArgument path) {
  const Word buffer = call[path.position + 1];
  const int capacity = call.integer(path.position + 2);
  if (buffer == 0 || capacity <= 0) return look_up(call, path);
  char text[PATH_MAX];
  call.arguments[path.position + 1] = address_of(text);
  call.arguments[path.position + 2] = sizeof text;
  const long size = look_up(call, path);
  if (size < 0) return size;
  // A link in /proc gives the path of a copy.
  const std::string_view target(text, size);
  const Path visible = has_overlay() ? visible_path(target) : Path(target);
  const Word count = std::min<Word>(visible.view().size(), capacity);
  unprotect({buffer, count});
  std::memcpy(pointer_to(buffer), visible.c_str(), count);
  return static_cast<long>(count);
}

long open_file(int folder, Word path, Word flags, Word permissions) {
  if (path == 0) return -EFAULT;
  if (is_probe_for_debugger(pointer_to<const char>(path))) return -ENOENT;
  if (is_name_of_thread(pointer_to<const char>(path)))
    cut_run(calling_site(), GapKind::not_followed, {"a thread's name that is read from /proc"});
  require_no_fixed_id(pointer_to<const char>(path));
  if (const long descriptor = open_stream(pointer_to<const char>(path)); descriptor >= 0)
    return track(descriptor);
  const SystemCall call = {SYS_openat, {static_cast<Word>(folder), path, flags, permissions}};
  if ((flags & O_TMPFILE) == O_TMPFILE) return track(open_unnamed(call));
  if (!only_reads(flags)) return track(change_files(call));
  const long descriptor = track(look_up(call, path_at(call, 1)));
  if (descriptor >= 0) note_opened_for_reading(static_cast<int>(descriptor));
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

}  // namespace heddle::rt::inline kernel
