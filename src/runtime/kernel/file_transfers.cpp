#include "runtime/kernel/file_transfers.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "runtime/base/modules.hpp"
#include "runtime/base/rewind.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/description.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/fault_choice.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

bool has_flag(int descriptor, long flag) { return (system_call(SYS_fcntl, descriptor, F_GETFL) & flag) != 0; }

/// A pipe that has been opened by a path could be one of the run's, whose waiters would miss the change.
void require_unrelated_pipe(const File& file) {
  if (file.kind == File::Kind::pipe && has_pipes())
    cut_run(calling_site(), GapKind::not_followed, {"a pipe that is inherited or opened by its path"});
}

/// A call that blocked would block every thread.
void require_ready(const File& file, int descriptor, PollEvents events) {
  if (file.kind == File::Kind::regular) return;
  require_unrelated_pipe(file);
  if ((real_readiness(descriptor) & (events | unmaskable)) == 0 && !has_flag(descriptor, O_NONBLOCK))
    cut_run(calling_site(), GapKind::wait_on_descriptor);
}

long pass_on(long number, long positioned_number, int descriptor, const Message& message,
             std::optional<Word> position) {
  return system_call(position ? positioned_number : number, descriptor, message.parts.data(),
                     message.parts.size(), position.value_or(0), 0);
}

/// Where in the file a call has just moved `count` bytes. `passed` counts a pipe's bytes.
Word offset_in(const File& file, int descriptor, Word count, Word& passed) {
  if (file.kind != File::Kind::regular) return std::exchange(passed, passed + count);
  return system_call(SYS_lseek, descriptor, 0, SEEK_CUR) - count;
}

long read_randomly(const Message& message) {
  long total = 0;
  message.for_each_part(UINT64_MAX, [&](Word /*offset*/, Range bytes) {
    clear_shadows(bytes);
    total += fill_randomly(bytes);
  });
  return total;
}

void see_closings(const File& file) {
  if (file.closings) acquire_from(*file.closings);
}

/// A pipe that is ready may still have too little room.
void require_room(const File& file, int descriptor, const Message& message) {
  if (file.kind == File::Kind::pipe && message.size() > PIPE_BUF && !has_flag(descriptor, O_NONBLOCK))
    cut_run(calling_site(), GapKind::wait_on_descriptor);
}

}  // namespace

long read_file(int descriptor, const Message& message, std::optional<Word> position) {
  File* file = file_behind(descriptor);
  if (file == nullptr) return -EBADF;
  if (is_standard_input(descriptor) && !is_stream(descriptor))
    add_assumption(AssumptionKind::standard_input_size);
  if (file->kind == File::Kind::random_device) return read_randomly(message);
  if (file->kind == File::Kind::regular && strikes(Fault::io_error)) return -EIO;
  require_ready(*file, descriptor, readable);
  const long count = pass_on(SYS_readv, SYS_preadv, descriptor, message, position);
  synchronise_on(*file);
  if (count == 0) see_closings(*file);
  if (count <= 0) return count;
  const Word start = position ? *position : offset_in(*file, descriptor, count, file->bytes_read);
  message.for_each_part(count, [&](Word offset, Range bytes) {
    clear_shadows(bytes);
    attach_stream_bytes(descriptor, static_cast<long>(start + offset), bytes);
    after_reading(*file, start + offset, bytes);
  });
  return count;
}

long write_file(int descriptor, const Message& message, std::optional<Word> position) {
  File* file = file_behind(descriptor);
  if (file == nullptr) return -EBADF;
  if (is_stream(descriptor)) add_gap(calling_site(), GapKind::not_followed, {"a write to a file of inputs"});
  if (message.may_hide_inputs) file->has_lost_inputs = true;
  if (file->kind == File::Kind::regular && strikes(Fault::no_space)) return -ENOSPC;
  if (file->kind == File::Kind::regular && strikes(Fault::io_error)) return -EIO;
  require_ready(*file, descriptor, writable);
  require_room(*file, descriptor, message);
  const long count = pass_on(SYS_writev, SYS_pwritev, descriptor, message, position);
  if (count == -EPIPE) see_closings(*file);
  synchronise_on(*file);
  if (count <= 0) return count;
  // On Linux, even `pwrite` appends.
  if (position && has_flag(descriptor, O_APPEND)) position = file->size;
  const Word start = position ? *position : offset_in(*file, descriptor, count, file->bytes_written);
  message.for_each_part(count,
                        [&](Word offset, Range bytes) { after_writing(*file, start + offset, bytes); });
  return count;
}

long transfer_at_position(const SystemCall& call) {
  const int descriptor = call.integer(0);
  if (find_description(descriptor) != nullptr) return -ESPIPE;
  iovec buffer = {pointer_to(call[1]), call[2]};
  Message message = {.parts = {&buffer, 1}};
  if (strikes(Fault::short_transfer)) message.limit_to(1);
  if (call.number == SYS_pwrite64) return write_file(descriptor, message, call[3]);
  unprotect({call[1], call[2]});
  return read_file(descriptor, message, call[3]);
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

/// Whoever finds the other end of a pipe closed, or takes a lock that closing gave up, learns what the
/// closing thread had done.
void release_on_closing(int descriptor) {
  File* file = file_behind(descriptor);
  if (file == nullptr) return;
  require_unrelated_pipe(*file);
  if (file->kind == File::Kind::pipe && !file->closings) file->closings = new_clock();
  if (file->closings) release_into(*file->closings);
}

}  // namespace heddle::rt::inline kernel
