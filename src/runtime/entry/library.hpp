// What heddle knows of functions that are not instrumented. The rows are in runtime/library.def.
#pragma once

#include <span>
#include <string_view>

#include "runtime/abi.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline entry {

using Arguments = std::span<abi::Argument>;

/// What a call does, as far as heddle has to know before it is made. The defaults are for a function of which
/// nothing is known.
struct Behaviour {
  enum class Changes : std::uint8_t {
    nothing,
    /// At most what its arguments reach. Calls from different threads commute.
    arguments,
    /// The call is a step, which conflicts with every other such call into its library.
    library_state,
  };

  /// In place of the position of an argument.
  static constexpr std::uint8_t no_argument = UINT8_MAX;

  Changes changes = Changes::library_state;
  /// If this is `unknown`, so is what the call does through its pointers.
  InputUse inputs = InputUse::unknown;
  /// A bit for each argument that is not enumerated, since a model takes on its shadow or has no use for it.
  std::uint8_t followed_arguments = 0;
  /// heddle sees all that the call does, so its allocations and frees are the program's own.
  bool is_modelled = false;
  /// The call stores a pointer for later, so the very address matters, and not only the object.
  bool keeps_pointers = false;
  bool reads_standard_input = false;

  /// If this argument is a standard stream, the call only `prints`.
  std::uint8_t stream = no_argument;
  /// The argument that is a `printf` format, and the one that is a string printed as it is.
  std::uint8_t format = no_argument;
  std::uint8_t string = no_argument;

  /// For the few calls that need more.
  void (*prepare)(Arguments arguments) = nullptr;

  template <class... Positions>
  [[nodiscard]] constexpr Behaviour following(Positions... positions) const {
    Behaviour changed = *this;
    changed.followed_arguments = (... | (1U << positions));
    return changed;
  }

  [[nodiscard]] constexpr Behaviour with_stream(std::uint8_t position) const {
    Behaviour changed = *this;
    changed.stream = position;
    return changed;
  }

  [[nodiscard]] constexpr Behaviour with_format(std::uint8_t position) const {
    Behaviour changed = *this;
    changed.format = position;
    return changed;
  }

  [[nodiscard]] constexpr Behaviour with_string(std::uint8_t position) const {
    Behaviour changed = *this;
    changed.string = position;
    return changed;
  }

  [[nodiscard]] constexpr Behaviour preceded_by(void (*action)(Arguments)) const {
    Behaviour changed = *this;
    changed.prepare = action;
    return changed;
  }
};

/// The words that rows use.
namespace behaviours {

using enum Behaviour::Changes;

/// Followed exactly.
inline constexpr Behaviour modelled = {
    .changes = nothing, .inputs = InputUse::enumerated, .is_modelled = true};
/// Followed exactly, but it moves a file position, which libc keeps.
inline constexpr Behaviour reads_file = {.changes = library_state, .inputs = InputUse::enumerated};
/// Stores its arguments for later, without looking at what they point to.
inline constexpr Behaviour keeps = {
    .changes = arguments, .inputs = InputUse::enumerated, .keeps_pointers = true};
/// Only moves its arguments about or calls back, so that they stay symbolic or do not matter.
inline constexpr Behaviour transparent = {.changes = nothing, .inputs = InputUse::irrelevant};
/// Prints to a standard stream.
inline constexpr Behaviour prints = {.changes = arguments, .inputs = InputUse::irrelevant};
/// Its result depends on its arguments and what they reach, and it changes nothing.
inline constexpr Behaviour pure = {.changes = nothing};
/// The same, but it may write to what its arguments reach.
inline constexpr Behaviour independent = {.changes = arguments};
/// Nothing is known.
inline constexpr Behaviour stateful = {};
/// The same, and it reads standard input without being given it.
inline constexpr Behaviour scans = {.reads_standard_input = true};

}  // namespace behaviours

/// That of the first row that matches. `library` is the file's name without its folder.
Behaviour behaviour_of(std::string_view symbol, std::string_view library, bool is_in_runtime);

}  // namespace heddle::rt::inline entry
