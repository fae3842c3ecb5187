#include "runtime/kernel/contents.hpp"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/file_times.hpp"
#include "runtime/kernel/mappings.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/clocks.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

using Kind = File::Kind;

FileContents& contents() { return part<FileContents>(); }

Kind kind_of(const struct stat& status) {
  // Linux's numbers for /dev/random and /dev/urandom.
  constexpr unsigned memory_devices = 1;
  constexpr unsigned random = 8;
  constexpr unsigned urandom = 9;
  if (S_ISREG(status.st_mode)) return Kind::regular;
  if (S_ISFIFO(status.st_mode)) return Kind::pipe;
  if (!S_ISCHR(status.st_mode)) return Kind::other;
  const bool is_random =
      status.st_rdev == makedev(memory_devices, random) || status.st_rdev == makedev(memory_devices, urandom);
  return is_random ? Kind::random_device : Kind::device;
}

Word key_of_byte(const File& file, Word offset) { return mix(address_of(&file)) + offset; }

Shadow shadow_at(const File& file, Word offset) {
  return contents().bytes.get(key_of_byte(file, offset)).shadow;
}

void forget_shadows(const File& file, Word from, Word to) {
  for (Word offset = from; offset < std::min(to, file.end_of_shadows); offset++)
    if (auto* byte = contents().bytes.find(key_of_byte(file, offset))) byte->shadow = 0;
}

void cut_to(File& file, Word size) {
  forget_shadows(file, size, file.end_of_shadows);
  file.end_of_shadows = std::min(file.end_of_shadows, size);
  if (size == 0) file.has_lost_inputs = false;
}

}  // namespace

Word key_of_file(Word device, Word inode) { return mix(device) + inode; }

File* file_behind(int descriptor) {
  struct stat status = {};
  if (system_call(SYS_fstat, descriptor, &status) != 0) return nullptr;
  return &file_with_inode(status);
}

File& file_with_inode(const struct stat& status) {
  const Word key = key_of_file(status.st_dev, status.st_ino);
  File*& file = contents().files[key];
  if (file == nullptr)
    file = &run_arena().copy(File{.kind = kind_of(status), .key = key, .clock = new_clock()});
  // A new file can have the inode of a folder that was removed.
  file->kind = kind_of(status);
  file->size = status.st_size;
  if (file->kind != Kind::regular) file->is_socket = false;
  return *file;
}

const File* known_file(Word device, Word inode) { return contents().files.get(key_of_file(device, inode)); }

bool is_random_device(int descriptor) {
  const File* file = file_behind(descriptor);
  return file != nullptr && file->kind == Kind::random_device;
}

void synchronise_on(const File& file) {
  // Bytes pass through a device to no other thread.
  if (file.kind == Kind::device || file.kind == Kind::random_device) return;
  acquire_from(file.clock);
  release_into(file.clock);
}

void see_names() {
  if (const std::optional<ClockId> names = contents().names) acquire_from(*names);
}

void after_writing(File& file, Word offset, Range bytes) {
  if (file.kind == Kind::device || file.kind == Kind::random_device) return;
  const bool has_inputs = has_symbolic_byte(bytes);
  if (file.kind == Kind::other) {
    if (has_inputs)
      add_gap(calling_site(), GapKind::not_followed,
              {"an input that is written to a descriptor that the run has not made"});
    return;
  }
  stamp(file);
  check_mappings_of(file, Mode::write, has_inputs);
  // A new file can have the inode of one that was removed, and so its shadows.
  if (file.kind == Kind::regular) forget_shadows(file, file.size, offset);
  forget_shadows(file, offset, offset + bytes.size);
  file.size = std::max(file.size, offset + bytes.size);
  if (!has_inputs) return;
  contents().has_carried_inputs = true;
  for (Word i = 0; i < bytes.size; i++)
    if (const Shadow shadow = read_shadow({bytes.address + i, 1}); shadow != 0) {
      contents().bytes[key_of_byte(file, offset + i)].shadow = shadow;
      file.end_of_shadows = std::max(file.end_of_shadows, offset + i + 1);
    }
}

void after_reading(const File& file, Word offset, Range bytes) {
  check_mappings_of(file, Mode::read, false);
  if (file.has_lost_inputs) note_lost_inputs();
  bool has_inputs = false;
  for (Word i = 0; i < bytes.size && offset + i < file.end_of_shadows; i++)
    if (const Shadow shadow = shadow_at(file, offset + i); shadow != 0) {
      write_shadow({bytes.address + i, 1}, shadow);
      has_inputs = true;
    }
  if (has_inputs && !is_read_followed()) note_lost_inputs();
}

void note_lost_inputs() {
  add_gap(calling_site(), GapKind::not_followed,
          {"inputs that are read back from a file or pipe in this way"});
}

void note_unfollowed_read(const File& file) {
  if (file.has_lost_inputs || file.end_of_shadows != 0) note_lost_inputs();
}

void after_truncation(int descriptor) {
  File* file = file_behind(descriptor);
  if (file == nullptr || file->kind != Kind::regular) return;
  check_mappings_of(*file, Mode::write, false);
  synchronise_on(*file);
  cut_to(*file, 0);
  file->is_socket = false;
  stamp(*file);
}

long resize_file(const SystemCall& call) {
  File* file = file_behind(call.integer(0));
  const long result = call.pass_on();
  if (result != 0 || file == nullptr) return result;
  synchronise_on(*file);
  if (call[1] != file->size) check_mappings_of(*file, Mode::write, false);
  cut_to(*file, std::min(file->size, call[1]));
  file->size = call[1];
  stamp(*file);
  return result;
}

}  // namespace heddle::rt::inline kernel
