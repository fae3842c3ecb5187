#include "runtime/kernel/copies.hpp"

#include <fcntl.h>

#include <cerrno>

#include "runtime/base/layout.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/folders.hpp"

namespace heddle::rt::inline kernel {
namespace {

// Every run makes its own copies.
constexpr Word max_copied_bytes = 256 * layout::megabyte;
constexpr Word max_copied_entries = 10'000;
/// Each level takes some paths' worth of stack.
constexpr unsigned max_copied_depth = 16;

[[noreturn]] void refuse(const Path& path) {
  cut_run(calling_site(), GapKind::write_refused, {path.c_str()});
}

Word key_of_file(const struct stat& status) { return mix(status.st_dev) + status.st_ino; }

bool is_open(const struct stat& file) {
  if (!part<Copies>().was_opened.get(key_of_file(file))) return false;
  bool is_found = false;
  for_each_entry(Path("/proc/thread-self/fd"), [&](int folder, const Entry& entry) {
    struct stat status = {};
    is_found |= system_call(SYS_newfstatat, folder, entry.name, &status, 0) == 0 &&
                key_of_file(status) == key_of_file(file);
  });
  return is_found;
}

/// Whatever else leads to the real entry would go on doing so.
void require_no_other_way_to(const Place& place) {
  const File* file = known_file(place.status.st_dev, place.status.st_ino);
  const char* subject = nullptr;
  if (is_open(place.status) || (file != nullptr && file->was_mapped))
    subject = "the first change to a file that is open or mapped, and was there before the run,";
  else if (!place.is_folder() && place.status.st_nlink > 1)
    subject = "a change to a file that had several names before the run";
  else if (place.is_folder() && is_within(visible_path(AT_FDCWD).view(), place.path.view()))
    subject = "moving or changing the working folder, or a folder around it,";
  if (subject != nullptr) cut_run(calling_site(), GapKind::not_followed, {subject});
}

/// Makes the copy of a real folder, and of those around it.
void make_folders(const Path& folder) {
  Path copy = path_of_copy(folder.view());
  if (system_call(SYS_access, copy.c_str(), F_OK) == 0) return;
  const Path whole = copy;
  for (Word end = scratch_folder().size() + 2; end <= whole.view().size(); end++) {
    if (end != whole.view().size() && whole.view()[end] != '/') continue;
    copy = whole;
    copy.truncate(end);
    // The program's own mask could leave the folder closed.
    if (system_call(SYS_mkdir, copy.c_str(), S_IRWXU) == 0) system_call(SYS_chmod, copy.c_str(), S_IRWXU);
  }
}

bool copy_file(const Place& place, const Path& copy, Keep keep) {
  const long target = system_call(SYS_open, copy.c_str(), O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
  if (target < 0) return false;
  const Word size = keep == Keep::everything ? place.status.st_size : 0;
  part<Copies>().bytes += size;
  bool is_whole = part<Copies>().bytes <= max_copied_bytes;
  if (is_whole && size != 0) {
    const long source = system_call(SYS_open, place.path.c_str(), O_RDONLY);
    is_whole = system_call(SYS_sendfile, target, source, nullptr, size) == static_cast<long>(size);
    system_call(SYS_close, source);
  }
  system_call(SYS_close, target);
  return is_whole;
}

bool copy_link(const Place& place, const Path& copy) {
  Path target;
  return target.read_link(AT_FDCWD, place.path.c_str()) &&
         system_call(SYS_symlink, target.c_str(), copy.c_str()) == 0;
}

void copy_attributes(const Place& place, const Path& copy) {
  const timespec times[] = {place.status.st_atim, place.status.st_mtim};
  if (!S_ISLNK(place.status.st_mode)) system_call(SYS_chmod, copy.c_str(), place.status.st_mode & ALLPERMS);
  system_call(SYS_utimensat, AT_FDCWD, copy.c_str(), times, AT_SYMLINK_NOFOLLOW);
}

void copy_entry(const Place& place, Keep keep, unsigned depth);

bool copy_folder(const Place& place, Keep keep, unsigned depth) {
  make_folders(place.path);
  if (keep != Keep::everything) return true;
  return for_each_entry(place.path, [&](int /*folder*/, const Entry& entry) {
    const Place inner = locate(AT_FDCWD, (Path(place.path) /= entry.name).view(), Follow::never);
    if (inner.error != 0) refuse(inner.path);
    if (inner.has_real) copy_entry(inner, keep, depth + 1);
  });
}

void copy_entry(const Place& place, Keep keep, unsigned depth) {
  part<Copies>().entries++;
  if (part<Copies>().entries > max_copied_entries || depth > max_copied_depth) refuse(place.path);
  if (keep != Keep::name) require_no_other_way_to(place);
  const Path copy = path_of_copy(place.path.view());
  bool is_copied = false;
  if (place.is_folder())
    is_copied = copy_folder(place, keep, depth);
  else if (S_ISLNK(place.status.st_mode))
    is_copied = copy_link(place, copy);
  else if (S_ISREG(place.status.st_mode) || keep == Keep::name)
    is_copied = copy_file(place, copy, keep);
  if (!is_copied) refuse(place.path);
  copy_attributes(place, copy);
}

}  // namespace

Path make_changeable(const Place& place, Keep keep) {
  recorded().wrote_files = true;
  if (!place.has_copy && place.is_in_real_folder) make_folders(place.path.parent());
  if (place.has_real) {
    add_assumption(AssumptionKind::files_unchanged);
    copy_entry(place, keep, 0);
    hide(place.path.view());
  }
  Place copy = place;
  copy.has_real = false;
  return kernel_path(copy);
}

void note_real_file_opened(int descriptor) {
  struct stat status = {};
  if (system_call(SYS_fstat, descriptor, &status) == 0) part<Copies>().was_opened[key_of_file(status)] = true;
}

}  // namespace heddle::rt::inline kernel
