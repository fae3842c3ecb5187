#include "runtime/sync/barrier.hpp"

#include "runtime/base/interpose.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/sync/leaving.hpp"
#include "runtime/sync/setup.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {
namespace {

constexpr const char* noun = "barrier";

void count_arrival(pthread_barrier_t* barrier, SyncObject& object, Event& arrival) {
  check_not_destroyed(object);
  const unsigned parties = attributes_of(barrier).parties;
  if (parties == 0) fail_on_misuse("this barrier is not initialised");
  arrival.expected = parties;
  object.state = (object.state + 1) % parties;
}

/// Returns whether the thread came last.
bool arrive_in_order(pthread_barrier_t* barrier, SyncObject& object) {
  Effect effect = effect_on(object, EventKind::arrive, Mode::update);
  effect.acquires = {object.clock};
  effect.releases = {object.clock};
  perform(calling_site(), effect,
          [&](Operation& operation) { count_arrival(barrier, object, operation.event()); });
  if (object.state != 0) {
    waiter(current()).queue = &object;
    await_wake(object, for_ever);
    return false;
  }

  clock_named(object.clock).clear();
  wake_all(object);
  return true;
}

/// Barriers that share a name only lose the guess together.
Range name_of_guess(const SyncObject& object) {
  const Word number = mix(stable_name(object.address)) % layout::pseudo_objects_of_a_kind;
  return layout::pseudo_object(layout::Pseudo::barrier, number);
}

Barriers::Round& round_of(const SyncObject& object) {
  Barriers::Round*& round = part<Barriers>().rounds[object.address];
  if (round == nullptr) round = &run_arena().copy(Barriers::Round{});
  return *round;
}

/// Each thread learns the same, whichever of them came last.
void complete_round(const SyncObject& object, Barriers::Round& round) {
  for (const Thread* thread : live_threads()) {
    WaitQueues::Waiter& state = waiter(*thread);
    if (state.queue != &object) continue;
    state.queue = nullptr;
    state.woken_by = scheduled(current()).last_step;
    clock_named(state.clock).join(clock_named(round.arrivals));
  }
  clock_named(round.earlier_arrivals).clear();
  clock_named(round.earlier_arrivals).join(clock_named(round.arrivals));
  clock_named(round.arrivals).clear();
  round.number++;
}

/// Returns whether the thread came last.
bool arrive_in_any_order(pthread_barrier_t* barrier, SyncObject& object) {
  Barriers::Round& round = round_of(object);
  Effect effect = {
      .kind = EventKind::arrive,
      .accesses = {Use{
          .where = {Space::sync_object, {object.address, 1}}, .mode = Mode::share, .state = &round.number}},
      .releases = {round.arrivals},
      .before = round.number};
  perform(calling_site(), effect, [&](Operation& operation) {
    count_arrival(barrier, object, operation.event());
    // In another schedule, this arrival could be part of the round before.
    if (!current_clock().covers(clock_named(round.earlier_arrivals))) ask_to_watch(name_of_guess(object));
  });

  const bool is_last = object.state == 0;
  waiter(current()).queue = &object;
  if (is_last) complete_round(object, round);
  await_wake(object, for_ever);
  return is_last;
}

/// POSIX leaves a second initialisation undefined. glibc takes no harm from it, so it is no finding.
void check_is_new(pthread_barrier_t* barrier) {
  if (!is_noted(bytes_of(barrier)) || sync_object_of(barrier).mark == Mark::destroyed) return;
  add_gap(calling_site(), GapKind::not_followed,
          {"initialising a barrier again that has not been destroyed"});
}

}  // namespace

int init_barrier(pthread_barrier_t* barrier, const pthread_barrierattr_t* attributes, unsigned parties) {
  if (running()) check_is_new(barrier);
  return initialise_with(bytes_of(barrier), noun, {.parties = parties},
                         [&] { return HEDDLE_REAL(pthread_barrier_init)(barrier, attributes, parties); });
}

int wait_at_barrier(pthread_barrier_t* barrier, bool may_use_result) {
  SyncObject& object = sync_object_of(barrier);
  const bool commutes = semantics().reads_from && !is_watched_name(name_of_guess(object));
  // The steps inside a section are not recorded, so the search could not count the arrivals.
  if (commutes && (may_use_result || in_section())) ask_to_watch(name_of_guess(object));
  enter(object);
  const bool is_last = commutes ? arrive_in_any_order(barrier, object) : arrive_in_order(barrier, object);
  leave(object);
  return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

int destroy_barrier(pthread_barrier_t* barrier) {
  destroy(bytes_of(barrier), noun);
  return 0;
}

}  // namespace heddle::rt::inline sync
