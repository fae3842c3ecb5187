// The words in which a row of the library table says what a function does.
#pragma once

#include <span>
#include <type_traits>

#include "runtime/abi.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline entry {

using Arguments = std::span<abi::Argument>;

/// What a function does with one of its arguments. A null pointer is never accessed.
struct Parameter {
  enum class Role : std::uint8_t {
    /// A number, or a pointer that the function does not look through.
    value,
    /// Points to `size` bytes, times the arguments `count` and `factor`.
    bytes,
    /// Points to characters of `size` bytes, which are read up to a terminator, and `count` at most.
    string,
    /// A format whose arguments follow, or are in the `va_list` that follows.
    print_format,
    print_format_with_list,
    scan_format,
    /// The function may read and write all that the pointer reaches.
    anything,
    /// Later calls on files may do so.
    kept_by_file,
    /// The name of a variable of the environment, or a whole entry, which is looked up.
    variable_name,
    file,
    /// A file that is flushed and closed.
    closed_file,
    descriptor,
    /// Objects of the C++ library: an `istream` or `ostream`, its `basic_ios`, and a `std::string`.
    stream,
    stream_base,
    /// A file stream or string stream, whose own `streambuf` lies `size` bytes into it.
    buffer_owner,
    string_object,
  };

  /// In place of the position of an argument.
  static constexpr std::uint8_t none = UINT8_MAX;

  Role role = Role::value;
  Mode mode = Mode::read;
  std::uint8_t count = none;
  std::uint8_t factor = none;
  std::uint16_t size = 1;
  /// The function follows pointers in those bytes to memory of the library's own, which may hold inputs.
  bool holds_pointers = false;
  /// The runtime's own definition checks the access, once it knows the size.
  bool is_checked_by_model = false;
  /// The bytes have no padding, and are all there for the function to use.
  bool is_read_whole = false;
};

/// What libraries keep between calls, and lock for themselves. A call that uses one is a step.
enum class LibraryState : std::uint8_t { none, files, environment, random_numbers, process };

/// What a call does, as far as heddle has to know before it is made. The defaults are the unknown effect.
struct Behaviour {
  static constexpr unsigned max_parameters = 6;

  enum class Knowledge : std::uint8_t {
    /// The call may read, write and synchronise through all that it can reach.
    nothing,
    /// The call keeps to objects of its library's own, and is assumed to be sound.
    own_objects,
    /// The row lists every access that the program could notice.
    accesses,
    /// heddle sees all that the call does, since it is a model or calls only models.
    everything,
  };

  Knowledge known = Knowledge::nothing;
  /// For the arguments that are values and the bytes that are read. Pointers and sizes that decide an access
  /// are always enumerated.
  InputUse inputs = InputUse::unknown;
  /// A bit for each argument that is not enumerated, since a model takes on its shadow or has no use for it.
  std::uint8_t followed_arguments = 0;
  Parameter parameters[max_parameters] = {};

  LibraryState state = LibraryState::none;
  Mode state_mode = Mode::write;
  /// The call changes something that the row does not list, so a loop that holds it is not idle.
  bool is_progress = true;
  bool is_cancellation_point = false;
  /// If its file, descriptor or stream is standard output or standard error, or it has none, the call only
  /// prints.
  bool may_print = false;
  bool reads_standard_input = false;
  /// As a `file` parameter's, for the standard file that the call uses without being given it.
  Mode standard_file_mode = Mode::read;
  /// The call stores a pointer for later, so the very address matters, and not only the object.
  bool keeps_pointers = false;
  /// The program has to free what the call leaves allocated.
  bool allocates_for_caller = false;
  /// The call changes what calls that are no steps depend on, so it is unknown unless the thread is alone.
  bool is_for_lone_thread = false;

  /// One system call writes its results, and says then which bytes are initialised.
  bool is_filled_by_kernel = false;
  /// The library's own memory in which the call leaves its result.
  Range (*static_result)() = nullptr;
  /// For the few calls that need more.
  void (*prepare)(Arguments arguments) = nullptr;

  /// A copy with one member changed.
  template <class T>
  [[nodiscard]] constexpr Behaviour with(T Behaviour::* member, std::type_identity_t<T> value) const {
    Behaviour variant = *this;
    variant.*member = value;
    return variant;
  }

