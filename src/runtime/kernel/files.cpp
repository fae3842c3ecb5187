#include "runtime/kernel/files.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <string_view>

#include "runtime/base/recorder.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/streams.hpp"

namespace heddle::rt::inline kernel {
namespace {

bool is_in_scratch(int folder, std::string_view path) {
  const std::string_view scratch = channel->setup.scratch;
  if (path.find("..") != std::string_view::npos) return false;
  if (!path.starts_with('/')) return folder == AT_FDCWD;
  return path.starts_with(scratch) && path.size() > scratch.size() && path[scratch.size()] == '/';
}

void before_change(int folder, Word path) {
  const char* name = pointer_to<const char>(path);
  if (std::string_view(name) == "/dev/null") return;
  if (!is_in_scratch(folder, name)) require_side_effects(GapKind::write_refused, name);
  recorded().wrote_files = true;
}

}  // namespace

PathArgument path(unsigned position) { return {position, AT_FDCWD}; }
PathArgument path_at(const SystemCall& call, unsigned position) {
  return {position, call.integer(position - 1)};
}

long look_up(SystemCall call, PathArgument path) {
  const char* name = pointer_to<const char>(call[path.position]);
  const long result = pass_on_with_buffers(call);
  if (result != -ENOENT || path.folder != AT_FDCWD || name[0] == '/' || name[0] == '\0') return result;
  char at_home[2 * wire::max_path];
  std::snprintf(at_home, sizeof at_home, "%s/%s", channel->setup.home, name);
  call.arguments[path.position] = address_of(at_home);
  return pass_on_with_buffers(call);
}

long open_file(int folder, Word path, Word flags, Word permissions) {
  const std::string_view name = pointer_to<const char>(path);
  if (const long descriptor = open_stream(name); descriptor >= 0) return track(descriptor);
  const SystemCall call = {SYS_openat, {static_cast<Word>(folder), path, flags, permissions}};
  if ((flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY) {
    // A file with no name is gone when it is closed.
    if ((flags & O_TMPFILE) != O_TMPFILE) before_change(folder, path);
    return track(call.pass_on());
  }
  const long descriptor = track(look_up(call, path_at(call, 1)));
  if (name == "/dev/urandom" || name == "/dev/random")
    part<Descriptors>().is_random[descriptor] = true;
  else if (descriptor >= 0 && !recorded().wrote_files)
    add_assumption(AssumptionKind::files_unchanged);
  return descriptor;
}

long describe_file(const SystemCall& call, PathArgument path) {
  const long stream = open_stream(pointer_to<const char>(call[path.position]));
  if (stream < 0) return look_up(call, path);
  const bool wants_status =
      call.number == SYS_stat || call.number == SYS_lstat || call.number == SYS_newfstatat;
  const long result =
      wants_status ? pass_on_with_buffers({SYS_fstat, {static_cast<Word>(stream), call[path.position + 1]}})
                   : 0;
  close_descriptor(static_cast<int>(stream));
  return result;
}

long change_files(const SystemCall& call, std::initializer_list<PathArgument> paths) {
  for (const PathArgument& each : paths) before_change(each.folder, call[each.position]);
  return call.pass_on();
}

}  // namespace heddle::rt::inline kernel
