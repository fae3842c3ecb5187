#include "runtime/entry/lent_memory.hpp"

#include <stdio_ext.h>

#include <span>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/entry/callee.hpp"
#include "runtime/memory/bounds.hpp"

/// The open files, linked through `_chain`. glibc exports this for programs of the old `libio.h`.
[[gnu::weak]] extern FILE* open_files asm("_IO_list_all");

namespace heddle::rt::inline entry {
namespace {

/// Anything larger that a file points to is its buffer, and holds no pointers.
constexpr Word largest_cookie = 256;

std::span<const Word> words_of(const Object& object) {
  return {pointer_to<const Word>(object.address), object.size / sizeof(Word)};
}

/// Returns a dangling pointer that a memory stream was given and the object holds, or 0.
Word dangling_loan_in(const Object& holder) {
  for (const Word word : words_of(holder))
    if (dangles(word) && is_kept(nullptr, word)) return word;
  return 0;
}

/// The same for the small blocks that a file points to. `fmemopen` keeps its buffer in one.
Word dangling_loan_behind(const Object& file) {
  for (const Word word : words_of(file)) {
    const Object* cookie = object_meant_by(word);
    if (cookie == nullptr || cookie->origin != Origin::library) continue;
    if (cookie->life != Life::alive || cookie->size > largest_cookie) continue;
    if (const Word loan = dangling_loan_in(*cookie)) return loan;
  }
  return 0;
}

void check_memory_stream(FILE* file, FileUse use) {
  const Object* object =
      part<KeptPointers>().has_memory_streams ? object_meant_by(address_of(file)) : nullptr;
  if (object == nullptr) return;
  // `open_memstream` stores through its pointers whenever it is closed.
  const Word result = dangling_loan_in(*object);
  const Word loan = result != 0 ? result : dangling_loan_behind(*object);
  if (loan == 0) return;
  if (use != FileUse::closing)
    add_gap(calling_site(), GapKind::dangling_pointer_into_library, {"a memory stream", "libc"});
  else if (result != 0 || __fpending(file) != 0)
    check_bounds(calling_site(), {loan, 1}, loan, Access::write);
}

}  // namespace

bool is_lent(Word pointer) {
  const Object* object = object_meant_by(pointer);
  return object != nullptr && (object->origin == Origin::heap || object->origin == Origin::local ||
                               object->origin == Origin::global);
}

bool dangles(Word pointer) {
  const Object* object = object_meant_by(pointer);
  return object != nullptr && object->life != Life::alive;
}

void check_memory_of_file(FILE* file, FileUse use) {
  // The buffer may be the program's, from `setvbuf`.
  const Word buffer = address_of(file->_IO_write_base);
  if (dangles(buffer)) check_bounds(calling_site(), {buffer, 1}, buffer, Access::read);
  check_memory_stream(file, use);
}

void check_files_before_flush() {
  if (&open_files == nullptr) return;
  for (FILE* file = open_files; file != nullptr; file = file->_chain)
    if (__fpending(file) != 0) check_memory_of_file(file, FileUse::closing);
}

}  // namespace heddle::rt::inline entry