  template <class... Positions>
  [[nodiscard]] constexpr Behaviour following(Positions... positions) const {
    return with(&Behaviour::followed_arguments, (... | (1U << positions)));
  }
  template <class... Parameters>
  [[nodiscard]] constexpr Behaviour taking(Parameters... given) const {
    Behaviour variant = *this;
    unsigned position = 0;
    ((variant.parameters[position++] = given), ...);
    return variant;
  }
  [[nodiscard]] constexpr Behaviour enumerating_inputs() const {
    return with(&Behaviour::inputs, InputUse::enumerated);
  }
  /// The bytes stay symbolic where they go.
  [[nodiscard]] constexpr Behaviour carrying_inputs() const {
    return with(&Behaviour::inputs, InputUse::followed);
  }
  [[nodiscard]] constexpr Behaviour changing(LibraryState changed) const {
    return with(&Behaviour::state, changed);
  }
  [[nodiscard]] constexpr Behaviour reading(LibraryState read) const {
    return changing(read).with(&Behaviour::state_mode, Mode::read);
  }
  [[nodiscard]] constexpr Behaviour progressing() const { return with(&Behaviour::is_progress, true); }
  [[nodiscard]] constexpr Behaviour cancellable() const {
    return with(&Behaviour::is_cancellation_point, true);
  }
  [[nodiscard]] constexpr Behaviour printing() const { return with(&Behaviour::may_print, true); }
  [[nodiscard]] constexpr Behaviour from_standard_input() const {
    return with(&Behaviour::reads_standard_input, true);
  }
  [[nodiscard]] constexpr Behaviour unlocked() const {
    return with(&Behaviour::standard_file_mode, Mode::update);
  }
  [[nodiscard]] constexpr Behaviour allocating() const {
    return progressing().with(&Behaviour::allocates_for_caller, true);
  }
  [[nodiscard]] constexpr Behaviour for_lone_thread() const {
    return with(&Behaviour::is_for_lone_thread, true);
  }
  [[nodiscard]] constexpr Behaviour filled_by_kernel() const {
    return with(&Behaviour::is_filled_by_kernel, true);
  }
  [[nodiscard]] constexpr Behaviour returning(Range (*buffer)()) const {
    return with(&Behaviour::static_result, buffer);
  }
  [[nodiscard]] constexpr Behaviour preceded_by(void (*action)(Arguments)) const {
    return with(&Behaviour::prepare, action);
  }
};

