#include "runtime/kernel/bulk_calls.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/base/layout.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/file_transfers.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/shadows.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// One side of a copy.
struct End {
  End(int file, Word place) : descriptor(file), place_of_offset(place) {
    if (place != 0) offset = argument_at<Word>(place);
  }

  void advance(Word count) {
    if (offset) *offset += count;
  }

  void give_offset() const {
    if (offset) give_result(place_of_offset, *offset);
  }

  int descriptor;
  Word place_of_offset;
  /// None if the call uses the descriptor's own.
  std::optional<Word> offset;
};

/// Null if the descriptor is not open.
const File* regular_file_behind(int descriptor) {
  const File* file = file_behind(descriptor);
  const bool is_other = find_description(descriptor) != nullptr || is_printed_to(descriptor) ||
                        (file != nullptr && file->kind != File::Kind::regular);
  if (is_other) cut_run(calling_site(), GapKind::not_followed, {"this call on what is no regular file"});
  return file;
}

long copy_bytes(End& from, End& to, Word most) {
  constexpr Word buffer_size = 64 * layout::kilobyte;
  const Word size = std::min(most, buffer_size);
  char* const buffer = run_arena().make_uninitialized<char>(size);
  const FollowedRead followed;
  Word total = 0;
  while (total < most) {
    iovec part = {buffer, std::min(size, most - total)};
    long count = read_file(from.descriptor, {.parts = {&part, 1}}, from.offset);
    part.iov_len = count;
    if (count > 0) count = write_file(to.descriptor, {.parts = {&part, 1}}, to.offset);
    if (count < 0 && total == 0) return count;
    if (count <= 0) break;
    from.advance(count);
    to.advance(count);
    total += count;
  }
  clear_shadows({address_of(buffer), size});
  return static_cast<long>(total);
}

/// `without_bytes` is the call with a count of 0, for which the kernel finds the errors.
long copy_between(End from, End to, Word most, const SystemCall& without_bytes) {
  change_kernel_state();
  const File* source = regular_file_behind(from.descriptor);
  if (source != nullptr && source == regular_file_behind(to.descriptor))
    cut_run(calling_site(), GapKind::not_followed, {"a copy within one file"});
  // A real file and a copy may be on two file systems, where the program would see one.
  if (const long error = without_bytes.pass_on(); error < 0 && error != -EXDEV) return error;
  const long count = copy_bytes(from, to, most);
  if (count < 0) return count;
  from.give_offset();
  to.give_offset();
  return count;
}

}  // namespace

long send_file(const SystemCall& call) {
  return copy_between({call.integer(1), call[2]}, {call.integer(0), 0}, call[3],
                      {SYS_sendfile, {call[0], call[1]}});
}

long copy_file_range(const SystemCall& call) {
  return copy_between({call.integer(0), call[1]}, {call.integer(2), call[3]}, call[4],
                      {SYS_copy_file_range, {call[0], 0, call[2], 0, 0, call[5]}});
}

long reserve_room(const SystemCall& call) {
  const File* file = regular_file_behind(call.integer(0));
  const int mode = call.integer(1);
  if ((mode & ~FALLOC_FL_KEEP_SIZE) != 0)
    cut_run(calling_site(), GapKind::not_followed, {"this mode of fallocate"});
  if (file == nullptr) return -EBADF;
  if (static_cast<long>(call[2]) < 0 || static_cast<long>(call[3]) <= 0) return -EINVAL;
  if ((system_call(SYS_fcntl, call[0], F_GETFL) & O_ACCMODE) == O_RDONLY) return -EBADF;
  // The disk is taken to have room, so only the size matters.
  const Word end = call[2] + call[3];
  return mode == 0 && end > file->size ? resize_file({SYS_ftruncate, {call[0], end}}) : 0;
}

}  // namespace heddle::rt::inline kernel
