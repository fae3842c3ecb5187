#include "runtime/kernel/descriptors.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <utility>

#include "runtime/base/modules.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/output.hpp"
#include "runtime/kernel/settings.hpp"
#include "runtime/kernel/signals.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/kernel/time.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

using Target = Descriptors::Target;

constexpr int first_free_descriptor = STDERR_FILENO + 1;

/// A call that blocked would block every thread.
void require_ready(int descriptor, short events) {
  pollfd wanted = {descriptor, events, 0};
  if (system_call(SYS_poll, &wanted, 1, 0) == 0 &&
      (system_call(SYS_fcntl, descriptor, F_GETFL) & O_NONBLOCK) == 0)
    cut_run(calling_site(), GapKind::wait_on_descriptor);
}

/// A call that reads or writes.
class Transfer {
 public:
  explicit Transfer(const SystemCall& call) : call_(call), single_{pointer_to(call[1]), call[2]} {}

  [[nodiscard]] std::span<const iovec> parts() const {
    if (call_.number != SYS_readv && call_.number != SYS_writev) return {&single_, 1};
    return {pointer_to<const iovec>(call_[1]), call_[1] != 0 && call_[2] <= IOV_MAX ? call_[2] : 0};
  }

  /// Calls `visit(offset, bytes)` for each part, as far as `count` bytes go.
  template <class Visit>
  void for_each_part(Word offset, Word count, Visit visit) const {
    for (const iovec& each : parts()) {
      const Word size = std::min<Word>(each.iov_len, count);
      if (size != 0) visit(offset, Range{address_of(each.iov_base), size});
      offset += size;
      count -= size;
    }
  }

  /// Where in the file the call has just moved `count` bytes. `passed` counts a pipe's bytes.
  Word offset_in(const File& file, Word count, Word& passed) const {
    const int descriptor = call_.integer(0);
    if (file.kind != File::Kind::regular) return std::exchange(passed, passed + count);
    if (call_.number == SYS_pread64) return call_[3];
    if (call_.number != SYS_pwrite64) return system_call(SYS_lseek, descriptor, 0, SEEK_CUR) - count;
    // On Linux, even `pwrite` appends.
    return (system_call(SYS_fcntl, descriptor, F_GETFL) & O_APPEND) != 0 ? file.size : call_[3];
  }

 private:
  const SystemCall& call_;
  iovec single_;
};

long read_randomly(const Transfer& transfer) {
  long total = 0;
  transfer.for_each_part(0, UINT64_MAX, [&](Word /*offset*/, Range bytes) {
    clear_shadows(bytes);
    total += fill_randomly(bytes);
  });
  return total;
}

/// Whoever finds the other end of a pipe closed, or takes a lock that closing gave up, learns what the
/// closing thread had done.
void release_on_closing(int descriptor) {
  File* file = file_behind(descriptor);
  if (file == nullptr) return;
  if (file->kind == File::Kind::pipe && !file->closings) file->closings = new_clock();
  if (file->closings) release_into(*file->closings);
}

void see_closings(const File& file) {
  if (file.closings) acquire_from(*file.closings);
}

long break_pipe(const File& file) {
  see_closings(file);
  send_signal(current(), SIGPIPE, SI_USER);
  return -EPIPE;
}

/// A pipe that is ready may still have too little room, and a write that blocked would block every thread.
long write_to_pipe(const SystemCall& call, const Transfer& transfer) {
  const int descriptor = call.integer(0);
  Word size = 0;
  for (const iovec& each : transfer.parts()) size += each.iov_len;
  if (size <= PIPE_BUF) return call.pass_on();
  const long flags = system_call(SYS_fcntl, descriptor, F_GETFL);
  if ((flags & O_NONBLOCK) != 0) return call.pass_on();
  system_call(SYS_fcntl, descriptor, F_SETFL, flags | O_NONBLOCK);
  const long count = call.pass_on();
  system_call(SYS_fcntl, descriptor, F_SETFL, flags);
  const bool is_partial = count >= 0 && static_cast<Word>(count) < size;
  if (is_partial || count == -EAGAIN) cut_run(calling_site(), GapKind::wait_on_descriptor);
  return count;
}

/// Makes a call on a file's locks that does not wait. `would_wait` says that the program's own call does.
/// This orders even locks that do not exclude each other. That hides no race, since the search also tries the
/// schedule in which both are held.
long use_file_lock(const SystemCall& call, bool would_wait) {
  const long result = pass_on_with_buffers(call);
  if (would_wait && result == -EAGAIN) cut_run(calling_site(), GapKind::wait_on_descriptor);
  File* file = file_behind(call.integer(0));
  if (result != 0 || file == nullptr) return result;
  if (!file->closings) file->closings = new_clock();
  acquire_from(*file->closings);
  release_into(*file->closings);
  return result;
}