namespace rows {

using Role = Parameter::Role;
using Knowledge = Behaviour::Knowledge;
using enum LibraryState;

// Parameters. A number in parentheses is the position of the argument that gives a size, from 0.

inline constexpr Parameter value = {};
inline constexpr Parameter string = {Role::string};
inline constexpr Parameter changed_string = {.role = Role::string, .mode = Mode::may_write};
inline constexpr Parameter wide_string = {.role = Role::string, .size = sizeof(wchar_t)};
inline constexpr Parameter print_format = {Role::print_format};
inline constexpr Parameter print_format_with_list = {Role::print_format_with_list};
inline constexpr Parameter scan_format = {Role::scan_format};
inline constexpr Parameter anything = {Role::anything};
inline constexpr Parameter kept_by_file = {Role::kept_by_file};
inline constexpr Parameter variable_name = {Role::variable_name};
inline constexpr Parameter file = {Role::file};
inline constexpr Parameter closed_file = {Role::closed_file};
inline constexpr Parameter unlocked_file = {.role = Role::file, .mode = Mode::update};
inline constexpr Parameter descriptor = {Role::descriptor};
inline constexpr Parameter stream = {.role = Role::stream, .mode = Mode::update, .holds_pointers = true};
/// The call changes how the stream formats, which threads may not do at once even to a standard stream.
inline constexpr Parameter reformatted_stream = {
    .role = Role::stream, .mode = Mode::write, .holds_pointers = true};
inline constexpr Parameter stream_base = {
    .role = Role::stream_base, .mode = Mode::update, .holds_pointers = true};
inline constexpr Parameter string_object = {Role::string_object};
inline constexpr Parameter changed_string_object = {.role = Role::string_object, .mode = Mode::update};

/// Where the `streambuf` lies in a stream of each direction.
enum class Holder : std::uint8_t { itself = 0, output = 8, input = 16, both = 24 };

constexpr Parameter owner(Holder holder, Mode mode = Mode::update) {
  return {.role = Role::buffer_owner,
          .mode = mode,
          .size = static_cast<std::uint16_t>(holder),
          .holds_pointers = true};
}

/// Any other object of the C++ library. Its first word stands for all of it.
inline constexpr Parameter object = {.role = Role::bytes, .size = sizeof(void*), .holds_pointers = true};
inline constexpr Parameter changed_object = {
    .role = Role::bytes, .mode = Mode::update, .size = sizeof(void*), .holds_pointers = true};
inline constexpr Parameter new_object = {.role = Role::bytes, .mode = Mode::write, .size = sizeof(void*)};

template <class T>
inline constexpr Parameter in = {
    .role = Role::bytes, .size = sizeof(T), .is_read_whole = std::has_unique_object_representations_v<T>};
template <class T>
inline constexpr Parameter out = {.role = Role::bytes, .mode = Mode::write, .size = sizeof(T)};
template <class T>
inline constexpr Parameter in_out = {.role = Role::bytes, .mode = Mode::update, .size = sizeof(T)};
/// The call may write only part of it, or nothing.
template <class T>
inline constexpr Parameter maybe_out = {.role = Role::bytes, .mode = Mode::may_write, .size = sizeof(T)};

template <class T = char>
constexpr Parameter in_array(std::uint8_t count, std::uint8_t factor = Parameter::none) {
  return {Role::bytes, Mode::read, count, factor, sizeof(T)};
}

template <class T = char>
constexpr Parameter out_array(std::uint8_t count) {
  return {Role::bytes, Mode::write, count, Parameter::none, sizeof(T)};
}

template <class T = char>
constexpr Parameter out_at_most(std::uint8_t count, std::uint8_t factor = Parameter::none) {
  return {Role::bytes, Mode::may_write, count, factor, sizeof(T)};
}

template <class T = char>
constexpr Parameter string_at_most(std::uint8_t count) {
  return {Role::string, Mode::read, count, Parameter::none, sizeof(T)};
}

constexpr Parameter array_kept_by_file(std::uint8_t count) {
  return {Role::kept_by_file, Mode::may_write, count};
}

constexpr Parameter filled_by_model(std::uint8_t count = Parameter::none,
                                    std::uint8_t factor = Parameter::none) {
  return {.role = Role::bytes,
          .mode = Mode::may_write,
          .count = count,
          .factor = factor,
          .is_checked_by_model = true};
}

// The sizes of what rows name, where no header of libc's has a type for it.
inline constexpr unsigned string_object_size = 32;
inline constexpr unsigned date_text_size = 26;
/// The fields of a `tm` that ISO C has.
using Date = int[9];
/// The part of a `jmp_buf` that every kind has.
using SavedRegisters = long[8];
/// The start of a stream of any direction, as far as the first word of its own `streambuf`.
using StreamAndBuffer = abi::Word[4];
/// The part of a `sigset_t` that Linux uses.
using SignalBits = std::uint64_t;

// Behaviours.

inline constexpr Behaviour unknown = {};
inline constexpr Behaviour independent = {.known = Knowledge::own_objects};
/// Followed exactly.
inline constexpr Behaviour modelled = {
    .known = Knowledge::everything, .inputs = InputUse::enumerated, .is_progress = false};
/// Stores its arguments for later, without looking at what they point to.
inline constexpr Behaviour keeps = {
    .known = Knowledge::accesses, .inputs = InputUse::enumerated, .keeps_pointers = true};
/// Only moves its arguments about or calls back, so that they stay symbolic or do not matter.
inline constexpr Behaviour transparent = {
    .known = Knowledge::accesses, .inputs = InputUse::irrelevant, .is_progress = false};

/// Does nothing but what its parameters say. Those that are left out are values.
template <class... Parameters>
constexpr Behaviour takes(Parameters... parameters) {
  return {.known = Knowledge::accesses, .parameters = {parameters...}, .is_progress = false};
}

template <class... Parameters>
constexpr Behaviour on_files(Parameters... parameters) {
  return takes(parameters...).changing(files);
}

/// For the runtime's own readers, through which the bytes of an input stream stay symbolic.
template <class... Parameters>
constexpr Behaviour reads_file(Parameters... parameters) {
  return on_files(parameters...).enumerating_inputs();
}

}  // namespace rows

}  // namespace heddle::rt::inline entry
