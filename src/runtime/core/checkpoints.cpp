#include "runtime/core/checkpoints.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <ctime>

#include "runtime/base/interpose.hpp"
#include "runtime/core/run.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/symbolic/inputs.hpp"
#include "runtime/system/system_calls.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

constexpr unsigned max_checkpoints = 256;

struct Slot {
  /// Whose it is. A parked process whose ticket is gone exits.
  std::atomic<std::uint32_t> ticket;
  std::int32_t process;
  std::uint32_t events;
  Word kilobytes;
  bool is_still_needed;
};

/// Shared by all the processes.
struct Directory {
  std::uint32_t last_ticket;
  std::uint32_t size;
  /// What a test must share with the last run, besides its first steps and decisions.
  Settings settings;
  Word watched;
  Slot slots[max_checkpoints];
};

/// Set in a slot's ticket to let its process go on.
constexpr std::uint32_t resume_bit = 1U << 31;

constinit Directory* directory = nullptr;
constinit bool forbidden = false;
/// The time from which work has been done that no checkpoint holds.
constinit Time unsaved_since = 0;

Time now() {
  timespec time = {};
  HEDDLE_REAL(clock_gettime)(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

Word hash_of_watched() {
  Word hash = 0;
  for (const Range range : channel->test.watched) hash = mix(mix(hash + range.address) + range.size);
  for (const SectionAccess& part : channel->test.sections)
    hash = mix(mix(mix(mix(hash + index(part.section)) + index(part.access)) + part.range.address) +
               part.range.size);
  return hash;
}

void set_ticket(Slot& slot, std::uint32_t ticket) {
  slot.ticket.store(ticket);
  futex_wake(&slot.ticket);
}

void discard_from(std::uint32_t position) {
  while (directory->size > position) set_ticket(directory->slots[--directory->size], 0);
}

/// How many of the last run's events the new test would repeat. Brings their values up to date.
std::uint32_t repeated_events() {
  evaluate_under_test_inputs();
  auto& prefix = channel->test.prefix;
  std::uint32_t moves = 0;
  for (Event& event : recorded().events) {
    const auto low_word = [](NodeId id) { return static_cast<Word>(value_of(id)); };
    const bool repeats = event.is_step()
                             ? moves < prefix.size && prefix[moves].thread == event.thread &&
                                   prefix[moves].choice == event.choice
                             : event.expression == NodeId::none || low_word(event.expression) == event.before;
    if (!repeats) return index(id_of(event));
    if (!event.is_step()) continue;
    moves++;
    if (event.expression != NodeId::none) event.before = low_word(event.expression);
    if (event.stored != NodeId::none) event.after = low_word(event.stored);
    if (event.kind == EventKind::read) event.after = event.before;
  }
  return recorded().events.size;
}

/// The lengths of the trace's lists.
class TraceMark {
 public:
  TraceMark() {
    unsigned position = 0;
    recorded().for_each_list([&](const auto& list) { sizes_[position++] = list.size; });
  }

  void restore() const {
    unsigned position = 0;
    recorded().for_each_list([&](auto& list) { list.size = sizes_[position++]; });
  }

 private:
  std::uint32_t sizes_[16] = {};
};

/// Returns when it is resumed.
void park(Slot& slot, std::uint32_t ticket) {
  kernel(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  if (kernel(SYS_getppid) != kernel(SYS_getpgid, 0)) kernel(SYS_exit_group, 0);
  while (slot.ticket.load() == ticket) futex_wait(&slot.ticket, ticket);
  if (slot.ticket.load() != (ticket | resume_bit)) kernel(SYS_exit_group, 0);
  directory->size--;
  trap_system_calls();
}

/// Returns true in the copy, once it has been resumed.
bool fork_checkpoint(Word kilobytes) {
  Slot& slot = directory->slots[directory->size];
  const std::uint32_t ticket = directory->last_ticket = directory->last_ticket % (resume_bit - 1) + 1;
  slot.ticket.store(ticket);
  slot.events = recorded().events.size;
  slot.kilobytes = kilobytes;
  const TraceMark mark;
  // Its parent is the supervisor, since this process will exit first.
  const long process = kernel(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
  if (process > 0) {
    slot.process = static_cast<std::int32_t>(process);
    directory->size++;
  }
  if (process != 0) return false;

  park(slot, ticket);
  mark.restore();
  recorded().summary = {.resumed = true};
  recorded().wrote_files = false;
  reset_inputs();
  patch_shadowed_memory();
  rejoin_prefix();
  return true;
}

/// The most that one more copy could come to hold, or 0 if the budget has no room for it.
Word room_for_one_more() {
  rusage usage = {};
  kernel(SYS_getrusage, RUSAGE_SELF, &usage);
  Word total = usage.ru_maxrss;
  for (const Slot& slot : std::span(directory->slots, directory->size)) total += slot.kilobytes;
  return directory->size < max_checkpoints && total <= Word{settings.limits.checkpoint_megabytes} * 1024
             ? usage.ru_maxrss
             : 0;
}

bool could_resume_here() { return !process_is_spoiled() && recorded().gaps.size == 0 && settle_shadows(); }

}  // namespace

void prepare_checkpoints() {
  directory = pointer_to<Directory>(
      kernel(SYS_mmap, 0, sizeof(Directory), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
}

void discard_checkpoints() { discard_from(0); }

void hand_over_to_checkpoint() {
  const Settings wanted = settings_of_test();
  forbidden = wanted.limits.checkpoint_megabytes == 0 ||
              channel->test.policy.kind != PolicyKind::keep_running || wanted.lenient ||
              wanted.recording.explain || wanted.semantics.fresh_reads ||
              wanted.semantics.kinds.has(FindingKind::uninitialized_read) ||
              channel->test.targets.size != 0 || channel->setup.streams.size != 0;
  if (forbidden) return discard_checkpoints();

  const Word watched = hash_of_watched();
  const bool comparable =
      directory->size > 0 && wanted == directory->settings && watched == directory->watched;
  const std::uint32_t repeated = comparable ? repeated_events() : 0;
  std::uint32_t kept = 0;
  while (comparable && kept < directory->size && directory->slots[kept].events <= repeated) kept++;
  discard_from(kept);
  directory->settings = wanted;
  directory->watched = watched;
  unsaved_since = now();
  if (kept == 0) return;

  Slot& slot = directory->slots[kept - 1];
  // A later branch than its own will need the checkpoint again.
  slot.is_still_needed = repeated > slot.events;
  channel->worker.store(slot.process);
  set_ticket(slot, slot.ticket.load() | resume_bit);
  kernel(SYS_exit_group, 0);
}

void offer_checkpoint() {
  if (forbidden || directory == nullptr) return;
  const Time unsaved = now() - unsaved_since;
  if (unsaved < Time{settings.limits.checkpoint_after_microseconds} * 1000) return;
  const Word kilobytes = could_resume_here() ? room_for_one_more() : 0;
  bool resumed = kilobytes != 0 && fork_checkpoint(kilobytes);
  while (resumed && directory->slots[directory->size].is_still_needed) resumed = fork_checkpoint(kilobytes);
  unsaved_since = now() - (resumed ? unsaved : 0);
}

void forbid_checkpoints() { forbidden = true; }

}  // namespace heddle::rt
