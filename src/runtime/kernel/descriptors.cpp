#include "runtime/kernel/descriptors.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/base/modules.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/kernel/time.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr int first_free_descriptor = STDERR_FILENO + 1;

/// A call that blocked would block every thread.
void require_ready(int descriptor, short events) {
  pollfd wanted = {descriptor, events, 0};
  if (system_call(SYS_poll, &wanted, 1, 0) == 0 &&
      (system_call(SYS_fcntl, descriptor, F_GETFL) & O_NONBLOCK) == 0)
    cut_run(calling_site(), GapKind::wait_on_descriptor);
}

long print(const SystemCall& call) {
  perform(calling_site(), {.visibility = Visibility::never, .is_progress = true});
  const iovec single = {pointer_to(call[1]), call[2]};
  const std::span parts = call.number == SYS_writev ? std::span(pointer_to<const iovec>(call[1]), call[2])
                                                    : std::span(&single, 1);
  long total = 0;
  for (const iovec& each : parts) {
    add_output(each.iov_base, each.iov_len);
    total += static_cast<long>(each.iov_len);
  }
  if (channel->setup.echo_output) call.pass_on();
  return total;
}

}  // namespace

Descriptors::~Descriptors() {
  for (const int descriptor : opened) system_call(SYS_close, descriptor);
}

long track(long descriptor) {
  if (descriptor >= first_free_descriptor) part<Descriptors>().opened.push(static_cast<int>(descriptor));
  return descriptor;
}

long close_descriptor(int descriptor) {
  if (descriptor >= 0 && descriptor < first_free_descriptor) return 0;
  auto& opened = part<Descriptors>().opened;
  int* found = std::ranges::find(opened, descriptor);
  if (found == opened.end()) {
    require_new_process();
  } else {
    *found = opened.back();
    opened.pop();
  }
  part<Descriptors>().is_random[descriptor] = false;
  forget_stream(descriptor);
  return system_call(SYS_close, descriptor);
}

long read_file(const SystemCall& call) {
  const int descriptor = call.integer(0);
  const Range buffer = {call[1], call[2]};
  unprotect(buffer);
  if (part<Descriptors>().is_random.get(descriptor)) return fill_randomly(buffer);
  require_ready(descriptor, POLLIN);
  const long count = call.pass_on();
  if (count <= 0) return count;
  const Range filled = {buffer.address, static_cast<Word>(count)};
  clear_shadows(filled);
  const long offset = call.number == SYS_pread64 ? static_cast<long>(call[3])
                                                 : system_call(SYS_lseek, descriptor, 0, SEEK_CUR) - count;
  attach_stream_bytes(descriptor, offset, filled);
  return count;
}

long read_into_parts(const SystemCall& call) {
  note_unfollowed_read(call.integer(0));
  require_ready(call.integer(0), POLLIN);
  return call.pass_on();
}

long write_file(const SystemCall& call) {
  const int descriptor = call.integer(0);
  if (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) return print(call);
  change_kernel_state();
  require_ready(descriptor, POLLOUT);
  return call.pass_on();
}

long duplicate(const SystemCall& call) {
  const bool replaces_standard_stream = call.number != SYS_dup && call.integer(1) < first_free_descriptor;
  if (replaces_standard_stream) require_new_process();
  note_unfollowed_read(call.integer(0));
  return track(call.pass_on());
}

long control_file(const SystemCall& call) {
  const bool duplicates = call[1] == F_DUPFD || call[1] == F_DUPFD_CLOEXEC;
  return duplicates ? track(call.pass_on()) : pass_on_with_buffers(call);
}

long control_device(const SystemCall& call) {
  return call[1] == FIONREAD ? pass_on_with_buffers(call) : -ENOTTY;
}

long make_pipe(const SystemCall& call) {
  const long result = pass_on_with_buffers(call);
  if (result == 0)
    for (const int end : std::span(pointer_to<int>(call[0]), 2)) track(end);
  return result;
}

long poll_nothing(const SystemCall& call) {
  const int milliseconds = call.integer(2);
  if (call.integer(1) != 0 || milliseconds < 0) cut_run(calling_site(), GapKind::wait_on_descriptors);
  return sleep_for(milliseconds * millisecond);
}

long select_nothing(const SystemCall& call) {
  const auto* duration = pointer_to<const timespec>(call[4]);
  if (call.integer(0) != 0 || duration == nullptr) cut_run(calling_site(), GapKind::wait_on_descriptors);
  sleep_until(deadline_after(duration));
  return 0;
}

}  // namespace heddle::rt::inline kernel
