#include "enumerator.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "machine.hpp"

namespace oracle {
namespace {

class Enumerator {
 public:
  Enumerator(const Program& program, Limits limits) : program_(program), limits_(limits) {
    for (const Block& thread : program.threads) code_.push_back(flatten(thread));
  }

  std::optional<Behaviour> run() {
    const auto values_of = [&](unsigned input) -> Byte { return program_.inputs > input ? value_count : 1; };
    for (Byte first = 0; first < values_of(0); first++)
      for (Byte second = 0; second < values_of(1); second++) start({first, second});
    while (!open_.empty()) {
      if (seen_.size() > limits_.states) return std::nullopt;
      State state = open_.back();
      open_.pop_back();
      look_for_race(state);
      expand(state);
    }
    Behaviour behaviour{.findings = {findings_.begin(), findings_.end()},
                        .initialises_held_mutex = initialises_held_mutex_,
                        .races_with_initialisation = races_with_initialisation_};
    for (const auto& [word, thread, log] : lines_)
      behaviour.lines.insert(std::string(word) + ' ' + std::to_string(thread) + ' ' + std::to_string(log));
    return behaviour;
  }

 private:
  Machine machine(State& state, Byte thread) const { return {program_, code_[thread], state, thread}; }
  [[nodiscard]] Byte thread_count() const { return static_cast<Byte>(code_.size()); }

  void start(std::array<Byte, pair> inputs) {
    State state{.inputs = inputs, .semaphore = program_.semaphore, .spurious = program_.spurious};
    state.keeps_order = needs_happens_before(program_) ? 1 : 0;
    state.threads[0].phase = Thread::running;
    for (Byte thread = 0; thread < thread_count(); thread++) machine(state, thread).run_private();
    reach(state);
  }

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
    if (!moves) findings_.insert(spins ? "hang" : "deadlock");
  }

  void take(State state, Byte thread, unsigned outcome) {
    if (limits_.preemptions) {
      const Byte last = state.last_thread;
      state.last_thread = thread;
      if (last != thread && machine(state, last).outcomes() > 0) state.preemptions++;
      if (state.preemptions > *limits_.preemptions) return;
    }
    const Effect effect = machine(state, thread).step(outcome);
    if (!effect.says.empty()) lines_.emplace(effect.says, thread, state.threads[thread].log);
    if (!effect.finding.empty()) findings_.insert(effect.finding);
    initialises_held_mutex_ |= effect.initialises_held_mutex;
    races_with_initialisation_ |= effect.races_with_initialisation;
    if (!effect.ends_process) reach(state);
  }

  void look_for_race(State& state) {
    std::array<std::optional<MemoryAccess>, max_threads> accesses;
    for (Byte thread = 0; thread < thread_count(); thread++) {
      accesses[thread] = machine(state, thread).plain_access();
      const auto& a = accesses[thread];
      if (a && state.order.races(thread, a->address, a->writes)) findings_.insert("data-race");
      for (Byte other = 0; a && other < thread; other++) {
        const auto& b = accesses[other];
        if (b && (a->writes || b->writes) && a->address < b->address + b->size &&
            b->address < a->address + a->size)
          findings_.insert("data-race");
      }
    }
  }

  const Program& program_;
  Limits limits_;
  std::vector<std::vector<Instruction>> code_;
  std::vector<State> open_;
  /// Hashes: among the states of one program, two are alike with odds of one in a billion.
  std::unordered_set<std::size_t> seen_;
  std::set<std::tuple<std::string_view, unsigned, std::uint32_t>> lines_;
  std::set<std::string_view> findings_;
  bool initialises_held_mutex_ = false;
  bool races_with_initialisation_ = false;
};

}  // namespace

std::optional<Behaviour> enumerate(const Program& program, Limits limits) {
  return Enumerator(program, limits).run();
}

}  // namespace oracle
