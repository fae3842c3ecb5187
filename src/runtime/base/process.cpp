#include "runtime/base/process.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "runtime/base/layout.hpp"

__thread heddle::abi::Calls __heddle_calls;

namespace heddle::rt::inline base {

void initialize() {
  if (phase != Phase::unknown) return;
  reserve(abi::tag_mask + 1 + page_size, abi::tag_base - page_size);
  const char* descriptor = std::getenv(wire::channel_variable);
  phase = descriptor != nullptr ? Phase::starting : Phase::native;
  if (descriptor == nullptr) return;

  const long file = std::strtol(descriptor, nullptr, 10);
  const long mapped =
      system_call(SYS_mmap, 0, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
  if (mapped < 0) die("cannot map the channel");
  system_call(SYS_close, file);
  channel = pointer_to<wire::Channel>(mapped);
  channel->greeting.version = wire::version;
  reserve(layout::line_index_size, layout::line_index);
}

}  // namespace heddle::rt::inline base
