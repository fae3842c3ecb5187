#include "runtime/kernel/machine.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/settings.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/perform.hpp"

// Linux names this from 5.17.
#ifndef PR_SET_VMA
#define PR_SET_VMA 0x53564d41
#endif

namespace heddle::rt::inline kernel {
namespace {

/// From the thread's whole chain of creators, which is its name in every schedule.
Word seed_of(ThreadId thread) {
  Word seed = 0;
  for (ThreadName name = channel->threads[index(thread)]; name.creator != ThreadId::none;
       name = channel->threads[index(name.creator)])
    seed = mix(mix(seed) + name.ordinal + 1);
  return seed;
}

/// A thread starts with the program's name.
long get_thread_name(Word buffer) {
  before_reading(Setting::thread_name);
  if (buffer == 0) return -EFAULT;
  zero_result(buffer, thread_name_size);
  std::strncpy(pointer_to<char>(buffer), program_invocation_short_name, thread_name_size - 1);
  return 0;
}

}  // namespace

long own_thread_id() {
  reveal_identity(current());
  return process_id + index(current().id);
}

int processor_count() {
  // Enough for code to take its parallel paths, and few enough to search.
  constexpr int processors = 2;
  add_assumption(AssumptionKind::processor_count, {.number = processors});
  return processors;
}

int current_processor() {
  add_assumption(AssumptionKind::no_migration);
  return 0;
}

long configured_value(int name) {
  if (name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF) return processor_count();
  add_assumption(AssumptionKind::same_surroundings);
  return HEDDLE_REAL(sysconf)(name);
}

long fill_randomly(Range buffer) {
  constexpr unsigned position_shift = 16;
  add_assumption(AssumptionKind::one_random_sequence);
  perform(calling_site(), {.visibility = Visibility::never, .is_progress = true});
  reveal_identity(current());
  const Word seed = seed_of(current().id);
  Word& drawn = part<RandomBytes>().threads[current()].drawn;
  for (std::uint8_t& byte : std::span(pointer_to(buffer.address), buffer.size)) {
    drawn++;
    byte = static_cast<std::uint8_t>(mix(mix(drawn << position_shift) + seed));
  }
  return static_cast<long>(buffer.size);
}

void store_randomly(Range buffer) {
  if (buffer.size == 0) return;
  check_bounds(calling_site(), buffer, buffer.address, Access::write);
  for (Word at = buffer.address; at < buffer.end(); at += sizeof(Word)) {
    const Word size = std::min<Word>(sizeof(Word), buffer.end() - at);
    Word bytes = 0;
    fill_randomly({address_of(&bytes), size});
    store(calling_site(), {at, size}, buffer.address, {bytes});
  }
}

std::uint32_t random_number() {
  std::uint32_t number = 0;
  fill_randomly({address_of(&number), sizeof number});
  return number;
}

long zero_result(Word address, Word size) {
  if (address != 0) std::memset(pointer_to(address), 0, size);
  return 0;
}

long get_processor(const SystemCall& call) {
  add_assumption(AssumptionKind::no_migration);
  zero_result(call[0], sizeof(unsigned));
  return zero_result(call[1], sizeof(unsigned));
}

long get_affinity(const SystemCall& call) {
  if (call[1] == 0 || call[1] % sizeof(Word) != 0) return -EINVAL;
  if (call[2] == 0) return -EFAULT;
  before_reading(Setting::affinity);
  zero_result(call[2], sizeof(Word));
  *pointer_to(call[2]) = (1 << processor_count()) - 1;
  return sizeof(Word);
}

long control_process(const SystemCall& call) {
  switch (call[0]) {
    case PR_GET_NAME: return get_thread_name(call[1]);
    case PR_SET_NAME: return drop_setting(Setting::thread_name);
    // Only /proc and debuggers can tell the name of a mapping, or who may trace the process.
    case PR_SET_VMA:
    case PR_SET_PTRACER: return 0;
    case PR_SET_DUMPABLE:
    case PR_SET_PDEATHSIG:
    case PR_SET_THP_DISABLE:
    case PR_SET_TIMERSLACK: return drop_setting(Setting::process_option);
    case PR_GET_PDEATHSIG: before_reading(Setting::process_option); return zero_result(call[1], sizeof(int));
    case PR_GET_DUMPABLE:
    case PR_GET_THP_DISABLE:
    case PR_GET_TIMERSLACK: before_reading(Setting::process_option); return call.pass_on();
    case PR_CAPBSET_READ: return call.pass_on();
    default: return unknown_call(call);
  }
}

}  // namespace heddle::rt::inline kernel
