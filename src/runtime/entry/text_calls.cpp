#include "runtime/entry/text_calls.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <utility>

#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/entry/formats.hpp"
#include "runtime/entry/stream_layout.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/bytes.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/symbolic/written_digits.hpp"

// These exist only if the program links the C++ library.
[[gnu::weak]] extern char standard_input asm("_ZSt3cin");
[[gnu::weak]] const void* const* classic_locale() asm("_ZNSt6locale7classicEv");

namespace heddle::rt::inline entry {
namespace {

using abi::TextUse;

enum class BufferClass : std::uint8_t { unknown, string, stdio, file, own };

/// 0 unless the word is alive. The library's own function then meets the fault, and its row reports it.
Word word_if_alive(Word address) {
  const Object* object = object_meant_by(address);
  const bool is_alive = object != nullptr
                            ? object->life == Life::alive && object->contains({address, sizeof(Word)})
                            : file_holding(address) != nullptr;
  return is_alive ? *pointer_to<const Word>(address) : 0;
}

BufferClass class_of(Word buffer) {
  const Word table = word_if_alive(buffer);
  const Word type = word_if_alive(table - sizeof(Word));
  const char* name = pointer_to<const char>(word_if_alive(type + sizeof(Word)));
  const auto is = [&](std::string_view prefix) {
    return name != nullptr && std::string_view(name).starts_with(prefix);
  };
  if (is("NSt7__cxx1115basic_stringbufIcSt11char_traitsIcESaIcEEE")) return BufferClass::string;
  if (is("N9__gnu_cxx18stdio_sync_filebufIcSt11char_traitsIcEEE")) return BufferClass::stdio;
  if (is("St13basic_filebufIcSt11char_traitsIcEE") || is("N9__gnu_cxx13stdio_filebufIcSt11char_traitsIcEEE"))
    return BufferClass::file;
  const LoadedFile* file = file_holding(table);
  return file != nullptr && file->instrumented ? BufferClass::own : BufferClass::unknown;
}

/// A model takes one character at a time, so another thread could come between them.
bool is_input_file(Word file) {
  return alone() && word_if_alive(file) != 0 && is_stream(pointer_to<FILE>(file)->_fileno);
}

bool can_read_from(Word buffer) {
  switch (class_of(buffer)) {
    case BufferClass::stdio: return is_input_file(word_if_alive(buffer + file_of_stdio_buffer));
    case BufferClass::file: return is_input_file(word_if_alive(buffer + file_of_file_buffer));
    case BufferClass::unknown: return false;
    default: return true;
  }
}

Word base_if_alive(Word stream) {
  return stream + word_if_alive(word_if_alive(stream) - base_offset_in_table);
}

/// 0 unless the stream has the "C" locale.
Word buffer_in_classic_locale(Word stream) {
  const Word base = base_if_alive(stream);
  const bool is_classic = classic_locale != nullptr &&
                          word_if_alive(base + stream_locale_offset) == address_of(*classic_locale());
  return is_classic ? word_if_alive(base + stream_buffer_offset) : 0;
}

/// Null unless the format has an end, and holds no input.
const char* concrete_format(const char* format) {
  const Object* object = object_meant_by(address_of(format));
  if (object == nullptr) return file_holding(address_of(format)) != nullptr ? format : nullptr;
  const Word room = object->range().end() - address_of(format);
  const Word length = object->life == Life::alive ? strnlen(format, room) : room;
  return length < room && !has_symbolic_byte({address_of(format), length + 1}) ? format : nullptr;
}

bool can_scan(const char* format) { return concrete_format(format) != nullptr && has_scan_model(format); }

/// Another file of the program may define the function.
bool is_instrumented(const void* function) {
  return function != nullptr && *pointer_to<const std::uint32_t>(
                                    address_of(function) - sizeof abi::function_mark) == abi::function_mark;
}

/// As the library's own code would, with its allocations.
int call_virtual(void* buffer, unsigned slot) {
  using Member = int (*)(void* buffer, int character);
  const bool was_in_library = std::exchange(in_library(), true);
  const int result = (*static_cast<const Member* const*>(buffer))[slot](buffer, '\0');
  in_library() = was_in_library;
  return result;
}

NodeId word_argument(unsigned position, Word value) {
  return operand(__heddle_calls.arguments[position], value, word_width);
}

/// The first argument of the call is a character. `none` if that is concrete.
NodeId symbolic_character() {
  return running() ? static_cast<NodeId>(__heddle_calls.arguments[0]) : NodeId::none;
}

NodeId written_number(Word before) {
  const NodeId character = symbolic_character();
  return character != NodeId::none ? number_with(word_argument(1, before), character) : NodeId::none;
}

}  // namespace

bool is_standard_input(Word address) {
  if (address == address_of(stdin)) return true;
  if (&standard_input == nullptr || address == 0 || !is_stream(STDIN_FILENO)) return false;
  const Word stream = address_of(&standard_input);
  return address == stream || address == word_if_alive(base_if_alive(stream) + stream_buffer_offset);
}

HEDDLE_EXPORT void __heddle_cannot_follow(const char* what) {
  add_gap(calling_site(), GapKind::not_followed, {what});
}

HEDDLE_EXPORT void __heddle_require_terminator(const char* text) {
  const abi::Site site = calling_site();
  const Object* object = object_meant_by(address_of(text));
  if (object == nullptr || object->life != Life::alive) return;
  NodeId has_end = constant(0, 1);
  for (Word at = address_of(text); at < object->range().end(); at++) {
    const Value byte = read_value(site, {at, 1});
    if (byte.shadow == 0 && byte.bits == 0) return;
    if (byte.shadow != 0) has_end = make(Op::bit_or, has_end, equals(byte.expression(8), 0));
  }
  if (!decide(site, has_end, Event::check)) load(site, {object->range().end(), 1}, address_of(text));
}

HEDDLE_EXPORT void __heddle_note_digit(int /*character*/, Word before, Word with_digit) {
  if (const NodeId character = symbolic_character(); character != NodeId::none)
    note_digit(character, word_argument(1, before), word_argument(2, with_digit));
}

HEDDLE_EXPORT int __heddle_knows_number(int /*character*/, Word before) {
  return written_number(before) != NodeId::none ? 1 : 0;
}

HEDDLE_EXPORT Word __heddle_known_number(int /*character*/, Word before) {
  const NodeId number = written_number(before);
  __heddle_calls.results[0] = shadow_of(number);
  return word_of(number);
}

HEDDLE_EXPORT int __heddle_refill_file_buffer(void* buffer) {
  const BufferClass kind = class_of(address_of(buffer));
  if (kind != BufferClass::file) return 0;
  const FollowedRead followed;
  call_virtual(buffer, underflow_slot);
  return 1;
}

HEDDLE_EXPORT void __heddle_grow_string_buffer(void* buffer) { call_virtual(buffer, overflow_slot); }

}  // namespace heddle::rt::inline entry

