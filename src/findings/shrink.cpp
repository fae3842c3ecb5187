#include "findings/shrink.hpp"

#include <algorithm>

#include "trace/evaluate.hpp"

namespace heddle::findings {
namespace {

constexpr unsigned max_trials = 4000;
constexpr std::size_t max_moves_brought_forward = 16;

struct ScheduleCost {
  std::size_t preemptions = 0;
  std::size_t switches = 0;
  std::size_t steps = 0;

  auto operator<=>(const ScheduleCost&) const = default;
};

ScheduleCost cost_of(std::span<const Event> events) {
  ScheduleCost cost;
  ThreadId running = ThreadId::main;
  for (const Event& event : events) {
    if (!event.is_step()) continue;
    cost.preemptions += event.has(Event::preempts);
    cost.switches += event.thread != running;
    cost.steps++;
    running = event.thread;
  }
  return cost;
}

/// Moves of one thread in a row.
using Turn = std::vector<Move>;

std::vector<Turn> turns_of(const std::vector<Move>& moves) {
  std::vector<Turn> turns;
  for (const Move& move : moves) {
    if (turns.empty() || turns.back().back().thread != move.thread) turns.emplace_back();
    turns.back().push_back(move);
  }
  return turns;
}

/// Until it blocks or ends, since a lenient run passes over the moves that are too many.
void let_run_on(Turn& turn) {
  constexpr std::size_t many = 100;
  turn.insert(turn.end(), many, Move{turn.front().thread});
}

bool is_negative(const Input& input) {
  return input.style == Input::Style::signed_integer && to_signed(input.value, input.variable.width) < 0;
}

Bits magnitude(const Input& input) {
  return is_negative(input) ? -input.value & mask_of(input.variable.width) : input.value;
}

class Shrinker {
 public:
  Shrinker(const Signature& signature, const ProgramMap& program, const RunFunction& run,
           const Deadline& deadline)
      : signature_(signature), program_(program), run_(run), deadline_(deadline) {}

  /// False if the test does not fail in the first place.
  bool start(const Test& test) {
    return attempt(test, [](const Trace&, ScheduleCost) { return true; });
  }

  void shrink() {
    // Smaller inputs often make a shorter run, and a shorter run frees inputs.
    for (bool changed = true; changed && !is_spent();) {
      changed = shrink_inputs();
      changed = shrink_schedule() || changed;
    }
  }

  [[nodiscard]] const Test& best() const { return best_; }

 private:
  [[nodiscard]] bool is_spent() const { return trials_ >= max_trials || deadline_.passed(); }

  template <class IsBetter>
  bool attempt(const Test& test, IsBetter is_better) {
    if (is_spent()) return false;
    trials_++;
    const Trace& trace = run_(test);
    const Failure* failure = find_failure(program_, trace, signature_);
    if (failure == nullptr) return false;
    const ScheduleCost cost =
        cost_of(trace.events.first(std::min<std::size_t>(failure->position, trace.events.size())));
    if (!is_better(trace, cost)) return false;
    cost_ = cost;
    inputs_.assign(trace.inputs.begin(), trace.inputs.end());
    best_ = test_to_reach(test, trace, *failure);
    return true;
  }

  bool try_schedule(const std::vector<Turn>& turns) {
    Test test = best_;
    test.prefix.clear();
    for (const Turn& turn : turns) test.prefix.insert(test.prefix.end(), turn.begin(), turn.end());
    return attempt(loosened(std::move(test)), [&](const Trace&, ScheduleCost cost) { return cost < cost_; });
  }

  bool simplify_turn(const std::vector<Turn>& turns, std::size_t at) {
    const auto edited = [&](auto edit) {
      if (is_spent()) return false;
      std::vector<Turn> copy = turns;
      edit(copy, copy.begin() + at);
      return try_schedule(copy);
    };
    const ThreadId thread = turns[at].front().thread;
    std::size_t gap = 1;
    while (at + gap < turns.size() && turns[at + gap].front().thread != thread) gap++;
    if (edited([](auto& all, auto turn) { all.erase(turn, all.end()); })) return true;
    if (at + gap == turns.size())
      return edited([](auto& all, auto turn) { all.erase(turn); }) ||
             edited([](auto&, auto turn) { let_run_on(*turn); });
    if (edited([&](auto&, auto turn) { std::rotate(turn, turn + 1, turn + gap); }) ||
        edited([&](auto&, auto turn) { std::rotate(turn + 1, turn + gap, turn + gap + 1); }))
      return true;
    // If this thread is stopped a little later, the next may not have to be stopped at all.
    for (std::size_t moved = 1; moved < std::min(turns[at + gap].size(), max_moves_brought_forward);
         moved++) {
      const auto stop_later = [&](auto&, auto turn) {
        Turn& later = turn[gap];
        turn->insert(turn->end(), later.begin(), later.begin() + moved);
        later.erase(later.begin(), later.begin() + moved);
        let_run_on(turn[1]);
      };
      if (edited(stop_later)) return true;
    }
    return false;
  }

