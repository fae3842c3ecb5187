#include "runtime/system/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

#include <cerrno>
#include <cstdio>
#include <string_view>

#include "runtime/core/rewind.hpp"
#include "runtime/core/run.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/system/machine.hpp"
#include "runtime/system/streams.hpp"
#include "runtime/system/time.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

constexpr int first_free_descriptor = 3;

constinit Buffer<int, 1 << 20> opened;
constinit WordMap<bool> is_random;

long track(long descriptor) {
  if (descriptor >= first_free_descriptor) opened.push(static_cast<int>(descriptor));
  return descriptor;
}

long close_descriptor(int descriptor) {
  if (descriptor >= 0 && descriptor < first_free_descriptor) return 0;
  int* found = std::ranges::find(opened, descriptor);
  if (found == opened.end()) {
    spoil_process();
  } else {
    *found = opened.back();
    opened.pop();
  }
  is_random[descriptor] = false;
  forget_stream(descriptor);
  return kernel(SYS_close, descriptor);
}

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

/// Passes on a call that only reads the file whose path is argument `position`.
long look_up(SystemCall call, unsigned position) {
  const char* path = pointer_to<const char>(call[position]);
  const long result = pass_on_with_buffers(call);
  const bool from_here = position == 0 || static_cast<int>(call[0]) == AT_FDCWD;
  if (result != -ENOENT || !from_here || path[0] == '/' || path[0] == '\0') return result;
  char at_home[2 * wire::max_path];
  std::snprintf(at_home, sizeof at_home, "%s/%s", channel->setup.home, path);
  call.arguments[position] = address_of(at_home);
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
  const long descriptor = track(look_up(call, 1));
  if (name == "/dev/urandom" || name == "/dev/random")
    is_random[descriptor] = true;
  else if (descriptor >= 0 && !recorded().wrote_files)
    add_assumption(AssumptionKind::files_unchanged);
  return descriptor;
}

long describe_file(const SystemCall& call, unsigned path_position) {
  const long stream = open_stream(pointer_to<const char>(call[path_position]));
  if (stream < 0) return look_up(call, path_position);
  const bool wants_status =
      call.number == SYS_stat || call.number == SYS_lstat || call.number == SYS_newfstatat;
  const long result =
      wants_status ? pass_on_with_buffers({SYS_fstat, {static_cast<Word>(stream), call[path_position + 1]}})
                   : 0;
  close_descriptor(static_cast<int>(stream));
  return result;
}

/// A call that blocked would block every thread.
void require_ready(int descriptor, short events) {
  pollfd wanted = {descriptor, events, 0};
  if (kernel(SYS_poll, &wanted, 1, 0) == 0 && (kernel(SYS_fcntl, descriptor, F_GETFL) & O_NONBLOCK) == 0)
    cut_run(calling_site(), GapKind::wait_on_descriptor);
}

long read_file(const SystemCall& call) {
  const auto descriptor = static_cast<int>(call[0]);
  const Range buffer = {call[1], call[2]};
  unprotect(buffer);
  if (const bool* random = is_random.find(descriptor); random != nullptr && *random)
    return fill_randomly(buffer), call[2];
  require_ready(descriptor, POLLIN);
  const long count = call.pass_on();
  if (count <= 0) return count;
  clear_shadows({buffer.address, static_cast<Word>(count)});
  const long end = call.number == SYS_pread64 ? static_cast<long>(call[3]) + count
                                              : kernel(SYS_lseek, descriptor, 0, SEEK_CUR);
  attach_stream_bytes(descriptor, end - count, {buffer.address, static_cast<Word>(count)});
  return count;
}

long write_file(const SystemCall& call) {
  const auto descriptor = static_cast<int>(call[0]);
  if (descriptor != 1 && descriptor != 2) return require_ready(descriptor, POLLOUT), call.pass_on();
  const iovec single = {pointer_to(call[1]), call[2]};
  long total = 0;
  for (const iovec& part : call.number == SYS_writev ? std::span(pointer_to<const iovec>(call[1]), call[2])
                                                     : std::span(&single, 1)) {
    add_output(part.iov_base, part.iov_len);
    total += static_cast<long>(part.iov_len);
  }
  if (channel->setup.echo_output) static_cast<void>(call.pass_on());
  return total;
}

