#include "enumerator.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "effects.hpp"
#include "machine.hpp"

namespace oracle {
namespace {

class Enumerator {
 public:
  Enumerator(const Program& program, Limits limits)
      : program_(program), limits_(limits), routines_(flatten(program)) {}

  std::optional<Behaviour> run() {
    for (State& state : initial_states(program_, routines_)) {
      state.keeps_order = needs_happens_before(program_) ? 1 : 0;
      reach(state);
    }
    while (!open_.empty()) {
      if (seen_.size() > limits_.states) return std::nullopt;
      State state = open_.back();
      open_.pop_back();
      look_for_race(state);
      expand(state);
    }
    return effects_.behaviour();
  }

 private:
  Machine machine(State& state, Byte thread) const { return {program_, routines_[thread], state, thread}; }
  [[nodiscard]] Byte thread_count() const { return static_cast<Byte>(routines_.size()); }

  void reach(const State& state) {
    const std::size_t size = sizeof state - (state.keeps_order != 0 ? 0 : sizeof state.order);
    const std::string_view bytes(reinterpret_cast<const char*>(&state), size);
    if (seen_.insert(std::hash<std::string_view>{}(bytes)).second) open_.push_back(state);
  }

  void expand(State& state) {
    bool moves = false;
    bool spins = false;
    for (Byte thread = 0; thread < thread_count(); thread++) {
      const unsigned outcomes = machine(state, thread).outcomes();
      moves |= outcomes > 0;
      spins |= machine(state, thread).spins();
      for (unsigned outcome = 0; outcome < outcomes; outcome++) take(state, thread, outcome);
    }
    if (!moves) effects_.add_finding(spins ? "hang" : "deadlock");
  }

  void take(State state, Byte thread, unsigned outcome) {
    if (limits_.preemptions) {
      const Byte last = state.last_thread;
      state.last_thread = thread;
      if (last != thread && machine(state, last).outcomes() > 0) state.preemptions++;
      if (state.preemptions > *limits_.preemptions) return;
    }
    const Effect effect = machine(state, thread).step(outcome);
    effects_.add(effect, routines_[thread].number, state.threads[thread].log);
    if (!effect.ends_process) reach(state);
  }

  void look_for_race(State& state) {
    std::array<std::optional<MemoryAccess>, max_threads> accesses;
    for (Byte thread = 0; thread < thread_count(); thread++) {
      accesses[thread] = machine(state, thread).plain_access();
      const auto& a = accesses[thread];
      if (a && state.order.races(thread, a->address, a->writes)) effects_.add_finding("data-race");
      for (Byte other = 0; a && other < thread; other++) {
        const auto& b = accesses[other];
        if (b && (a->writes || b->writes) && a->address < b->address + b->size &&
            b->address < a->address + a->size)
          effects_.add_finding("data-race");
      }
    }
  }

  const Program& program_;
  Limits limits_;
  std::vector<Routine> routines_;
  std::vector<State> open_;
  /// Hashes: among the states of one program, two are alike with odds of one in a billion.
  std::unordered_set<std::size_t> seen_;
  Effects effects_;
};

/// Whether `HappensBefore` knows what the statement does.
bool has_known_order(const Statement& statement) {
  if (accesses_memory(statement)) {
    const bool is_plain_place = statement.place.region == Place::Region::plain;
    return statement.kind != Kind::wait_until && is_plain(statement) == is_plain_place &&
           statement.place.form != Place::Form::wide;
  }
  return statement.kind <= Kind::exit || statement.kind == Kind::lock || statement.kind >= Kind::spawn;
}

}  // namespace

bool fits_interleavings(const Program& program) {
  return !needs_happens_before(program) || !any_statement(program, std::not_fn(has_known_order));
}

std::optional<Behaviour> enumerate(const Program& program, Limits limits) {
  return Enumerator(program, limits).run();
}

}  // namespace oracle
