#include "runtime/kernel/descriptors.hpp"

#include <fcntl.h>
#include <linux/close_range.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/base/modules.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/file_transfers.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/processes.hpp"
#include "runtime/kernel/settings.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/schedule/fault_choice.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

using Target = Descriptors::Target;

constexpr int first_free_descriptor = STDERR_FILENO + 1;
/// Below the usual limit of 1,024.
constexpr int first_hidden_descriptor = 768;

Descriptors& table() { return part<Descriptors>(); }

bool is_open(int descriptor) { return system_call(SYS_fcntl, descriptor, F_GETFD) >= 0; }

[[noreturn]] void run_out_of_numbers() {
  cut_run(calling_site(), GapKind::not_followed, {"a program with this many descriptors"});
}

/// Calls `visit(descriptor)` for each that leads to the description.
template <class Visit>
void for_each_descriptor_of(const Description& description, Visit visit) {
  const auto test = [&](int descriptor) {
    if (find_description(descriptor) == &description) visit(descriptor);
  };
  for (int descriptor = 0; descriptor < first_free_descriptor; descriptor++) test(descriptor);
  std::ranges::for_each(table().opened, test);
}

void attach(int descriptor, Description& description) {
  table().descriptions[descriptor] = &description;
  description.descriptor_count++;
  description.openings.add();
}

/// Comes before the descriptor is closed or replaced.
void detach(int descriptor) {
  Description* description = find_description(descriptor);
  if (description == nullptr) {
    release_on_closing(descriptor);
    return;
  }
  if (!description->lookups.have_all_happened_before()) contest(descriptor);
  table().descriptions[descriptor] = nullptr;
  description->descriptor_count--;
  description->disturbances++;
  description->object->changes++;
  description->release();
  description->real = -1;
  if (description->descriptor_count != 0)
    for_each_descriptor_of(*description, [&](int other) { description->real = other; });
  else if (description->holds != 0 || description->may_outlast_close())
    description->real = duplicate_hidden(descriptor);
  description->close_if_unused();
}

/// Returns false if the run has not opened it.
bool untrack(int descriptor) {
  if (Target* target = table().targets.find(descriptor)) *target = Target::unchanged;
  auto& opened = table().opened;
  int* found = std::ranges::find(opened, descriptor);
  if (found == opened.end()) return false;
  *found = opened.back();
  opened.pop();
  return true;
}

/// This hides no race, since the search also tries the schedule in which the number is still taken.
void release_number(int descriptor) {
  std::optional<ClockId>& closing = table().closings[descriptor];
  if (!closing) closing = new_clock();
  release_into(*closing);
}

/// `F_SETFL` or `FIONBIO` may have changed the flags.
long note_flags(int descriptor, long result) {
  Description* description = find_description(descriptor);
  if (description == nullptr) return result;
  description->read_flags();
  description->disturbances++;
  description->object->changes++;
  return result;
}

long resize_pipe(const SystemCall& call) {
  const long result = call.pass_on();
  notice_outside_changes();
  return result;
}

long count_waiting_bytes(Description& description, int* result) {
  description.acquire();
  const long count = description.bytes_waiting();
  if (count < 0) return count;
  if (result == nullptr) return -EFAULT;
  write_value(calling_site(), {address_of(result), sizeof *result}, {static_cast<Word>(count)});
  return 0;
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

long find_record_lock(const SystemCall& call) {
  const long result = use_file_lock(call, false);
  auto& lock = *pointer_to<struct flock>(call[2]);
  if (result == 0 && lock.l_type != F_UNLCK && lock.l_pid > 0)
    lock.l_pid = static_cast<pid_t>(id_for_real(lock.l_pid));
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
  untrack(static_cast<int>(copy));
  if (Description* description = find_description(original)) attach(static_cast<int>(copy), *description);
  const Target target = is_printed_to(original) ? Target::printed : Target::file;
  table().targets[copy] = target;
  return track(copy);
}

/// Whether the call is a `dup2` or `dup3` that will close its second descriptor.
bool replaces(const SystemCall& call) {
  const bool is_valid =
      call.number == SYS_dup2 || (call.number == SYS_dup3 && (call.integer(2) & ~O_CLOEXEC) == 0);
  return is_valid && call.integer(0) != call.integer(1) && is_open(call.integer(0));
}

}  // namespace

Descriptors::~Descriptors() {
  for (const int descriptor : opened) system_call(SYS_close, descriptor);
}

long track(long descriptor) {
  if (descriptor >= first_free_descriptor) table().opened.push(static_cast<int>(descriptor));
  if (descriptor >= first_hidden_descriptor && table().has_hidden) run_out_of_numbers();
  check_descriptor_limit(descriptor);
  if (const std::optional<ClockId> closing = table().closings.get(descriptor)) acquire_from(*closing);
  if (!tries_fault(Fault::io_error) && !tries_fault(Fault::interruption))
    add_assumption(AssumptionKind::file_calls_succeed);
  return descriptor;
}

