#include "runtime/kernel/overlay.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "runtime/base/layout.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/paths.hpp"

namespace heddle::rt::inline kernel {
namespace {

using Copy = Overlay::Copy;

/// Every run makes its own copy.
constexpr Word max_copied_bytes = 256 * layout::megabyte;

Overlay& overlay() { return part<Overlay>(); }

Word hash_of(std::string_view name) {
  Word hash = 0;
  for (const unsigned char letter : name) hash = mix(hash + letter + golden_gamma);
  return hash;
}

Copy copy_named(const Path& resolved) { return overlay().copies.get(hash_of(name_in_scratch(resolved))); }

bool is_missing(const char* path) {
  struct stat status = {};
  return system_call(SYS_lstat, path, &status) == -ENOENT;
}

bool is_relative(int folder, const char* path) { return folder == AT_FDCWD && path[0] != '/'; }

/// The scratch folder is `TMPDIR` too, so an absolute path into it may or may not mean a file at home.
void note_absolute_path(int folder, const char* path) {
  if (!overlay().knows_working_folder || path[0] != '/') return;
  const Path resolved = resolve(folder, path, Change::name);
  const std::string_view name = name_in_scratch(resolved);
  if (name.empty() || copy_named(resolved) != Copy::none || !is_missing(resolved.c_str())) return;
  if (!is_missing(at_home(name).c_str()))
    add_gap(calling_site(), GapKind::not_followed,
            {"an absolute path, made from the working folder, to a file where heddle was started"});
}

bool copy_file(const Path& from, const Path& to, const struct stat& status, Keep keep) {
  const Word size = keep == Keep::content ? status.st_size : 0;
  if (!S_ISREG(status.st_mode) || size > max_copied_bytes) return false;
  const long target =
      system_call(SYS_open, to.c_str(), O_WRONLY | O_CREAT | O_EXCL, status.st_mode & ACCESSPERMS);
  if (target < 0) return false;
  bool is_whole = true;
  if (size != 0) {
    add_assumption(AssumptionKind::files_unchanged);
    const long source = system_call(SYS_open, from.c_str(), O_RDONLY);
    is_whole = system_call(SYS_sendfile, target, source, nullptr, size) == static_cast<long>(size);
    system_call(SYS_close, source);
  }
  system_call(SYS_close, target);
  return is_whole;
}

/// For a relative path whose folder is in place. Returns false if the path is still missing.
bool copy_entry(const Path& path, Keep keep) {
  if (!is_missing(path.c_str())) return true;
  const Path original = at_home(path.view());
  struct stat status = {};
  if (system_call(SYS_stat, original.c_str(), &status) != 0) return false;
  const Path copy = resolve(AT_FDCWD, path.view(), Change::name);
  const std::string_view name = name_in_scratch(copy);
  if (name.empty() || copy_named(copy) != Copy::none) return false;

  recorded().wrote_files = true;
  const bool is_folder = S_ISDIR(status.st_mode);
  const bool is_copied = is_folder ? system_call(SYS_mkdir, copy.c_str(), S_IRWXU) == 0
                                   : copy_file(original, copy, status, keep);
  if (!is_copied) cut_run(calling_site(), GapKind::write_refused, {path.c_str()});
  overlay().copies[hash_of(name)] = is_folder ? Copy::folder : Copy::file;
  overlay().has_copies = true;
  return true;
}

}  // namespace

bool shows_through(int folder, const char* path) {
  if (path == nullptr || path[0] == '\0' || channel->setup.allow_side_effects) return false;
  note_absolute_path(folder, path);
  if (!is_relative(folder, path)) return false;
  return !overlay().has_copies || copy_named(resolve(folder, path, Change::name)) == Copy::none;
}

void copy_from_home(int folder, const char* path, Keep keep) {
  note_absolute_path(folder, path);
  if (!is_relative(folder, path)) return;
  const std::string_view whole = path;
  for (Word end = 1; end <= whole.size(); end++) {
    const bool ends_name = end == whole.size() || whole[end] == '/';
    if (ends_name && !copy_entry(Path({path, end}), keep)) return;
  }
}

void note_whole_folder_used(int folder, const char* path) {
  if (path == nullptr || !overlay().has_copies) return;
  if (copy_named(resolve(folder, path, Change::name)) == Copy::folder)
    add_gap(calling_site(), GapKind::not_followed,
            {"listing, moving or removing a folder that is also where heddle was started"});
}

long get_working_folder(const SystemCall& call) {
  overlay().knows_working_folder = true;
  return pass_on_with_buffers(call);
}

long list_folder(const SystemCall& call) {
  note_whole_folder_used(call.integer(0), ".");
  see_names();
  return pass_on_with_buffers(call);
}

}  // namespace heddle::rt::inline kernel
