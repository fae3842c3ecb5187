#include "runtime/entry/formats.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/memory/objects.hpp"
#include "runtime/memory/shadows.hpp"

namespace heddle::rt::inline entry {
namespace {

/// As `vsnprintf`. The buffer is checked if instrumented code has called `self`.
template <class Function>
int format_into(Function* self, char* buffer, std::size_t room, const char* format, std::va_list arguments) {
  if (running() && room > 0 && is_called_by_program(self)) {
    __heddle_calls.callee = nullptr;
    std::va_list copy;
    va_copy(copy, arguments);
    const int length = std::vsnprintf(nullptr, 0, format, copy);
    va_end(copy);
    if (length >= 0) access_buffer({address_of(buffer), std::min<Word>(Word(length) + 1, room)}, Mode::write);
  }
  return std::vsnprintf(buffer, room, format, arguments);
}

}  // namespace

void check_string(Word string, Word most) {
  const Object* object = object_meant_by(string);
  if (object == nullptr || object->origin == Origin::constant || most == 0) return;
  const Word room = object->range().end() - string;
  const Range range = {string, std::min(strnlen(pointer_to<char>(string), std::min(room, most)) + 1, most)};
  // Where inputs decide its end, other values could leave it unterminated.
  if (most > room && has_symbolic_byte({range.end() - 1, 1}))
    add_assumption(AssumptionKind::printed_input_is_terminated);
  access_buffer(range, Mode::read);
}

void check_format_strings(std::span<const abi::Argument> arguments) {
  if (arguments.empty() || object_before(arguments[0].value) == nullptr) return;
  check_string(arguments[0].value);
  const char* at = std::strchr(pointer_to<const char>(arguments[0].value), '%');
  Word next = 1;
  while (at != nullptr && next < arguments.size()) {
    // A conversion: flags and a width, a precision, a length, and a letter.
    at += 1 + std::strspn(at + 1, "-+ #'0123456789");
    if (*at == '*') {
      at++;
      next++;
    }
    Word precision = UINT64_MAX;
    if (*at == '.' && at[1] == '*' && next < arguments.size()) {
      precision = static_cast<Word>(static_cast<int>(arguments[next].value));
      next++;
      at += 2;
    } else if (*at == '.') {
      precision = std::strtoul(at + 1, nullptr, 10);
      at += 1 + std::strspn(at + 1, "0123456789");
    }
    if (*at == 's' && next < arguments.size() && arguments[next].is_pointer != 0)
      check_string(arguments[next].value, precision);
    at += std::strspn(at, "hlqjzt");
    // Numbered arguments and long doubles break the count.
    if (*at == '\0' || *at == '$' || *at == 'L') return;
    if (*at != '%' && *at != 'm') next++;
    at = std::strchr(at + 1, '%');
  }
}

}  // namespace heddle::rt::inline entry

using namespace heddle::rt;

HEDDLE_EXPORT int vsprintf(char* buffer, const char* format, std::va_list arguments) noexcept {
  return format_into(vsprintf, buffer, INT_MAX, format, arguments);
}

HEDDLE_EXPORT int sprintf(char* buffer, const char* format, ...) noexcept {
  std::va_list arguments;
  va_start(arguments, format);
  const int length = format_into(sprintf, buffer, INT_MAX, format, arguments);
  va_end(arguments);
  return length;
}

HEDDLE_EXPORT int snprintf(char* buffer, std::size_t room, const char* format, ...) noexcept {
  std::va_list arguments;
  va_start(arguments, format);
  const int length = format_into(snprintf, buffer, room, format, arguments);
  va_end(arguments);
  return length;
}
