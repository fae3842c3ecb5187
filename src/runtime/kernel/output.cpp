#include "runtime/kernel/output.hpp"

#include <stdio_ext.h>

#include <cstdio>

#include "runtime/kernel/descriptors.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// `stdout` keeps its buffer while a run is explained, since a trap for each `putchar` would make a run
/// a hundred times slower than it was in the search. Only the order with other output has to be kept.
void flush_before(int descriptor) {
  bool& is_flushing = part<Descriptors>().is_flushing_output;
  if (!explaining() || is_flushing || stdout == nullptr) return;
  // A buffer of the program's has to be as full as it was in the search, since its life may end.
  const Object* buffer = object_meant_by(address_of(stdout->_IO_write_base));
  if (descriptor >= 0 && buffer != nullptr && buffer->origin != Origin::library) return;
  is_flushing = true;
  const int buffered = fileno_unlocked(stdout);
  if (buffered != descriptor && is_printed_to(buffered) && __fpending(stdout) != 0) fflush_unlocked(stdout);
  is_flushing = false;
}

}  // namespace

void prepare_output() {
  if (channel->setup.echo_output) std::setvbuf(stdout, nullptr, _IONBF, 0);
}

void flush_output() { flush_before(-1); }

long print(const SystemCall& call, std::span<const iovec> parts) {
  perform(calling_site(), {.visibility = Visibility::never, .is_progress = true});
  flush_before(call.integer(0));
  long total = 0;
  for (const iovec& each : parts) {
    add_output(each.iov_base, each.iov_len);
    total += static_cast<long>(each.iov_len);
  }
  if (channel->setup.echo_output) call.pass_on();
  return total;
}

}  // namespace heddle::rt::inline kernel
