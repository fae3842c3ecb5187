#include "search/guided/steering.hpp"

#include <algorithm>

namespace heddle::search::guided {
namespace {

using solver::Answer;
using solver::ExpressionPool;
using solver::ExprId;
using solver::Model;
using solver::Solver;

constexpr std::uint32_t cost_of_wanted_turn = 1;
constexpr std::uint32_t cost_of_recent_turn = 2;
constexpr std::uint32_t cost_of_other_turn = 12;
constexpr unsigned max_recent_turns = 3;
constexpr unsigned max_other_turns = 8;
constexpr unsigned max_tries = 3;
constexpr std::size_t max_exclusions = 256;

bool is_decision(const Event& event) { return !event.is_step() && event.kind != EventKind::visit; }

bool can_turn(const Event& event) {
  return event.kind == EventKind::concretise ||
         (event.kind == EventKind::branch && !(event.has(Event::assumption) && event.before != 0));
}

std::uint64_t outcome_of(const Event& decision, bool other) {
  const std::uint64_t site = hash_with(index(decision.site), index(decision.kind));
  return decision.kind == EventKind::concretise ? hash_with(hash_with(site, decision.before), other ? 1 : 2)
                                                : hash_with(site, (decision.before != 0) != other ? 1 : 2);
}

/// A branch is decided just before its side is entered, and a callee just after the call's block is.
void add_decisions_at(const Obstacle& obstacle, const Trace& trace, std::uint32_t cost,
                      std::map<std::size_t, std::uint32_t>& turns) {
  const bool is_call = obstacle.fork->callee != FunctionId::none;
  const std::ptrdiff_t stride = is_call ? 1 : -1;
  for (std::size_t position = obstacle.position + stride; position < trace.events.size();
       position += stride) {
    const Event& event = trace.events[position];
    if (event.thread != obstacle.thread) continue;
    const bool is_its_own = event.site == obstacle.fork->decision && can_turn(event);
    if (is_its_own) turns.try_emplace(position, cost);
    // A `switch` is several decisions in a row.
    if (is_call ? is_its_own : !is_its_own) return;
  }
}

/// A concrete fork often only repeats what was decided just before, as in `if (is_digit(c))`.
void add_decisions_before(const Obstacle& obstacle, const Trace& trace,
                          std::map<std::size_t, std::uint32_t>& turns) {
  std::uint32_t found = 0;
  for (std::size_t position = obstacle.position; position-- > 0 && found < max_recent_turns;) {
    const Event& event = trace.events[position];
    if (event.thread != obstacle.thread || event.has(Event::check)) continue;
    if (event.is_step() || event.kind == EventKind::visit || turns.contains(position)) return;
    if (can_turn(event)) turns.emplace(position, cost_of_recent_turn + found++);
  }
}

/// The paper's third rank: the class whose method is on the trace.
bool passes_over_wanted_class(const Event& event, const Itinerary& itinerary, const ProgramMap& map) {
  const std::string& type = map[event.site].name;
  if (event.before != 0 || map[event.site].kind != SiteKind::branch || type.empty()) return false;
  return std::ranges::any_of(itinerary, [&](const std::shared_ptr<const Route>& route) {
    return std::ranges::any_of(route->trace, [&](const Location& location) {
      if (location.call == nullptr || location.call->way != Call::Way::indirect) return false;
      const std::string& method = map.functions[index(location.call->callee)].name;
      return method.starts_with(type + ".") || method.starts_with(type + "::");
    });
  });
}

}  // namespace

std::vector<Trial> Steering::steer(const Run& run, const ProgramMap& map, Solver& solver,
                                   std::mt19937_64& random) {
  if (run.trace.inputs.empty()) return {};
  Turns turns;
  for (const Obstacle& obstacle : run.setback.wrong_turns)
    if (turns.size() < max_other_turns)
      add_decisions_at(obstacle, run.trace, cost_of_wanted_turn + turns.size(), turns);
  if (!run.setback.obstacles.empty()) add_decisions_before(run.setback.obstacles.front(), run.trace, turns);

  std::vector<std::size_t> decisions;
  for (std::size_t position = 0; position < run.trace.events.size(); position++) {
    const Event& event = run.trace.events[position];
    if (!can_turn(event)) continue;
    decisions.push_back(position);
    const bool is_wanted = event.has(Event::assumption) ||
                           passes_over_wanted_class(event, run.itinerary, map) ||
                           (event.has(Event::check) && is_on_line_of(run.goal, event.site, map));
    if (is_wanted && turns.size() < max_other_turns) turns.try_emplace(position, cost_of_wanted_turn);
  }
  add_new_outcomes(run, turns);
  // A fork may need outcomes that have all been seen, in a combination that has not.
  if (run.trial.detours != 0 && !decisions.empty() && random() % 2 == 0)
    turns.try_emplace(decisions[random() % decisions.size()], 0);
  return solve(run, turns, solver);
}

void Steering::add_new_outcomes(const Run& run, Turns& turns) {
  const std::span<const Event> events = run.trace.events;
  for (const Event& event : events)
    if (can_turn(event)) outcomes_[outcome_of(event, false)] = max_tries;
  unsigned added = 0;
  for (std::size_t position = events.size(); position-- > 0 && added < max_other_turns;) {
    if (!can_turn(events[position]) || turns.contains(position)) continue;
    unsigned& tries = outcomes_[outcome_of(events[position], true)];
    if (tries >= max_tries) continue;
    tries++;
    added++;
    turns.emplace(position, cost_of_other_turn);
  }
}

std::vector<Trial> Steering::solve(const Run& run, const Turns& turns, Solver& solver) {
  if (turns.empty()) return {};
  ExpressionPool& pool = solver.pool();
  pool.begin_trace(run.trace);
  const Model model(run.trace);
  Model solution;
  std::vector<Trial> trials;
  std::vector<ExprId> path;
  for (std::size_t position = 0; position <= turns.rbegin()->first; position++) {
    const Event& event = run.trace.events[position];
    if (!is_decision(event)) continue;
    const ExprId condition = pool.condition_of(event);
    if (const auto turn = turns.find(position); turn != turns.end()) {
      std::vector<ExprId> goals = {pool.negate(condition)};
      if (event.kind == EventKind::concretise) {
        std::vector<ExprId>& tried = exclusions_[pool.import(event.expression)];
        if (tried.size() < max_exclusions && std::ranges::count(tried, goals.front()) == 0)
          tried.push_back(goals.front());
        // A turn made by chance may go back to an old value.
        if (turn->second != 0) goals.insert(goals.end(), tried.begin(), tried.end());
      }
      if (solver.solve(path, goals, model, solution) == Answer::sat) {
        Trial& trial = trials.emplace_back(run.trial);
        solution.write_inputs(trial.inputs);
        trial.cost += turn->second;
      }
    }
    path.push_back(condition);
  }
  return trials;
}

}  // namespace heddle::search::guided