  bool shrink_schedule() {
    bool changed = false;
    std::vector<Turn> turns = turns_of(best_.prefix);
    for (std::size_t at = 0; at < turns.size() && cost_.switches > 0 && !is_spent();) {
      if (simplify_turn(turns, at)) {
        changed = true;
        turns = turns_of(best_.prefix);
      } else {
        at++;
      }
    }
    return changed;
  }

  /// The program may not take the value: one outside an input's range becomes the lowest in it.
  bool try_value(const Input& input, Bits value) {
    if (value == input.value) return false;
    Test test = loosened(best_);
    for (InputValue& each : test.inputs)
      if (each.variable == input.variable) each.value = value;
    return attempt(test, [&](const Trace& trace, ScheduleCost cost) {
      const auto taken = std::ranges::find(trace.inputs, input.variable, &Input::variable);
      const bool nearer =
          taken == trace.inputs.end() || taken->value == value || magnitude(*taken) < magnitude(input);
      return nearer &&
             std::tie(cost.preemptions, cost.switches) <= std::tie(cost_.preemptions, cost_.switches);
    });
  }

  bool shrink_integer(Input input) {
    const bool negative = is_negative(input);
    const auto with_sign = [&](Bits size) {
      return (negative ? -size : size) & mask_of(input.variable.width);
    };
    constexpr Bits tiny = 4;
    Bits fails = magnitude(input);
    for (Bits size = 1; size < std::min(fails, tiny); size++)
      if (try_value(input, with_sign(size))) return true;
    if (negative && try_value(input, fails)) return true;
    const Bits original = fails;
    for (Bits passes = tiny - 1; fails > passes + 1 && !is_spent();) {
      const Bits middle = passes + (fails - passes) / 2;
      (try_value(input, with_sign(middle)) ? fails : passes) = middle;
      input.value = with_sign(fails);
    }
    return fails != original;
  }

  bool shrink_input(const Input& input) {
    if (input.value == 0) return false;
    if (try_value(input, 0)) return true;
    const unsigned width = input.variable.width;
    switch (input.style) {
      case Input::Style::character: return (input.value < ' ' || input.value > '~') && try_value(input, 'a');
      case Input::Style::floating:
        return try_value(input, ieee::encode(1, width)) ||
               (!ieee::is_nan(input.value, width) &&
                try_value(input, ieee::encode(__builtin_trunc(ieee::decode(input.value, width)), width)));
      default: return shrink_integer(input);
    }
  }

  bool shrink_inputs() {
    bool changed = false;
    for (std::size_t i = 0; i < inputs_.size() && !is_spent(); i++)
      changed = shrink_input(Input(inputs_[i])) || changed;
    return changed;
  }

  const Signature& signature_;
  const ProgramMap& program_;
  const RunFunction& run_;
  const Deadline& deadline_;
  Test best_;
  ScheduleCost cost_;
  std::vector<Input> inputs_;
  unsigned trials_ = 0;
};

}  // namespace

Test test_to_reach(const Test& test, const Trace& trace, const Failure& failure) {
  Test again = test_to_repeat(test, trace, failure.position);
  // A step that fails may be missing from the trace. If there was none, this move is passed over.
  if (is_fatal(failure.kind)) again.prefix.push_back({failure.thread});
  again.lenient = true;
  return again;
}

std::vector<Test> shrink(const Test& test, const Signature& signature, const ProgramMap& program,
                         const RunFunction& run, const Deadline& deadline) {
  Shrinker shrinker(signature, program, run, deadline);
  if (shrinker.start(test)) shrinker.shrink();
  std::vector<Test> candidates;
  if (shrinker.best() != Test{}) candidates.push_back(shrinker.best());
  candidates.push_back(test);

  // A strict witness is the better one, since its replay checks each step.
  Test strict = candidates.front();
  strict.lenient = false;
  if (is_fatal(signature.kind)) strict.prefix.pop_back();
  candidates.insert(candidates.begin(), std::move(strict));
  return candidates;
}

}  // namespace heddle::findings
