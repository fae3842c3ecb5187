#include "runtime/kernel/file_times.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <climits>
#include <string_view>

#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/mappings.hpp"
#include "runtime/kernel/time.hpp"
#include "runtime/memory/clocks.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

template <class Timestamp>
void make_virtual(Timestamp& time, std::optional<Time> changed_at) {
  if (!changed_at && time.tv_sec < calendar_origin() / second) return;
  const Time since_start = changed_at.value_or(0);
  // Whoever has seen the change cannot read an earlier time from the clock.
  current_clock().advance_to(since_start);
  time.tv_sec = (calendar_origin() + since_start) / second;
  time.tv_nsec = since_start % second;
}

std::optional<Time> last_write(const File* file) { return file != nullptr ? file->changed_at : std::nullopt; }

std::optional<Time> last_change_of_status(const File* file) {
  return file != nullptr ? std::max(file->changed_at, file->altered_at) : std::nullopt;
}

/// With the times that another process has given it. Null if the run has not used the file.
const File* file_with_times(Word device, Word inode) {
  const Word key = key_of_file(device, inode);
  const SharedFile* shared = part<FileContents>().shared.entry_for(key);
  if (shared == nullptr || (!shared->has_set_times && !shared->altered_at)) return known_file(device, inode);
  File*& file = part<FileContents>().files[key];
  if (file == nullptr)
    file = &run_arena().copy(File{.kind = File::Kind::other, .key = key, .clock = new_clock()});
  file->changed_at = std::max(file->changed_at, shared->changed_at);
  file->altered_at = std::max(file->altered_at, shared->altered_at);
  if (shared->has_set_times) part<FileTimes>().are_set[address_of(file)] = *shared->has_set_times;
  return file;
}

void share_times(const File& file, bool are_set) {
  SharedFile* shared = shared_part_of(file);
  if (shared == nullptr) return;
  shared->changed_at = std::max(shared->changed_at, file.changed_at);
  shared->has_set_times = are_set;
}

bool stands_for_socket(const File* file) { return file != nullptr && file->is_socket; }

bool has_set_times(const File* file) {
  if (file != nullptr) notice_mapped_writes(*file);
  return part<FileTimes>().are_set.get(address_of(file));
}

void replace_times(struct stat& status) {
  const File* file = file_with_times(status.st_dev, status.st_ino);
  if (stands_for_socket(file)) status.st_mode ^= S_IFREG ^ S_IFSOCK;
  if (file != nullptr) acquire_from(file->clock);
  if (!has_set_times(file)) {
    make_virtual(status.st_atim, last_write(file));
    make_virtual(status.st_mtim, last_write(file));
  }
  make_virtual(status.st_ctim, last_change_of_status(file));
}

void replace_times(struct statx& status) {
  const File* file = file_with_times(makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino);
  if (stands_for_socket(file)) status.stx_mode ^= S_IFREG ^ S_IFSOCK;
  if (file != nullptr) acquire_from(file->clock);
  if (!has_set_times(file)) {
    make_virtual(status.stx_atime, last_write(file));
    make_virtual(status.stx_mtime, last_write(file));
  }
  make_virtual(status.stx_ctime, last_change_of_status(file));
  // The time of creation is not kept, and the caller must allow for a file system that has none.
  status.stx_mask &= ~STATX_BTIME;
  status.stx_btime = {};
}

}  // namespace

void stamp(File& file) {
  file.changed_at = std::max(file.changed_at.value_or(0), current_time());
  if (bool* are_set = part<FileTimes>().are_set.find(address_of(&file))) *are_set = false;
  share_times(file, /*are_set=*/false);
}

void stamp_attributes(const struct stat& status) {
  File& file = file_with_inode(status);
  file.altered_at = std::max(file.altered_at.value_or(0), current_time());
  if (SharedFile* shared = shared_part_of(file))
    shared->altered_at = std::max(shared->altered_at, file.altered_at);
}

void note_times_set(const SystemCall& call) {
  struct stat status = {};
  const long result = call[1] == 0 ? system_call(SYS_fstat, call[0], &status)
                                   : system_call(SYS_newfstatat, call[0], call[1], &status, call[3]);
  if (result != 0) return;
  File& file = file_with_inode(status);
  const auto* wanted = pointer_to<const timespec>(call[2]);
  if (wanted == nullptr) {
    stamp(file);
    return;
  }
  // The file keeps the virtual times from now on.
  timespec times[] = {status.st_atim, status.st_mtim};
  for (unsigned i = 0; i < std::size(times); i++) {
    const Time now = calendar_origin() + current_time();
    if (wanted[i].tv_nsec == UTIME_NOW) times[i] = {now / second, now % second};
    if (wanted[i].tv_nsec == UTIME_OMIT && !has_set_times(&file)) make_virtual(times[i], file.changed_at);
  }
  system_call(SYS_utimensat, call[0], call[1], times, call[3]);
  part<FileTimes>().are_set[address_of(&file)] = true;
  share_times(file, /*are_set=*/true);
}

void stamp_path(int folder, const char* path) {
  struct stat status = {};
  if (system_call(SYS_newfstatat, folder, path, &status, AT_SYMLINK_NOFOLLOW) != 0) return;
  stamp(file_with_inode(status));
}

void stamp_parent(int folder, const char* path) {
  std::string_view name = path;
  while (name.ends_with('/')) name.remove_suffix(1);
  const std::size_t slash = name.rfind('/');
  char parent[PATH_MAX] = ".";
  if (slash < sizeof parent - 1) std::copy_n(path, slash + 1, parent);
  stamp_path(folder, parent);
}

long pass_on_with_virtual_times(const SystemCall& call) {
  const long result = pass_on_with_buffers(call);
  if (result != 0) return result;
  switch (call.number) {
    case SYS_stat:
    case SYS_lstat:
    case SYS_fstat: replace_times(*pointer_to<struct stat>(call[1])); break;
    case SYS_newfstatat: replace_times(*pointer_to<struct stat>(call[2])); break;
    case SYS_statx: replace_times(*pointer_to<struct statx>(call[4])); break;
    default: break;
  }
  return result;
}

}  // namespace heddle::rt::inline kernel
