#include "runtime/schedule/checkpoints.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <ctime>

#include "runtime/base/interpose.hpp"
#include "runtime/base/layout.hpp"
#include "runtime/base/trap.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/policies/policy.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/symbolic/variables.hpp"

namespace heddle::rt::inline schedule {
namespace {

constexpr unsigned max_checkpoints = 256;

struct Slot {
  /// Names the process that the slot belongs to. A parked process whose ticket is gone exits.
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

bool test_allows_checkpoints() {
  const wire::TestBlock& test = channel->test;
  return directory != nullptr && test.limits.checkpoint_megabytes != 0 &&
         test.policy.kind == PolicyKind::keep_running && !test.lenient && !test.recording.explain &&
         !test.semantics.fresh_reads && !test.semantics.kinds.has(FindingKind::uninitialized_read) &&
         test.targets.size == 0 && channel->setup.streams.size == 0;
}

Time now() {
  timespec time = {};
  HEDDLE_REAL(clock_gettime)(CLOCK_MONOTONIC, &time);
  return time.tv_sec * second + time.tv_nsec;
}

Word hash_of_watched() {
  Word hash = 0;
  const auto add = [&](Word word) { hash = mix(hash + word); };
  for (const Range range : channel->test.watched) {
    add(range.address);
    add(range.size);
  }
  for (const SectionAccess& access : channel->test.sections) {
    add(key_of(index(access.section), index(access.access)));
    add(access.range.address);
    add(access.range.size);
  }
  return hash;
}

void set_ticket(Slot& slot, std::uint32_t ticket) {
  slot.ticket.store(ticket);
  futex_wake(&slot.ticket);
}

void discard_from(std::uint32_t position) {
  while (directory->size > position) {
    directory->size--;
    set_ticket(directory->slots[directory->size], 0);
  }
}

/// How many of the last run's events the new test would repeat. Brings their values up to date.
std::uint32_t repeated_events() {
  evaluate_under_test_inputs();
  auto& prefix = channel->test.prefix;
  std::uint32_t moves = 0;
  for (Event& event : recorded().events) {
    if (!event.is_step()) {
      if (event.expression != NodeId::none && word_of(event.expression) != event.before)
        return index(id_of(event));
      continue;
    }
    if (moves == prefix.size || prefix[moves].thread != event.thread || prefix[moves].choice != event.choice)
      return index(id_of(event));
    moves++;
    if (event.expression != NodeId::none) event.before = word_of(event.expression);
    if (event.stored != NodeId::none) event.after = word_of(event.stored);
    if (event.kind == EventKind::read) event.after = event.before;
  }
  return recorded().events.size;
}

/// The lengths of the trace's lists.
class TraceMark {
 public:
  TraceMark() {
    std::uint32_t* size = sizes_;
    recorded().for_each_list([&](const auto& list) {
      *size = list.size;
      size++;
    });
    HEDDLE_CHECK(size <= std::end(sizes_));
  }

  void restore() const {
    const std::uint32_t* size = sizes_;
    recorded().for_each_list([&](auto& list) {
      list.size = *size;
      size++;
    });
  }

 private:
  static constexpr unsigned max_lists = 16;

  std::uint32_t sizes_[max_lists] = {};
};

/// Returns when it is resumed.
void park(Slot& slot, std::uint32_t ticket) {
  system_call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  if (system_call(SYS_getppid) != system_call(SYS_getpgid, 0)) exit_process(0);
  while (slot.ticket.load() == ticket) futex_wait(&slot.ticket, ticket);
  if (slot.ticket.load() != (ticket | resume_bit)) exit_process(0);
  directory->size--;
  trap_system_calls();
}

/// Returns true in the copy, once it has been resumed.
bool fork_checkpoint(Word kilobytes) {
  Slot& slot = directory->slots[directory->size];
  const std::uint32_t ticket = directory->last_ticket % (resume_bit - 1) + 1;
  directory->last_ticket = ticket;
  slot.ticket.store(ticket);
  slot.events = recorded().events.size;
  slot.kilobytes = kilobytes;
  const TraceMark mark;
  const RunSummary so_far = recorded().summary;
  // The copy's parent is the supervisor, since this process will exit first.
  const long process = system_call(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0);
  if (process > 0) {
    slot.process = static_cast<std::int32_t>(process);
    directory->size++;
  }
  if (process != 0) return false;

  park(slot, ticket);
  mark.restore();
  recorded().summary = {.exit_status = so_far.exit_status, .resumed = true, .test = so_far.test};
  recorded().wrote_files = false;
  part<Variables>().given = {};
  patch_shadowed_memory();
  rejoin_prefix();
  return true;
}

/// The most kilobytes that one more copy could come to hold, or 0 if the budget has no room for it.
Word room_for_one_more() {
  rusage usage = {};
  system_call(SYS_getrusage, RUSAGE_SELF, &usage);
  Word total = usage.ru_maxrss;
  for (const Slot& slot : std::span(directory->slots, directory->size)) total += slot.kilobytes;
  const Word budget = settings().limits.checkpoint_megabytes * (layout::megabyte / layout::kilobyte);
  return directory->size < max_checkpoints && total <= budget ? usage.ru_maxrss : 0;
}

bool could_resume_here() {
  return !part<RunControl>().needs_new_process && recorded().gaps.size == 0 && settle_shadows();
}

}  // namespace

Checkpoints::Checkpoints() : are_forbidden(!test_allows_checkpoints()) {
  if (!are_forbidden) unsaved_since = now();
}

void prepare_checkpoints() {
  directory = pointer_to<Directory>(
      system_call(SYS_mmap, 0, sizeof(Directory), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
}

void discard_checkpoints() { discard_from(0); }

void hand_over_to_checkpoint() {
  if (!test_allows_checkpoints()) {
    discard_checkpoints();
    return;
  }

  const Settings wanted;
  const Word watched = hash_of_watched();
  const bool comparable =
      directory->size > 0 && wanted == directory->settings && watched == directory->watched;
  const std::uint32_t repeated = comparable ? repeated_events() : 0;
  std::uint32_t kept = 0;
  while (comparable && kept < directory->size && directory->slots[kept].events <= repeated) kept++;
  discard_from(kept);
  directory->settings = wanted;
  directory->watched = watched;
  if (kept == 0) return;

  Slot& slot = directory->slots[kept - 1];
  // A later branch than its own will need the checkpoint again.
  slot.is_still_needed = repeated > slot.events;
  channel->worker.store(slot.process);
  set_ticket(slot, slot.ticket.load() | resume_bit);
  exit_process(0);
}

void offer_checkpoint() {
  Checkpoints& state = part<Checkpoints>();
  if (state.are_forbidden) return;
  const Time unsaved = now() - state.unsaved_since;
  if (unsaved < Time{settings().limits.checkpoint_after_microseconds} * microsecond) return;
  const Word kilobytes = could_resume_here() ? room_for_one_more() : 0;
  bool resumed = kilobytes != 0 && fork_checkpoint(kilobytes);
  while (resumed && directory->slots[directory->size].is_still_needed) resumed = fork_checkpoint(kilobytes);
  state.unsaved_since = now() - (resumed ? unsaved : 0);
}

}  // namespace heddle::rt::inline schedule