long install(long descriptor, Description& description, int flags) {
  if (track(descriptor) < 0) return descriptor;
  description.real = static_cast<int>(descriptor);
  description.is_nonblocking = (flags & O_NONBLOCK) != 0;
  attach(description.real, description);
  if (description.kind == DescriptorKind::pipe) table().has_pipes = true;
  return descriptor;
}

int highest_descriptor() { return table().opened.empty() ? STDERR_FILENO : std::ranges::max(table().opened); }

long close_descriptor(int descriptor) {
  if (table().targets.get(descriptor) == Target::hidden) return -EBADF;
  if (is_printed_to(descriptor)) before_redirecting_output();
  detach(descriptor);
  const bool is_own = untrack(descriptor);
  if (descriptor >= 0 && descriptor < first_free_descriptor) table().targets[descriptor] = Target::file;
  forget_stream(descriptor);
  const long result = system_call(SYS_close, descriptor);
  if (!is_own && result != -EBADF) require_new_process();
  if (result != -EBADF && !alone()) release_number(descriptor);
  return result;
}

int duplicate_hidden(int descriptor) {
  const long copy = system_call(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, first_hidden_descriptor);
  if (copy < 0) run_out_of_numbers();
  table().opened.push(static_cast<int>(copy));
  table().targets[copy] = Target::hidden;
  table().has_hidden = true;
  return static_cast<int>(copy);
}

void close_hidden(int descriptor) {
  untrack(descriptor);
  system_call(SYS_close, descriptor);
}

void close_all_hidden() {
  for (Word left = table().opened.size(); left > 0; left--) {
    const int descriptor = table().opened[left - 1];
    if (table().targets.get(descriptor) == Target::hidden) close_hidden(descriptor);
  }
}

void replace_real_object(const Description& description, int replacement) {
  system_call(SYS_fcntl, replacement, F_SETFL, system_call(SYS_fcntl, description.real, F_GETFL));
  const auto replace = [replacement](int descriptor) {
    const bool closes_on_exec = (system_call(SYS_fcntl, descriptor, F_GETFD) & FD_CLOEXEC) != 0;
    system_call(SYS_dup3, replacement, descriptor, closes_on_exec ? O_CLOEXEC : 0);
  };
  if (description.descriptor_count == 0) replace(description.real);
  for_each_descriptor_of(description, replace);
}

bool is_printed_to(int descriptor) {
  const Target target = table().targets.get(descriptor);
  if (target != Target::unchanged) return target == Target::printed;
  return descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO;
}

bool is_standard_input(int descriptor) {
  return descriptor == STDIN_FILENO && table().targets.get(descriptor) == Target::unchanged;
}

long close_call(int descriptor) {
  change_descriptors(DescriptorAction::close, descriptor);
  return close_descriptor(descriptor);
}

long close_many(const SystemCall& call) {
  const auto first = static_cast<unsigned>(call[0]);
  const auto last = static_cast<unsigned>(call[1]);
  if (call.integer(2) == CLOSE_RANGE_CLOEXEC) return call.pass_on();
  if (call.integer(2) != 0) cut_run(calling_site(), GapKind::not_followed, {"this flag of close_range"});
  if (first > last) return -EINVAL;
  const unsigned end = std::min<unsigned>(last, highest_descriptor());
  for (unsigned descriptor = first; descriptor <= end; descriptor++)
    close_descriptor(static_cast<int>(descriptor));
  return 0;
}

long duplicate(const SystemCall& call) {
  if (replaces(call)) {
    if (is_printed_to(call.integer(0)) != is_printed_to(call.integer(1))) before_redirecting_output();
    detach(call.integer(1));
  }
  return track_duplicate(call.integer(0), call.pass_on());
}

long control_file(const SystemCall& call) {
  switch (call.integer(1)) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC: return duplicate(call);
    case F_GETLK:
    case F_OFD_GETLK: return find_record_lock(call);
    case F_SETLK:
    case F_OFD_SETLK: return use_file_lock(call, false);
    case F_SETLKW: return wait_for_record_lock(call, F_SETLK);
    case F_OFD_SETLKW: return wait_for_record_lock(call, F_OFD_SETLK);
    case F_SETFD:
    case F_SETFL:
      // The standard descriptors outlast the run.
      if (call.integer(0) < first_free_descriptor) require_new_process();
      return note_flags(call.integer(0), call.pass_on());
    case F_SETPIPE_SZ: return resize_pipe(call);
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
  Description* description = find_description(descriptor);
  if (description != nullptr && request == FIONREAD)
    return count_waiting_bytes(*description, pointer_to<int>(call[2]));
  const File* file = file_behind(descriptor);
  if (file == nullptr) return -EBADF;
  if (request == FIONREAD) synchronise_on(*file);
  if (is_for_terminal(request)) return -ENOTTY;
  const bool sets_flag = request == FIONBIO || request == FIOCLEX || request == FIONCLEX;
  if (!sets_flag && request != FIONREAD)
    cut_run(calling_site(), GapKind::not_followed, {"this request of ioctl"});
  // The standard descriptors outlast the run.
  if (sets_flag && descriptor < first_free_descriptor) require_new_process();
  const long result = pass_on_with_buffers(call);
  return sets_flag ? note_flags(descriptor, result) : result;
}

}  // namespace heddle::rt::inline kernel
