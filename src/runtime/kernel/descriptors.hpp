// The table of file descriptors. Their numbers are the real kernel's. Those that a run opens are closed when
// it ends.
#pragma once

#include <unistd.h>

#include <optional>

#include "runtime/base/process.hpp"
#include "runtime/memory/clocks.hpp"

namespace heddle::rt::inline kernel {

class Description;

struct Descriptors : RunPart<Descriptors> {
  enum class Target : std::uint8_t { unchanged, printed, file, hidden };

  /// Closes those that are still open.
  ~Descriptors();

  /// All but the standard ones.
  RunBuffer<int, 1 << 20> opened;
  /// Where each descriptor that is a duplicate writes, and which ones the program does not know of.
  RunMap<Target> targets;
  RunMap<Description*> descriptions;
  /// By number. What is done before a `close` happens before the call that gets that number again.
  RunMap<std::optional<ClockId>> closings;
  /// By thread: the step of its last read or write of a file.
  RunMap<std::optional<EventId>> last_transfers;
  /// See shared_descriptions.hpp.
  RunBuffer<int, 2> probes;
  bool has_hidden = false;
  bool has_pipes = false;
  bool is_flushing_output = false;
};

/// Notes the result of a call that makes a descriptor, and returns it.
long track(long descriptor);
/// The same for one that leads to a description. `flags` may have `O_NONBLOCK`.
long install(long descriptor, Description& description, int flags);
/// Null for a file, or a descriptor that is not open.
inline Description* find_description(int descriptor) {
  return part<Descriptors>().descriptions.get(descriptor);
}

/// Once for each of the program's descriptors that leads to one. `visit` may open hidden descriptors.
template <class Visit>
void for_each_description(Visit visit) {
  const auto visit_descriptor = [&](int descriptor) {
    if (Description* description = find_description(descriptor)) visit(*description);
  };
  for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++) visit_descriptor(descriptor);
  for (const int descriptor : part<Descriptors>().opened) visit_descriptor(descriptor);
}

inline bool has_pipes() { return part<Descriptors>().has_pipes; }
int highest_descriptor();

/// Within the call's step.
long close_descriptor(int descriptor);

/// A duplicate that keeps an object open while the program has no descriptor for it. Its number is so high
/// that the program's own stay as they would be.
int duplicate_hidden(int descriptor);
void close_hidden(int descriptor);
void close_all_hidden();
/// The description's descriptors now lead to what `replacement` does.
void replace_real_object(const Description& description, int replacement);

/// Whether the descriptor leads to what standard output or standard error was when the run began.
bool is_printed_to(int descriptor);
/// The same for standard input.
bool is_standard_input(int descriptor);

long close_call(int descriptor);
long close_many(const SystemCall& call);
long duplicate(const SystemCall& call);
long control_file(const SystemCall& call);
/// `flock`.
long lock_whole_file(const SystemCall& call);
long control_device(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
