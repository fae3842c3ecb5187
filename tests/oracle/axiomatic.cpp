#include "axiomatic.hpp"

#include <algorithm>
#include <utility>

#include "axioms.hpp"
#include "class_counter.hpp"
#include "effects.hpp"
#include "machine.hpp"

namespace oracle {
namespace {

using Event = Execution::Event;
using Type = Operation::Type;

/// The most that one operation adds.
constexpr unsigned events_per_step = cell_count;

/// Why a thread that has not ended takes no further step. An exit or a failure may as well come after all
/// that the other threads can do, so it stops only its own.
enum class Stop : Byte { none, spin, exit, assumption, failure };

/// The first part of an execution. Its state's memory holds the last writes in modification order.
struct Prefix {
  State state;
  Execution execution;
  std::array<Stop, max_threads> stops{};
  /// For each thread, the oldest event that its next operation may come straight after.
  std::array<Byte, max_threads> oldest_source{};
  /// For a thread that has been woken and has yet to resume, what woke it.
  std::array<EventSet, max_threads> wakers{};
  Byte unjoined_threads = 0;

  [[nodiscard]] bool has_stopped(Stop why) const { return std::ranges::count(stops, why) > 0; }
};

Byte newest_of(EventSet events) { return std::bit_width(events | only(Execution::initial)) - 1; }

bool synchronises(Role earlier, Role later) {
  if (earlier == Role::release_shared) return later == Role::acquire;
  return earlier == Role::release && (later == Role::acquire || later == Role::acquire_shared);
}

/// No model has a cycle of program order and reads-from, and each allows every prefix of what it allows. So
/// an execution can be built event by event, with each read after its write, and the axioms can be asked at
/// each event. Of all such orders this takes one: the lowest thread goes on, unless the write that it is to
/// read has yet to come. An operation on a synchronisation object likewise waits for the one before it.
///
/// A round of a spin loop that changes nothing stops its thread, since the execution without that round has
/// the same future. The thread hangs if it would still spin on the last write.
class AxiomaticEnumerator {
 public:
  AxiomaticEnumerator(const Program& program, Model model, std::size_t max_graphs)
      : program_(program),
        model_(model),
        graphs_left_(max_graphs),
        routines_(flatten(program)),
        counter_(routines_) {}

  std::optional<Behaviour> run() {
    for (const State& state : initial_states(program_, routines_)) extend({.state = state});
    if (is_undefined_) return Behaviour{.is_undefined = true, .has_weak_access = has_weak_access_};
    if (graphs_left_ == 0) return std::nullopt;
    Behaviour behaviour = effects_.behaviour();
    behaviour.has_weak_access = has_weak_access_;
    behaviour.classes = counter_.classes();
    return behaviour;
  }

 private:
  Machine machine(Prefix& prefix, Byte thread) const {
    return {program_, routines_[thread], prefix.state, thread};
  }
  [[nodiscard]] Byte thread_count() const { return static_cast<Byte>(routines_.size()); }

  void extend(Prefix prefix) {
    if (prefix.execution.size() + events_per_step > max_events) graphs_left_ = 0;
    if (graphs_left_ == 0 || is_undefined_) return;
    for (Byte thread = 0; thread < thread_count(); thread++) {
      if (prefix.state.threads[thread].phase != Thread::running || prefix.stops[thread] != Stop::none)
        continue;
      const bool may_wait = take_each_step(prefix, thread);
      if (!may_wait) return;
      prefix.oldest_source[thread] = prefix.execution.size();
    }
    conclude(prefix);
  }

  /// Returns whether the thread's operation could also come after an event that is not there yet.
  bool take_each_step(Prefix& prefix, Byte thread) {
    const Operation operation = machine(prefix, thread).operation();
    const bool is_atomic = operation.location < memory_size && operation.order != Ordering::plain;
    if (is_atomic && operation.type == Type::store) {
      for_each_event(prefix.execution.writes_to(operation.location),
                     [&](Byte previous) { take_atomic_step(prefix, thread, operation, previous); });
      return false;
    }
    if (is_atomic) {
      for_each_event(prefix.execution.writes_to(operation.location), [&](Byte source) {
        if (source >= prefix.oldest_source[thread]) take_atomic_step(prefix, thread, operation, source);
      });
      return true;
    }
    if (operation.location < memory_size) {
      take_plain_step(prefix, thread, operation);
      return false;
    }

    const bool is_on_object = operation.location != no_location;
    if (is_on_object && previous_operation(prefix, operation) < prefix.oldest_source[thread]) return true;
    const unsigned outcomes = machine(prefix, thread).outcomes();
    for (unsigned outcome = 0; outcome < outcomes; outcome++)
      take_other_step(prefix, thread, operation, outcome);
    return is_on_object || outcomes == 0;
  }

