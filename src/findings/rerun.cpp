#include "findings/rerun.hpp"

#include <algorithm>

namespace heddle::findings {
namespace {

/// Of learning a watch set anew.
constexpr unsigned max_rounds = 8;

}  // namespace

Test test_to_repeat(const Test& test, const Trace& trace, std::size_t events) {
  Test again;
  again.semantics = test.semantics;
  again.semantics.fresh_reads = false;
  again.limits.max_steps = test.limits.max_steps;
  again.limits.max_unrecorded_steps = test.limits.max_unrecorded_steps;
  // The footprints of sections only say which steps conflict, and change no step.
  again.watched.memory = test.watched.memory;
  again.targets = test.targets;
  for (const Input& input : trace.inputs)
    if (input.variable.kind == Variable::Kind::input) again.inputs.push_back({input.variable, input.value});
  for (const Event& event : trace.events.first(std::min(events, trace.events.size())))
    if (event.is_step()) again.prefix.push_back(move_of(event));
  return again;
}

Test test_to_reach(const Test& test, const Trace& trace, const Failure& failure) {
  Test again = test_to_repeat(test, trace, failure.position);
  // A step that fails may be missing from the trace. If there was none, this move is passed over.
  if (is_fatal(failure.kind)) again.prefix.push_back({failure.thread});
  again.lenient = true;
  return again;
}

Test loosened(Test test) {
  test.lenient = true;
  for (Move& move : test.prefix) move.site = SiteId::none;
  return test;
}

void run_in_other_build(Test test, const std::function<const Trace&(const Test&)>& run,
                        const std::function<bool()>& is_done) {
  test = loosened(std::move(test));
  run(test);
  if (test.watched.memory.empty()) return;
  test.watched = {};
  for (unsigned round = 0; round < max_rounds && !is_done(); round++) {
    const Trace& trace = run(test);
    const bool has_grown = test.watched.add(trace);
    if (!has_grown) break;
  }
}

void run_in_other_release(Test test, const std::function<const Trace&(const Test&)>& run,
                          const std::function<bool()>& is_done) {
  constexpr unsigned max_repairs = 1000;
  const std::vector<Move> recorded = test.prefix;
  for (unsigned repairs = 0; repairs < max_repairs; repairs++) {
    const Trace& trace = run(test);
    if (is_done() || trace.outcome != Outcome::diverged || trace.moves_followed >= test.prefix.size()) return;
    const auto misfit = test.prefix.begin() + trace.moves_followed;
    const auto is_its_thread = [&](const PendingThread& each) { return each.next.thread == misfit->thread; };
    const auto pending = std::ranges::find_if(trace.pending, is_its_thread);
    const bool is_new_step =
        pending != trace.pending.end() && std::ranges::count(recorded, pending->next.site, &Move::site) == 0;
    if (!is_new_step) {
      test.prefix.erase(misfit);
    } else if (pending->next.site == misfit->site) {
      return;
    } else {
      test.prefix.insert(misfit, {.thread = misfit->thread, .site = pending->next.site});
    }
  }
}

void run_in_other_layout(Test test, const std::function<const Trace&(const Test&)>& run,
                         const std::function<bool()>& is_done) {
  WatchSet learnt;
  bool has_grown = true;
  const auto run_and_learn = [&](const Test& repaired) -> const Trace& {
    const Trace& trace = run(repaired);
    has_grown = learnt.add(trace) || has_grown;
    return trace;
  };
  for (unsigned round = 0; round < max_rounds && has_grown && !is_done(); round++) {
    has_grown = false;
    test.watched = learnt;
    run_in_other_release(test, run_and_learn, is_done);
  }
}

void rename_threads(Test& test, const std::vector<ThreadName>& from, std::vector<ThreadName>& to) {
  if (to.empty()) to.emplace_back();
  // A thread comes after its creator.
  std::vector<ThreadId> renamed = {ThreadId::main};
  for (std::size_t i = 1; i < from.size(); i++) {
    const ThreadName name{renamed[index(from[i].creator)], from[i].ordinal};
    const std::size_t id = std::ranges::find(to, name) - to.begin();
    if (id == to.size()) to.push_back(name);
    renamed.push_back(static_cast<ThreadId>(id));
  }
  for (Move& move : test.prefix) move.thread = renamed[index(move.thread)];
  for (InputValue& input : test.inputs) input.variable.thread = renamed[index(input.variable.thread)];
}

}  // namespace heddle::findings
