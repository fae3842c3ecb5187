// What heddle knows of functions that are not instrumented.
#pragma once

#include <cstdint>
#include <string_view>

namespace heddle::rt {

enum class Behaviour : std::uint8_t {
  /// Followed exactly. Each possible value of a symbolic argument is a path, unless it is `carried`.
  modelled,
  /// Stores its arguments for later, without looking at what they point to.
  keeps,
  /// Only moves its arguments about or calls back, so that they stay symbolic or do not matter.
  transparent,
  /// Its result depends on its arguments and what they reach, and it changes nothing.
  pure,
  /// The same, but it may write to what its arguments reach. Calls from different threads commute.
  independent,
  /// Nothing is known. It conflicts with every other such call into its library.
  stateful,
  /// Prints, to standard output or to the stream in argument `stream`. If that is not a standard stream, it
  /// is `stateful`, or `independent` in C++.
  prints,
  /// Modelled, and it moves a file position, so that it conflicts as a `stateful` function of libc does.
  reads,
  /// Runs code on a stack of the program's own.
  makes_context,
  /// Reads standard input without being given it.
  scans,
  /// Changes the count of an exception object, and may destroy it.
  shares_exception,
  leaves_catch,
  throws,
};

struct KnownFunction {
  Behaviour behaviour = Behaviour::stateful;
  /// A bit for each argument whose shadow the model takes on or has no use for.
  std::uint8_t carried = 0;
  std::int8_t stream = -1;
  /// Which argument is a `printf` format, or a string that is printed as it is.
  std::int8_t format = -1;
  std::int8_t string = -1;
};

/// `library` is the file's name without its folder.
KnownFunction classify(std::string_view symbol, std::string_view library, bool in_runtime);

}  // namespace heddle::rt
