#include "class_counter.hpp"

#include <algorithm>
#include <bitset>
#include <numeric>
#include <string>

namespace oracle {
namespace {

using Renaming = ClassCounter::Renaming;
using ThreadSet = std::bitset<max_threads>;

/// Writes down a class, with the threads renamed.
class Description {
 public:
  /// The threads in `left_out` count for nothing.
  Description(const Execution& execution, const State& state, const Renaming& renaming, bool keeps_all_order,
              ThreadSet left_out = {})
      : execution_(execution), renaming_(renaming), keeps_all_order_(keeps_all_order) {
    for (Byte name = 0; name < max_threads; name++) {
      const Byte thread = std::ranges::find(renaming, name) - renaming.begin();
      const Thread& end = state.threads[thread];
      if (left_out[thread] || end.phase == Thread::unborn) continue;
      text_ += std::to_string(end.log);
      add({nobody, end.phase, end.next});
      for_each_event(execution.of(thread), [&](unsigned event) { describe(execution[event]); });
    }
  }

  [[nodiscard]] std::size_t hash() const { return std::hash<std::string>{}(text_); }

 private:
  void add(std::initializer_list<Byte> bytes) { text_.append(bytes.begin(), bytes.end()); }

  void add_name(unsigned event) {
    if (event == Execution::initial) return add({nobody});
    const Byte thread = execution_[event].thread;
    const Byte ordinal = std::popcount(execution_.of(thread) & (only(event) - 1));
    add({renaming_[thread], ordinal});
  }

  void describe(const Execution::Event& event) {
    const bool may_commute = event.location == the_barrier || event.location == the_rwlock;
    add({event.location, event.writes});
    if (event.reads && (keeps_all_order_ || !may_commute)) add_name(event.source);
    for_each_event(event.synchronised, [&](unsigned earlier) {
      const Byte location = execution_[earlier].location;
      const bool is_signal = location >= first_condition && location < first_condition + pair;
      if (is_signal) add_name(earlier);
    });
  }

  const Execution& execution_;
  const Renaming& renaming_;
  bool keeps_all_order_;
  std::string text_;
};

/// Among twins, how far such a thread has got with its joins may depend only on which twin is the stuck one.
ThreadSet stuck_joiners(std::span<const Routine> routines, const State& state) {
  ThreadSet joiners;
  for (std::size_t thread = 0; thread < routines.size(); thread++) {
    if (state.threads[thread].phase != Thread::running) continue;
    const Statement* next = routines[thread].code[state.threads[thread].next].statement;
    joiners[thread] = next != nullptr && next->kind == Kind::join;
  }
  return joiners;
}

}  // namespace

ClassCounter::ClassCounter(std::span<const Routine> routines) : routines_(routines) {
  const auto keeps_routines = [&](const Renaming& renaming) {
    for (std::size_t thread = 0; thread < routines.size(); thread++)
      if (routines[renaming[thread]].number != routines[thread].number) return false;
    return true;
  };
  Renaming renaming;
  std::iota(renaming.begin(), renaming.end(), 0);
  do {
    if (keeps_routines(renaming)) renamings_.push_back(renaming);
  } while (std::next_permutation(renaming.begin(), renaming.begin() + routines.size()));
}

void ClassCounter::add(const Execution& execution, const State& state) {
  const bool is_new = all_.insert(Description(execution, state, renamings_[0], true).hash()).second;
  if (!is_new) return;
  const bool has_twins = renamings_.size() > 1;
  const ThreadSet joiners = has_twins ? stuck_joiners(routines_, state) : ThreadSet{};
  std::size_t least = SIZE_MAX;
  for (const Renaming& renaming : renamings_)
    least = std::min(least, Description(execution, state, renaming, false, joiners).hash());
  fewest_.insert(least);
}

}  // namespace oracle
