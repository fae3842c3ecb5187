// A signal handler must not call the allocator or stdio if it has interrupted one of them. Under heddle no
// library call is ever interrupted, so the harm cannot show. It is a gap if the handler calls a part of libc
// that its thread has called at a time when the signal could already have come.
#pragma once

#include <array>
#include <cstdint>

namespace heddle::rt::inline schedule {

/// The parts of libc that are not async-signal-safe, and that every program uses.
enum class UnsafeLibrary : std::uint8_t { allocator, stdio };

/// One thread's use of them.
class Reentry {
 public:
  /// For each part, whether a handler may be in the middle of it.
  using Interrupted = std::array<bool, 2>;

  /// The running thread calls into the part.
  void note_call(UnsafeLibrary library);

  /// The signal's sender knew of this thread's ticks up to `known_tick`. Returns what `end_handler` needs.
  Interrupted begin_handler(std::uint32_t known_tick);
  void end_handler(Interrupted outer) { interrupted_ = outer; }

 private:
  /// The tick of the last call that the thread has made while it was open to signals.
  std::array<std::uint32_t, std::tuple_size_v<Interrupted>> last_calls_ = {};
  Interrupted interrupted_ = {};
};

}  // namespace heddle::rt::inline schedule
