#include "runtime/entry/call_accesses.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <cwchar>

#include "runtime/access/input_graph.hpp"
#include "runtime/base/failures.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/entry/formats.hpp"
#include "runtime/entry/stream_layout.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/memory/bounds.hpp"
#include "runtime/memory/bytes.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/sync/sync_object.hpp"

// These exist only if the program links the C++ library.
[[gnu::weak]] extern char standard_output asm("_ZSt4cout");
[[gnu::weak]] extern char standard_error asm("_ZSt4cerr");
[[gnu::weak]] extern char standard_log asm("_ZSt4clog");
[[gnu::weak]] extern char wide_output asm("_ZSt5wcout");
[[gnu::weak]] extern char wide_error asm("_ZSt5wcerr");

namespace heddle::rt::inline entry {
namespace {

using Role = Parameter::Role;

/// Fails as the library would, unless the word is alive.
Word word_at(Word address) {
  const Range word = {address, sizeof(Word)};
  check_bounds(calling_site(), word, address, Access::read);
  return static_cast<Word>(peek(calling_site(), word));
}

Word base_of_stream(Word stream) { return stream + word_at(word_at(stream) - base_offset_in_table); }

bool is_standard_stream(Word stream) {
  for (const char* standard : {&standard_output, &standard_error, &standard_log, &wide_output, &wide_error})
    if (stream == address_of(standard)) return true;
  return false;
}

/// The program can give a standard stream a buffer of its own.
bool has_buffer_of_library(Word stream) {
  const Word buffer = word_at(base_of_stream(stream) + stream_buffer_offset);
  const LoadedFile* file = file_holding(buffer);
  return buffer == 0 || (file != nullptr && !file->instrumented) ||
         (object_before(buffer) != nullptr && object_before(buffer)->origin == Origin::startup);
}

/// After `sync_with_stdio(false)`, the standard streams have buffers of another class, which has no lock.
bool is_synchronised(Word buffer) {
  const Word type = word_at(word_at(buffer) - sizeof(Word));
  const Word name = word_at(type + sizeof(Word));
  return std::strstr(pointer_to<const char>(name), "stdio_sync_filebuf") != nullptr;
}

/// A program can redirect these descriptors to a file, and read it back.
bool prints_at(int descriptor) {
  return (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) && is_printed_to(descriptor);
}

/// Whether each value that the pointer can have is in a constant. Printing one of those cannot fail.
bool is_choice_of_constants(NodeId pointer) {
  const Node& item = node(pointer);
  if (item.op == Op::ite)
    return is_choice_of_constants(item.operands[1]) && is_choice_of_constants(item.operands[2]);
  const Object* object = item.symbolic ? nullptr : object_before(word_of(pointer));
  return object != nullptr && object->origin == Origin::constant &&
         layout::holds(object->range(), word_of(pointer));
}

/// Unlocked calls race on this word with each other. The inline `putc_unlocked` writes it too.
Range position_in(const FILE* file) { return {address_of(&file->_IO_write_ptr), sizeof(Word)}; }

/// A call that has the file's lock reads this word, and one that lacks it writes it. No inline code uses it.
Range lock_word_of(const FILE* file) { return {address_of(&file->_old_offset), sizeof(Word)}; }

bool has_locked(const FILE* file) {
  const SyncObject* lock = part<SyncObjects>().by_address.get(address_of(file));
  return lock != nullptr && lock->owner == current().id;
}

Range format_of(Word stream_base) { return {stream_base + stream_format_offset, stream_format_size}; }

/// Whether the environment has a string from `putenv` that has since been freed.
bool environment_dangles() {
  for (char** entry = environ; entry != nullptr && *entry != nullptr; entry++)
    if (dangles(address_of(*entry))) return true;
  return false;
}

Word count_at(Arguments arguments, std::uint8_t position, Word otherwise) {
  return position < arguments.size() && position != Parameter::none ? CallAccesses::fix(arguments[position])
                                                                    : otherwise;
}

}  // namespace

bool is_standard_output(const Parameter& parameter, Word argument) {
  switch (parameter.role) {
    // A program can assign a file of its own to `stdout`.
    case Role::file:
      return argument != 0 && (argument == address_of(stdout) || argument == address_of(stderr)) &&
             file_holding(argument) != nullptr && prints_at(fileno(pointer_to<FILE>(argument)));
    case Role::descriptor: return prints_at(static_cast<int>(argument));
    case Role::stream:
      return argument != 0 && is_standard_stream(argument) && has_buffer_of_library(argument);
    default: return false;
  }
}

void require_defined_bytes(Range range, const char* use) {
  if (has_undefined_byte(range))
    fail(FindingKind::uninitialized_read, calling_site(), "an uninitialised value decides %s", use);
}

Range extent_of_stream(const Parameter& parameter, Word argument) {
  const bool is_stream =
      parameter.role == Role::stream || (parameter.role == Role::buffer_owner && parameter.size != 0);
  const Object* holder = object_meant_by(argument);
  if (holder == nullptr || (!is_stream && parameter.role != Role::stream_base)) return {};
  // The virtual base comes last.
  const Word base = is_stream ? base_of_stream(argument) : argument;
  const Word start = argument + word_at(word_at(argument) - top_offset_in_table);
  const Range extent = {start, base + stream_base_size - start};
  const Word buffer = word_at(base + stream_buffer_offset);
  const bool has_buffer_beside = layout::holds(holder->range(), buffer) && !layout::holds(extent, buffer);
  return holder->contains(extent) && !has_buffer_beside ? extent : Range{};
}

Word CallAccesses::fix(const abi::Argument& argument) {
  const auto value = static_cast<NodeId>(argument.shadow);
  if (argument.shadow != 0 && is_symbolic(value))
    concretise(calling_site(), resolve_input_pointer(calling_site(), value));
  return argument.value;
}

Word printed_string(const abi::Argument& argument) {
  const bool is_harmless =
      argument.shadow != 0 && is_choice_of_constants(static_cast<NodeId>(argument.shadow));
  return is_harmless ? argument.value : CallAccesses::fix(argument);
}

CallAccesses::CallAccesses(const Behaviour& behaviour, Arguments arguments) {
  for (unsigned i = 0; i < std::min<Word>(arguments.size(), Behaviour::max_parameters); i++)
    if (behaviour.parameters[i].role != Role::value) add_parameter(behaviour.parameters[i], arguments, i);
  const auto names_output = [](const Parameter& each) {
    return each.role == Role::file || each.role == Role::descriptor || each.role == Role::stream;
  };
  if (behaviour.may_print && stdout != nullptr && std::ranges::none_of(behaviour.parameters, names_output))
    add_file(address_of(stdout), behaviour.standard_file_mode);
  if (behaviour.reads_standard_input && stdin != nullptr)
    add_file(address_of(stdin), behaviour.standard_file_mode);
  // A look-up takes no lock, and `setenv` may free the list under it.
  if (behaviour.state == LibraryState::environment) add({address_of(&environ), sizeof(Word)}, Mode::read);
  // Calendar time may or may not look up its zone again.
  const bool may_look_up = behaviour.state == LibraryState::environment && behaviour.state_mode == Mode::read;
  if (may_look_up && behaviour.parameters[0].role != Role::variable_name && environment_dangles())
    add_gap(calling_site(), GapKind::dangling_pointer_into_library, {"the environment", "libc"});
  if (behaviour.static_result != nullptr) add(behaviour.static_result(), Mode::write);
}

bool CallAccesses::fills_what_it_reads() const {
  const auto filled = std::ranges::find_if(all(), &CallAccess::is_checked_by_model);
  if (filled == all().end()) return false;
  return std::ranges::any_of(all(), [&](const CallAccess& access) {
    return access.mode == Mode::read && layout::holds(access.range, filled->range.address);
  });
}

void CallAccesses::add(Range range, Mode mode, Reading reading) {
  if (range.size == 0) return;
  if (size_ == capacity) cut_run(calling_site(), GapKind::not_followed, {"a call with this many buffers"});
  items_[size_] = {.range = range, .mode = mode, .reading = reading};
  size_++;
}

Range CallAccesses::add_string(Word address, Word most, Word character_size) {
  if (address == 0 || most == 0) return {};
  // A string with no terminator is read one past its object, which is then reported.
  const Object* object = object_meant_by(address);
  const Word room = object != nullptr ? (object->range().end() - address) / character_size : UINT64_MAX;
  const Word limit = std::min(room, most);
  if (object == nullptr) check_bounds(calling_site(), {address, 1}, address, Access::read);
  const Word length = character_size == 1 ? strnlen(pointer_to<char>(address), limit)
                                          : wcsnlen(pointer_to<wchar_t>(address), limit);
  const Range range = {address, std::min(length + 1, most) * character_size};
  // Where inputs decide its end, other values could leave it unterminated.
  if (most > room && has_symbolic_byte({range.end() - 1, 1}))
    add_assumption(AssumptionKind::printed_input_is_terminated);
  add(range, Mode::read, Reading::text);
  return range;
}

void CallAccesses::add_parameter(const Parameter& parameter, Arguments arguments, unsigned position) {
  const abi::Argument& argument = arguments[position];
  const Word address = parameter.role == Role::string ? printed_string(argument) : fix(argument);
  if (address == 0) return;
  switch (parameter.role) {
    case Role::bytes: add_bytes(parameter, arguments, address); break;
    case Role::string: {
      const Range text =
          add_string(address, count_at(arguments, parameter.count, UINT64_MAX), parameter.size);
      if (parameter.mode != Mode::read) add(text, parameter.mode);
      break;
    }
    case Role::print_format:
    case Role::print_format_with_list:
    case Role::scan_format: add_format(parameter, arguments.subspan(position + 1), address); break;
    case Role::kept_by_file:
      if (parameter.count != Parameter::none) add_bytes(parameter, arguments, address);
      break;
    case Role::variable_name: add_variable(address); break;
    case Role::file: add_file(address, parameter.mode); break;
    case Role::closed_file: add_file(address, parameter.mode, FileUse::closing); break;
    case Role::stream:
      if (is_standard_output(parameter, address))
        add_standard_stream(address, parameter.mode);
      else
        add_stream_base(base_of_stream(address));
      break;
    case Role::stream_base:
      add(format_of(address), Mode::update);
      add_stream_base(address);
      break;
    case Role::buffer_owner:
      add({address, sizeof(Word)}, parameter.mode);
      add_own_buffer(address + parameter.size, parameter.mode);
      break;
    case Role::string_object: add_string_object(address, parameter.mode); break;
    default: break;
  }
}

void CallAccesses::add_bytes(const Parameter& parameter, Arguments arguments, Word address) {
  const Bits count = Bits{count_at(arguments, parameter.count, 1)} * count_at(arguments, parameter.factor, 1);
  Range range = {address,
                 static_cast<Word>(std::min<Bits>(count, memory_end / parameter.size)) * parameter.size};
  if (!parameter.is_checked_by_model) {
    add(range, parameter.mode, parameter.is_read_whole ? Reading::whole : Reading::partial);
    return;
  }
  if (const Object* object = object_meant_by(address)) {
    const Word room = object->range().end() - address;
    range.size = parameter.count == Parameter::none ? room : std::min(range.size, room);
  }
  if (range.size == 0) return;
  add(range, parameter.mode);
  items_[size_ - 1].is_checked_by_model = true;
}

void CallAccesses::add_format(const Parameter& parameter, Arguments rest, Word address) {
  const Range text = add_string(address);
  items_[size_ - 1].is_format = true;
  // The check of that access reports a format with no end.
  if (const Object* object = object_meant_by(address); object != nullptr && !object->contains(text)) return;
  const char* format = pointer_to<const char>(address);
  if (parameter.role == Role::scan_format)
    add_scanned(*this, format, rest);
  else if (parameter.role == Role::print_format)
    add_printed(*this, format, rest);
  else if (!rest.empty())
    add_printed(*this, format, *pointer_to<std::va_list>(rest[0].value));
}

void CallAccesses::add_variable(Word name) {
  const Range text = add_string(name);
  // The check of that access reports a name with no end.
  if (const Object* object = object_meant_by(name); object != nullptr && !object->contains(text)) return;
  const Word length = std::strcspn(pointer_to<const char>(name), "=");
  for (char** entry = environ; entry != nullptr && *entry != nullptr; entry++) {
    const bool matches =
        std::strncmp(*entry, pointer_to<const char>(name), length) == 0 && (*entry)[length] == '=';
    const bool is_dead = dangles(address_of(*entry));
    if (is_lent(address_of(*entry)))
      add({address_of(*entry), matches && !is_dead ? length + 1 : 1}, Mode::read);
    if (matches || is_dead) return;
  }
}

void CallAccesses::add_file(Word address, Mode mode, FileUse use) {
  word_at(address);
  FILE* file = pointer_to<FILE>(address);
  check_memory_of_file(file, use);
  // All but the `_unlocked` functions lock the file.
  const bool locks = mode == Mode::read;
  if (!locks) add(position_in(file), mode);
  add(lock_word_of(file), locks || has_locked(file) ? Mode::read : Mode::update);
}

void CallAccesses::add_standard_stream(Word stream, Mode mode) {
  const Word base = base_of_stream(stream);
  // Threads may print at once, but not while one of them changes the format.
  add(format_of(base), mode == Mode::write ? Mode::update : Mode::read);
  const Word buffer = word_at(base + stream_buffer_offset);
  if (buffer == 0) return;
  if (!is_synchronised(buffer)) {
    add({buffer, stream_buffer_size}, Mode::update);
    return;
  }
  const bool is_output = stream == address_of(&standard_output) || stream == address_of(&wide_output);
  if (FILE* file = is_output ? stdout : stderr; file_holding(address_of(file)) != nullptr)
    add_file(address_of(file), Mode::read);
}

void CallAccesses::add_stream_base(Word address) {
  // The library locks nothing for the standard streams, but allows their use by several threads.
  if (const LoadedFile* file = file_holding(address); file == nullptr || object_meant_by(address) != nullptr)
    add({address, stream_base_size}, Mode::update);
  const Word buffer = word_at(address + stream_buffer_offset);
  const Object* holder = object_meant_by(buffer);
  if (holder != nullptr && holder->origin != Origin::startup) {
    add({buffer, stream_buffer_size}, Mode::update);
    add_areas_of(buffer);
  }
}

void CallAccesses::add_areas_of(Word buffer) {
  const Word next = word_at(buffer + put_next_offset);
  const Word end = word_at(buffer + put_end_offset);
  // Which area the call uses depends on the class of the buffer.
  if (dangles(next) || dangles(word_at(buffer + get_start_offset)))
    add_gap(calling_site(), GapKind::dangling_pointer_into_library, {"a stream's buffer", "libstdc++"});
  else if (next < end && is_lent(next) && object_meant_by(next) != object_meant_by(buffer))
    add({next, end - next}, Mode::may_write);
}

void CallAccesses::add_own_buffer(Word buffer, Mode mode) {
  add({buffer, stream_buffer_size}, mode);
  const Word start = word_at(buffer + put_start_offset);
  const Word next = word_at(buffer + put_next_offset);
  if (start < next && is_lent(start)) add({start, next - start}, Mode::read);
}

void CallAccesses::add_string_object(Word address, Mode mode) {
  const Word characters = word_at(address);
  const Word length = word_at(address + sizeof(Word));
  // The rest of the object is the characters of a short string, and may never have been written.
  add({address, mode == Mode::read ? 2 * sizeof(Word) : rows::string_object_size}, mode);
  add({characters, length}, mode == Mode::read ? Mode::read : Mode::may_write);
}

}  // namespace heddle::rt::inline entry
