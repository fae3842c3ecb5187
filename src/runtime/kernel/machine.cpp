#include "runtime/kernel/machine.hpp"

#include <sys/auxv.h>
#include <unistd.h>

#include <cstring>

#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/kernel/processes.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/perform.hpp"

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

}  // namespace

long own_thread_id() {
  reveal_identity(current());
  const bool leads_child = is_child_process() && &current() == part<Processes>().main_thread;
  return leads_child ? own_process_id() : process_id + index(current().id);
}

long get_leader(const SystemCall& call) {
  if (call.integer(0) != 0 && call.integer(0) != process_id)
    cut_run(calling_site(), GapKind::not_followed, {"the group or session of another process"});
  return process_id;
}

int processor_count() {
  // Enough for code to take its parallel paths, and few enough to search.
  constexpr int processors = 2;
  add_assumption(AssumptionKind::processor_count, {.number = processors});
  return processors;
}

long configured_value(int name) {
  if (name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF) return processor_count();
  add_assumption(AssumptionKind::same_surroundings);
  return HEDDLE_REAL(sysconf)(name);
}

Word auxiliary_value(Word type) {
  add_assumption(AssumptionKind::same_surroundings);
  if (type == AT_RANDOM)
    add_gap(calling_site(), GapKind::not_followed, {"the random bytes that Linux gives each process"});
  return HEDDLE_REAL(getauxval)(type);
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

}  // namespace heddle::rt::inline kernel
