// A signal handler must not call the allocator or stdio if it has interrupted one of them. Under heddle no
// library call is ever interrupted, so the harm cannot show. It is a gap if the handler calls a part of libc
// that its thread calls at a time when the signal could have come.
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
  void end_handler(Interrupted outer);
  /// The thread looks for signals between two of its steps, and `end_look` follows the handlers that it
  /// finds. Those could as well have come in the work that follows.
  void begin_look() { called_by_handlers_ = {}; }
  void end_look();
  /// It stays true if the handler leaves by a jump.
  [[nodiscard]] bool is_in_handler() const { return depth_ != 0; }

 private:
  /// The tick of the last call that the thread has made while it was open to signals.
  std::array<std::uint32_t, std::tuple_size_v<Interrupted>> last_calls_ = {};
  Interrupted interrupted_ = {};
  Interrupted called_by_handlers_ = {};
  /// The thread's `step_count` at the last `end_look`.
  std::uint32_t looked_at_ = 0;
  unsigned depth_ = 0;
};

}  // namespace heddle::rt::inline schedule
