// Works out, from a call's row and its arguments, which bytes the call will touch.
#pragma once

#include <cstdio>
#include <span>

#include "runtime/base/system.hpp"
#include "runtime/entry/behaviour.hpp"
#include "runtime/entry/lent_memory.hpp"

namespace heddle::rt::inline entry {

/// What it means if bytes that a call reads are not initialised.
enum class Reading : std::uint8_t {
  /// Nothing, since they may be padding, or only be passed on.
  partial,
  /// They have no padding, so the call probably uses them.
  whole,
  /// The call branches on each, to find the terminator.
  text,
};

struct CallAccess {
  Range range;
  Mode mode = Mode::read;
  bool is_checked_by_model = false;
  /// An input in these bytes changes more than what the call prints.
  bool is_format = false;
  Reading reading = Reading::partial;
};

/// Each pointer or size that decides an access, and depends on inputs, becomes a path of its own.
class CallAccesses {
 public:
  CallAccesses(const Behaviour& behaviour, Arguments arguments);

  [[nodiscard]] std::span<const CallAccess> all() const { return {items_, size_}; }
  /// As in `sprintf(text, "%s!", text)`, which is undefined.
  [[nodiscard]] bool fills_what_it_reads() const;

  // For formats.cpp.
  void add(Range range, Mode mode, Reading reading = Reading::partial);
  /// Of at most `most` characters. Returns the bytes that are read.
  Range add_string(Word address, Word most = UINT64_MAX, Word character_size = 1);
  /// The value of a pointer or a size.
  static Word fix(const abi::Argument& argument);

 private:
  static constexpr unsigned capacity = 64;

  void add_parameter(const Parameter& parameter, Arguments arguments, unsigned position);
  void add_bytes(const Parameter& parameter, Arguments arguments, Word address);
  void add_format(const Parameter& parameter, Arguments rest, Word address);
  void add_variable(Word name);
  void add_file(Word address, Mode mode, FileUse use = FileUse::any);
  void add_standard_stream(Word stream, Mode mode);
  void add_stream_base(Word address);
  void add_areas_of(Word buffer);
  void add_own_buffer(Word buffer, Mode mode);
  void add_string_object(Word address, Mode mode);

  unsigned size_ = 0;
  CallAccess items_[capacity];
};

/// Fails if a byte is uninitialised. `use` completes "an uninitialised value decides ...".
void require_defined_bytes(Range range, const char* use);

/// All of the stream that the argument is a part of, with its `streambuf` if that is its own. Empty for any
/// other argument, and if the `streambuf` is another member of the same object.
Range extent_of_stream(const Parameter& parameter, Word argument);

/// Whether the argument is standard output or standard error, as a file, a descriptor or a stream.
bool is_standard_output(const Parameter& parameter, Word argument);

}  // namespace heddle::rt::inline entry