long wait_for_record_lock(SystemCall call, int command_that_tries) {
  call.arguments[1] = command_that_tries;
  return use_file_lock(call, true);
}

/// Printing is no step, so the search would not try it on both sides of the call.
void before_redirecting_output() {
  if (alone()) return;
  add_gap(calling_site(), GapKind::not_followed,
          {"standard output that is closed or redirected among threads"});
}

/// Of the requests that ask about a terminal or set it up. No descriptor of a run leads to one.
bool is_for_terminal(Word request) {
  // TCGETS2, whose macro needs a structure that libc's headers do not declare.
  constexpr Word get_settings_2 = 0x802c542a;
  constexpr Word requests[] = {TCGETS, get_settings_2, TCSETS,     TCSETSW,    TCSETSF,
                               TCFLSH, TCSBRK,         TIOCGWINSZ, TIOCSWINSZ, TIOCGPGRP};
  return std::ranges::find(requests, request) != std::end(requests);
}

/// Notes the result of a call that duplicates `original`, and returns it.
long track_duplicate(int original, long copy) {
  if (copy < 0 || copy == original) return copy;
  if (copy < first_free_descriptor) require_new_process();
  note_unfollowed_read(original);
  forget_stream(static_cast<int>(copy));
  identify_eventfd(static_cast<int>(copy), file_behind(original));
  const Target target = is_printed_to(original) ? Target::printed : Target::file;
  part<Descriptors>().targets[copy] = target;
  const auto& opened = part<Descriptors>().opened;
  return std::ranges::find(opened, copy) == opened.end() ? track(copy) : copy;
}

}  // namespace

Descriptors::~Descriptors() {
  for (const int descriptor : opened) system_call(SYS_close, descriptor);
}

long track(long descriptor) {
  if (descriptor >= first_free_descriptor) part<Descriptors>().opened.push(static_cast<int>(descriptor));
  check_descriptor_limit(descriptor);
  add_assumption(AssumptionKind::file_calls_succeed);
  return descriptor;
}

long close_descriptor(int descriptor) {
  const bool is_standard = descriptor >= 0 && descriptor < first_free_descriptor;
  if (is_printed_to(descriptor)) before_redirecting_output();
  release_on_closing(descriptor);
  auto& opened = part<Descriptors>().opened;
  int* found = std::ranges::find(opened, descriptor);
  if (found == opened.end()) {
    require_new_process();
  } else {
    *found = opened.back();
    opened.pop();
  }
  if (Target* target = part<Descriptors>().targets.find(descriptor)) *target = Target::unchanged;
  if (is_standard) part<Descriptors>().targets[descriptor] = Target::file;
  forget_stream(descriptor);
  return system_call(SYS_close, descriptor);
}

bool is_printed_to(int descriptor) {
  const Target target = part<Descriptors>().targets.get(descriptor);
  if (target != Target::unchanged) return target == Target::printed;
  return descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO;
}

long read_file(const SystemCall& call) {
  const int descriptor = call.integer(0);
  File* file = file_behind(descriptor);
  if (file == nullptr) return -EBADF;
  const bool is_standard_input =
      descriptor == STDIN_FILENO && part<Descriptors>().targets.get(descriptor) == Target::unchanged;
  if (is_standard_input && !is_stream(descriptor)) add_assumption(AssumptionKind::standard_input_size);
  const Transfer transfer(call);
  transfer.for_each_part(0, UINT64_MAX, [](Word /*offset*/, Range bytes) { unprotect(bytes); });
  if (file->kind == File::Kind::random_device) return read_randomly(transfer);
  if (file->kind != File::Kind::regular) require_ready(descriptor, POLLIN);
  const long count = call.pass_on();
  synchronise_on(*file);
  if (count == 0) see_closings(*file);
  if (count <= 0) return count;
  const Word start = transfer.offset_in(*file, count, file->bytes_read);
  transfer.for_each_part(start, count, [&](Word offset, Range bytes) {
    clear_shadows(bytes);
    attach_stream_bytes(descriptor, static_cast<long>(offset), bytes);
    after_reading(*file, offset, bytes);
  });
  return count;
}

long write_file(const SystemCall& call) {
  const int descriptor = call.integer(0);
  const Transfer transfer(call);
  if (is_printed_to(descriptor) && call.number != SYS_pwrite64) return print(call, transfer.parts());
  change_kernel_state();
  File* file = file_behind(descriptor);
  if (file == nullptr) return -EBADF;
  if (is_stream(descriptor)) add_gap(calling_site(), GapKind::not_followed, {"a write to a file of inputs"});
  // What goes to the standard streams is formatted with no regard for inputs.
  if (descriptor < first_free_descriptor && recorded().inputs.size != 0) file->has_lost_inputs = true;
  if (file->kind != File::Kind::regular) require_ready(descriptor, POLLOUT);
  const long count = file->kind == File::Kind::pipe ? write_to_pipe(call, transfer) : call.pass_on();
  if (count == -EPIPE) return break_pipe(*file);
  synchronise_on(*file);
  if (count <= 0) return count;
  const Word start = transfer.offset_in(*file, count, file->bytes_written);
  transfer.for_each_part(start, count,
                         [&](Word offset, Range bytes) { after_writing(*file, offset, bytes); });
  return count;
}