  static Byte previous_operation(const Prefix& prefix, const Operation& operation) {
    return newest_of(prefix.execution.at(operation.location));
  }

  /// The operation reads from `write`, or if it is a store, goes straight after it.
  void take_atomic_step(Prefix prefix, Byte thread, const Operation& operation, Byte write) {
    const Byte location = operation.location;
    prefix.state.memory[location] = prefix.execution[write].value;
    const unsigned outcomes = machine(prefix, thread).outcomes();
    for (unsigned outcome = 0; outcome < std::max(outcomes, 1U); outcome++) {
      Prefix next = prefix;
      const Effect effect = outcomes > 0 ? step(next, thread, outcome) : spin(next, thread);
      const bool has_failed = operation.type == Type::update && !effect.writes_memory;
      const Ordering order = has_failed ? operation.failure : operation.order;
      if (order != Ordering::seq_cst && next.unjoined_threads > 0) has_weak_access_ = true;
      next.execution.add({.thread = thread,
                          .location = location,
                          .reads = operation.type != Type::store,
                          .writes = effect.writes_memory,
                          .order = order,
                          .value = next.state.memory[location],
                          .source = write},
                         write);
      next.state.memory[location] = next.execution[next.execution.last_write_to(location)].value;
      go_on_if_allowed(next, thread, effect);
    }
  }

  /// Unless the access races, each write so far happens before it, and coherence leaves it only the last.
  void take_plain_step(Prefix next, Byte thread, const Operation& operation) {
    const Effect effect = machine(next, thread).outcomes() > 0 ? step(next, thread, 0) : spin(next, thread);
    for (Byte offset = 0; offset < operation.size; offset++) {
      const Byte location = operation.location + offset;
      const Byte last = next.execution.last_write_to(location);
      next.execution.add({.thread = thread,
                          .location = location,
                          .reads = operation.type == Type::load,
                          .writes = operation.type == Type::store,
                          .order = Ordering::plain,
                          .value = next.state.memory[location],
                          .source = last},
                         last);
    }
    go_on_if_allowed(next, thread, effect);
  }

  void take_other_step(const Prefix& prefix, Byte thread, const Operation& operation, unsigned outcome) {
    Prefix next = prefix;
    const Effect effect = step(next, thread, outcome);
    Execution& execution = next.execution;
    Event event{.thread = thread, .location = operation.location, .role = operation.role};
    switch (operation.type) {
      case Type::local: go_on(next, thread, effect); return;
      case Type::fence:
        event.is_fence = true;
        event.order = operation.order;
        break;
      case Type::create: next.unjoined_threads++; break;
      case Type::join:
        next.unjoined_threads--;
        event.synchronised = only(newest_of(execution.of(operation.other)));
        break;
      case Type::resume: event.synchronised = std::exchange(next.wakers[thread], 0); break;
      default: break;
    }
    wake_threads(prefix.state, next, event);

    // A wait that has expired takes its mutex back all the same.
    const bool has_failed = !effect.succeeds && !takes_mutex(prefix.state, next.state);
    const Byte added =
        event.location == no_location ? execution.add(event) : add_on_object(execution, event, has_failed);
    if (operation.type == Type::create)
      execution.add({.thread = operation.other, .synchronised = only(added)});
    if (event.location == no_location)
      go_on(next, thread, effect);
    else
      go_on_if_allowed(next, thread, effect);
  }

  static bool takes_mutex(const State& before, const State& after) { return before.mutexes < after.mutexes; }

  /// Notes which threads the coming event has woken. The last arrival at a barrier comes after theirs.
  static void wake_threads(const State& before, Prefix& next, Event& event) {
    for (Byte thread = 0; thread < max_threads; thread++) {
      const bool is_woken =
          before.threads[thread].queue != awake && next.state.threads[thread].queue == awake;
      if (!is_woken || thread == event.thread) continue;
      next.wakers[thread] = only(next.execution.size());
      if (event.location == the_barrier) event.synchronised |= only(newest_of(next.execution.of(thread)));
    }
  }