long duplicate_onto(const SystemCall& call) {
  if (static_cast<int>(call[1]) < first_free_descriptor) spoil_process();
  note_unfollowed_read(static_cast<int>(call[0]));
  return track(call.pass_on());
}

long make_pipe(const SystemCall& call) {
  const long result = pass_on_with_buffers(call);
  if (result == 0)
    for (const int end : std::span(pointer_to<int>(call[0]), 2)) track(end);
  return result;
}

/// Waiting on no descriptors is an old way to sleep.
long select_or_poll(const SystemCall& call) {
  const bool polls = call.number == SYS_poll;
  if (static_cast<int>(call[polls ? 1 : 0]) != 0 || (polls ? static_cast<int>(call[2]) < 0 : call[4] == 0))
    cut_run(calling_site(), GapKind::wait_on_descriptors);
  sleep_until(polls ? current->time + static_cast<Time>(static_cast<int>(call[2])) * 1'000'000
                    : deadline_after(pointer_to<const timespec>(call[4])));
  return 0;
}

std::optional<long> path_call(const SystemCall& call) {
  const auto folder = static_cast<int>(call[0]);
  switch (call.number) {
    case SYS_open: return open_file(AT_FDCWD, call[0], call[1], call[2]);
    case SYS_creat: return open_file(AT_FDCWD, call[0], O_WRONLY | O_CREAT | O_TRUNC, call[1]);
    case SYS_openat: return open_file(folder, call[1], call[2], call[3]);
    case SYS_stat:
    case SYS_lstat:
    case SYS_access: return describe_file(call, 0);
    case SYS_newfstatat:
    case SYS_faccessat:
    case SYS_faccessat2: return describe_file(call, 1);
    case SYS_readlink:
    case SYS_statfs: return look_up(call, 0);
    case SYS_statx:
    case SYS_readlinkat: return look_up(call, 1);
    case SYS_rename: before_change(AT_FDCWD, call[1]); [[fallthrough]];
    case SYS_unlink:
    case SYS_mkdir:
    case SYS_rmdir:
    case SYS_truncate: return before_change(AT_FDCWD, call[0]), call.pass_on();
    case SYS_renameat: before_change(static_cast<int>(call[2]), call[3]); [[fallthrough]];
    case SYS_unlinkat:
    case SYS_mkdirat: return before_change(folder, call[1]), call.pass_on();
    default: return std::nullopt;
  }
}

}  // namespace

long pass_on_with_buffers(const SystemCall& call) {
  const long result = call.pass_on();
  if (result != -EFAULT) return result;
  for (const Word argument : call.arguments) unprotect({argument, 16 * page_size});
  return call.pass_on();
}

std::optional<long> file_call(const SystemCall& call) {
  switch (call.number) {
    case SYS_read:
    case SYS_pread64: return read_file(call);
    case SYS_write:
    case SYS_writev: return write_file(call);
    case SYS_close: return close_descriptor(static_cast<int>(call[0]));
    case SYS_dup: return note_unfollowed_read(static_cast<int>(call[0])), track(call.pass_on());
    case SYS_dup2:
    case SYS_dup3: return duplicate_onto(call);
    case SYS_fcntl:
      return call[1] == F_DUPFD || call[1] == F_DUPFD_CLOEXEC ? track(call.pass_on())
                                                              : pass_on_with_buffers(call);
    case SYS_pipe:
    case SYS_pipe2: return make_pipe(call);
    case SYS_memfd_create:
    case SYS_eventfd2: return track(call.pass_on());
    case SYS_ioctl: return call[1] == FIONREAD ? pass_on_with_buffers(call) : -ENOTTY;
    case SYS_poll:
    case SYS_pselect6: return select_or_poll(call);
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_fadvise64:
    case SYS_umask: return 0;
    case SYS_readv:
      return note_unfollowed_read(static_cast<int>(call[0])),
             require_ready(static_cast<int>(call[0]), POLLIN), call.pass_on();
    case SYS_lseek:
    case SYS_fstat:
    case SYS_fstatfs:
    case SYS_getdents64:
    case SYS_getcwd:
    case SYS_pwrite64:
    case SYS_ftruncate: return pass_on_with_buffers(call);
    default: return path_call(call);
  }
}

void undo_file_changes() {
  for (const int descriptor : opened) kernel(SYS_close, descriptor);
  opened.clear();
  is_random.clear();
}

}  // namespace heddle::rt