heddle::abi::Word heddle::abi::__heddle_follows_text(TextUse use, const void* callee, const void* subject,
                                                     const char* format) {
  using namespace rt;  // NOLINT(google-build-using-namespace): the hooks lie outside it.
  const auto follows = [&] {
    const Word address = address_of(subject);
    switch (use) {
      case TextUse::scans_string: return can_scan(format);
      case TextUse::scans_file: return is_input_file(address) && can_scan(format);
      case TextUse::scans_standard_input: return is_input_file(address_of(stdin)) && can_scan(format);
      case TextUse::prints:
        return callee == nullptr || (concrete_format(format) != nullptr && has_print_model(format));
      case TextUse::reads_stream: return can_read_from(buffer_in_classic_locale(address));
      case TextUse::writes_stream: return class_of(buffer_in_classic_locale(address)) == BufferClass::string;
      case TextUse::reads_buffer: return can_read_from(address);
      case TextUse::writes_buffer: return class_of(address) == BufferClass::string;
      case TextUse::copies_string: return true;
    }
    return false;
  };
  // The library's `sscanf` would not say which results it has left uninitialised.
  const bool is_needed = running() && (recorded().inputs.size != 0 ||
                                       (use == TextUse::scans_string && checks_uninitialised_reads()));
  return is_needed && !is_instrumented(callee) && follows() ? 1 : 0;
}