  static Byte add_on_object(Execution& execution, Event event, bool has_failed) {
    event.reads = true;
    event.writes = !has_failed;
    event.source = execution.last_write_to(event.location);
    if (has_failed) event.role = Role::none;
    for_each_event(execution.at(event.location), [&](unsigned earlier) {
      if (synchronises(execution[earlier].role, event.role)) event.synchronised |= only(earlier);
    });
    return execution.add(event, event.source);
  }

  Effect step(Prefix& prefix, Byte thread, unsigned outcome) const {
    prefix.oldest_source[thread] = Execution::initial;
    return machine(prefix, thread).step(outcome);
  }

  Effect spin(Prefix& prefix, Byte thread) const {
    prefix.stops[thread] = Stop::spin;
    return {.writes_memory = machine(prefix, thread).spins_on_exchange()};
  }

  void go_on_if_allowed(Prefix& next, Byte thread, const Effect& effect) {
    if (graphs_left_ == 0) return;
    graphs_left_--;
    const Consistency consistency = consistency_of(next.execution, model_);
    if (consistency == Consistency::racy) is_undefined_ = true;
    if (consistency == Consistency::allowed) go_on(next, thread, effect);
  }

  void go_on(Prefix& next, Byte thread, const Effect& effect) {
    if (effect.finding.ends_with("-free")) is_undefined_ = true;
    effects_.add(effect, routines_[thread].number, next.state.threads[thread].log);
    if (effect.ends_process) next.stops[thread] = stop_after(effect);
    extend(next);
  }

  static Stop stop_after(const Effect& effect) {
    if (!effect.finding.empty()) return Stop::failure;
    return effect.says.empty() ? Stop::assumption : Stop::exit;
  }

  /// Tells a thread that has failed or exited from one that is blocked at its next instruction.
  static State final_state(const Prefix& prefix) {
    State state = prefix.state;
    for (std::size_t thread = 0; thread < max_threads; thread++)
      if (prefix.stops[thread] > Stop::spin) state.threads[thread].phase = Thread::ended;
    return state;
  }

  /// Each thread has ended, stopped or been passed over. That is an execution if none could go on.
  void conclude(Prefix& prefix) {
    bool spins = false;
    for (Byte thread = 0; thread < thread_count(); thread++) {
      if (prefix.stops[thread] > Stop::spin) continue;
      if (machine(prefix, thread).outcomes() > 0) return;
      spins |= machine(prefix, thread).spins();
    }
    const bool has_failed = prefix.has_stopped(Stop::failure);
    if (!has_failed && prefix.has_stopped(Stop::assumption)) return;
    if (!has_failed && !prefix.has_stopped(Stop::exit)) effects_.add_finding(spins ? "hang" : "deadlock");
    counter_.add(prefix.execution, final_state(prefix));
  }

  const Program& program_;
  Model model_;
  std::size_t graphs_left_;
  std::vector<Routine> routines_;
  ClassCounter counter_;
  Effects effects_;
  bool is_undefined_ = false;
  bool has_weak_access_ = false;
};

bool is_wide_and_atomic(const Statement& statement) {
  return accesses_memory(statement) && statement.place.form == Place::Form::wide && !is_plain(statement);
}

Program without_bystanders(Program program) {
  for (Block& thread : program.threads)
    if (is_bystander(thread)) thread.clear();
  return program;
}

}  // namespace

bool is_bystander(const Block& thread) {
  if (thread.size() != 1) return false;
  const bool is_section = thread[0].kind == Kind::section && thread[0].body.size() == 1;
  const Statement& load = is_section ? thread[0].body[0] : thread[0];
  return load.kind == Kind::load && load.place.region == Place::Region::atomic &&
         load.orders.load == Ordering::relaxed && (is_section || is_wide_and_atomic(load));
}

bool fits_axioms(const Program& program) {
  const bool has_bystander = std::ranges::any_of(program.threads, is_bystander);
  return !any_statement(without_bystanders(program), [&](const Statement& statement) {
    const bool may_race_with_bystander = has_bystander && statement.orders.store == Ordering::plain;
    return statement.kind == Kind::section || statement.kind == Kind::initialise || statement.in_library ||
           is_wide_and_atomic(statement) || may_race_with_bystander;
  });
}

std::optional<Behaviour> enumerate_executions(const Program& program, Model model, std::size_t max_graphs) {
  const Program simpler = without_bystanders(program);
  return AxiomaticEnumerator(simpler, model, max_graphs).run();
}

}  // namespace oracle