long seek_in_file(const SystemCall& call) {
  if (const File* file = file_behind(call.integer(0))) synchronise_on(*file);
  return call.pass_on();
}

long synchronize_file(const SystemCall& call) {
  if (is_printed_to(call.integer(0))) return 0;
  const File* file = file_behind(call.integer(0));
  // No run outlives the machine, so none need wait for the disk.
  if (file != nullptr && file->kind == File::Kind::regular) return 0;
  return call.pass_on();
}

long duplicate(const SystemCall& call) {
  const bool replaces = call.number == SYS_dup2 || call.number == SYS_dup3;
  if (replaces) release_on_closing(call.integer(1));
  if (replaces && is_printed_to(call.integer(0)) != is_printed_to(call.integer(1)))
    before_redirecting_output();
  return track_duplicate(call.integer(0), call.pass_on());
}

long control_file(const SystemCall& call) {
  switch (call.integer(1)) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC: return duplicate(call);
    case F_GETLK:
    case F_SETLK:
    case F_OFD_GETLK:
    case F_OFD_SETLK: return use_file_lock(call, false);
    case F_SETLKW: return wait_for_record_lock(call, F_SETLK);
    case F_OFD_SETLKW: return wait_for_record_lock(call, F_OFD_SETLK);
    case F_SETFD:
    case F_SETFL:
      // The standard descriptors outlast the run.
      if (call.integer(0) < first_free_descriptor) require_new_process();
      return call.pass_on();
    // These lead to signals that heddle would not deliver.
    case F_SETOWN:
    case F_SETOWN_EX:
    case F_SETLEASE:
    case F_NOTIFY: cut_run(calling_site(), GapKind::not_followed, {"a signal for events on a descriptor"});
    default: return pass_on_with_buffers(call);
  }
}

long lock_whole_file(const SystemCall& call) {
  const SystemCall attempt = {SYS_flock, {call[0], call[1] | LOCK_NB}};
  return use_file_lock(attempt, (call[1] & LOCK_NB) == 0);
}

long control_device(const SystemCall& call) {
  const int descriptor = call.integer(0);
  // libc asks whether a stream is a terminal before it first prints to it, and printing is no step.
  const Word request = static_cast<std::uint32_t>(call[1]);
  if (is_for_terminal(request) && scheduled(current()).is_in_file_call)
    add_assumption(AssumptionKind::no_terminal);
  if (is_for_terminal(request) && is_printed_to(descriptor)) return -ENOTTY;
  change_kernel_state();
  const File* file = file_behind(descriptor);
  if (file == nullptr) return -EBADF;
  if (request == FIONREAD) synchronise_on(*file);
  if (is_for_terminal(request)) return -ENOTTY;
  const bool sets_flag = request == FIONBIO || request == FIOCLEX || request == FIONCLEX;
  if (!sets_flag && request != FIONREAD)
    cut_run(calling_site(), GapKind::not_followed, {"this request of ioctl"});
  // The standard descriptors outlast the run.
  if (sets_flag && descriptor < first_free_descriptor) require_new_process();
  return pass_on_with_buffers(call);
}

long make_pipe(const SystemCall& call) {
  const long result = pass_on_with_buffers(call);
  if (result == 0)
    for (const int end : std::span(pointer_to<int>(call[0]), 2)) track(end);
  return result;
}

long make_eventfd(const SystemCall& call) {
  const long descriptor = track(call.pass_on());
  if (descriptor >= 0) identify_eventfd(static_cast<int>(descriptor), nullptr);
  return descriptor;
}

long poll_nothing(const SystemCall& call) {
  const int milliseconds = call.integer(2);
  if (call.integer(1) != 0 || milliseconds < 0) cut_run(calling_site(), GapKind::wait_on_descriptors);
  return sleep_for(milliseconds * millisecond);
}

long select_nothing(const SystemCall& call) {
  auto* duration = pointer_to<timespec>(call[4]);
  if (call.integer(0) != 0 || duration == nullptr) cut_run(calling_site(), GapKind::wait_on_descriptors);
  const int error = sleep_until(deadline_after(duration));
  // Linux stores the time that is left.
  if (error == 0) *duration = {};
  return -error;
}

}  // namespace heddle::rt::inline kernel
