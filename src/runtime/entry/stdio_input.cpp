// The functions through which the bytes of an input stream stay symbolic. On other files they are libc's,
// with their buffers checked.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runtime/access/input_graph.hpp"
#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/bounds.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/symbolic/decisions.hpp"

using namespace heddle;
using namespace heddle::rt;

namespace {

/// Whether instrumented code has called `self` on an input stream.
template <class Function>
bool follows(Function* self, FILE* file) {
  if (!running() || file == nullptr || !is_stream(file->_fileno)) return false;
  if (is_called_by_program(self)) return true;
  note_unfollowed_read(file->_fileno);
  return false;
}

/// None at the end of the file.
NodeId next_byte(FILE* file) {
  const FollowedRead followed;
  const int byte = HEDDLE_REAL(fgetc)(file);
  if (byte == EOF) return NodeId::none;
  return operand(read_shadow({address_of(file->_IO_read_ptr - 1), 1}), byte, 8);
}

int return_next_byte(FILE* file) {
  const NodeId byte = next_byte(file);
  if (byte == NodeId::none) return EOF;
  __heddle_calls.results[0] = shadow_of(resize(byte, 32));
  return static_cast<int>(value_of(byte));
}

/// Copies up to `most` bytes, and stops after `delimiter` unless that is `EOF`.
Word copy_from(FILE* file, char* to, Word most, int delimiter) {
  for (Word count = 0; count < most; count++) {
    const NodeId byte = next_byte(file);
    if (byte == NodeId::none) return count;
    store(calling_site(), {address_of(to + count), 1}, address_of(to), Value::of(byte));
    if (delimiter != EOF && decide(calling_site(), equals(byte, delimiter))) return count + 1;
  }
  return most;
}

/// libc has filled the buffer for the program.
void after_filling(const void* buffer, Word size) {
  if (running() && size != 0) access_buffer({address_of(buffer), size}, Mode::write);
}

}  // namespace

#define HEDDLE_BYTE_READER(name)                                                   \
  HEDDLE_EXPORT int name(FILE* file) {                                             \
    return follows(name, file) ? return_next_byte(file) : HEDDLE_REAL(name)(file); \
  }
HEDDLE_BYTE_READER(fgetc)
HEDDLE_BYTE_READER(getc)
HEDDLE_BYTE_READER(fgetc_unlocked)
HEDDLE_BYTE_READER(getc_unlocked)
HEDDLE_BYTE_READER(__uflow)

HEDDLE_EXPORT int getchar() {
  return follows(getchar, stdin) ? return_next_byte(stdin) : HEDDLE_REAL(fgetc)(stdin);
}

HEDDLE_EXPORT int ungetc(int byte, FILE* file) {
  const Shadow shadow = running() ? argument_shadow(ungetc, 0) : 0;
  if (shadow == 0) return HEDDLE_REAL(ungetc)(byte, file);
  const NodeId value = operand(shadow, byte, 32);
  if (decide(calling_site(), equals(value, EOF), Event::check)) return EOF;
  const int result = HEDDLE_REAL(ungetc)(static_cast<int>(value_of(value)), file);
  if (!is_stream(file->_fileno)) concretise(calling_site(), value);
  if (result != EOF) write_shadow({address_of(file->_IO_read_ptr), 1}, shadow_of(resize(value, 8)));
  return result;
}

HEDDLE_EXPORT char* fgets(char* line, int size, FILE* file) {
  if (size <= 0 || !follows(fgets, file)) {
    char* result = HEDDLE_REAL(fgets)(line, size, file);
    if (result != nullptr) after_filling(line, std::strlen(line) + 1);
    return result;
  }
  const Word count = copy_from(file, line, size - 1, '\n');
  if (count == 0 && size > 1) return nullptr;
  store(calling_site(), {address_of(line + count), 1}, address_of(line), {});
  return line;
}

HEDDLE_EXPORT std::size_t fread(void* buffer, std::size_t size, std::size_t count, FILE* file) {
  if (size != 0 && follows(fread, file))
    return copy_from(file, static_cast<char*>(buffer), size * count, EOF) / size;
  // An item that the file cuts short is stored too.
  const std::size_t bytes = HEDDLE_REAL(fread)(buffer, 1, size * count, file);
  after_filling(buffer, bytes);
  return size == 0 ? 0 : bytes / size;
}

namespace {

ssize_t read_delimited(char** line, std::size_t* capacity, int delimiter, FILE* file) {
  // As in glibc.
  constexpr std::size_t first_capacity = 120;
  for (Word count = 0;; count++) {
    if (*line == nullptr || *capacity < count + 2) {
      store_result(capacity, std::max<std::size_t>(2 * count, first_capacity));
      store_result(line, static_cast<char*>(std::realloc(*line, *capacity)));
    }
    const bool got_one = copy_from(file, *line + count, 1, delimiter) == 1;
    if (got_one && (*line)[count] != delimiter) continue;
    const Word length = got_one ? count + 1 : count;
    store_result(*line + length, '\0');
    return length == 0 ? -1 : static_cast<ssize_t>(length);
  }
}

template <class Function>
ssize_t read_line(Function* self, char** line, std::size_t* capacity, int delimiter, FILE* file) {
  if (follows(self, file)) return read_delimited(line, capacity, delimiter, file);
  if (running() && line != nullptr && capacity != nullptr && *line != nullptr && *capacity != 0)
    check_bounds(calling_site(), {address_of(*line), 1}, address_of(*line), Access::write);
  const ssize_t length = HEDDLE_REAL(getdelim)(line, capacity, delimiter, file);
  if (length >= 0 && line != nullptr) after_filling(*line, length + 1);
  return length;
}

}  // namespace

HEDDLE_EXPORT ssize_t getdelim(char** line, std::size_t* capacity, int delimiter, FILE* file) {
  return read_line(getdelim, line, capacity, delimiter, file);
}

/// `getline` is an inline call of this in optimised code.
HEDDLE_EXPORT ssize_t __getdelim(char** line, std::size_t* capacity, int delimiter, FILE* file) {
  return read_line(__getdelim, line, capacity, delimiter, file);
}

HEDDLE_EXPORT ssize_t getline(char** line, std::size_t* capacity, FILE* file) {
  return read_line(getline, line, capacity, '\n', file);
}
