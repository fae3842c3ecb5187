#include "search/guided/input_solver.hpp"

#include <algorithm>
#include <ranges>

#include "search/steps.hpp"

namespace heddle::search::guided {
namespace {

using solver::Answer;
using solver::ExpressionPool;
using solver::ExprId;
using solver::Model;
using solver::Solver;

constexpr std::uint32_t cost_of_random_flip = 0;
constexpr std::uint32_t cost_of_wanted_flip = 1;
constexpr std::uint32_t cost_of_recent_flip = 2;
constexpr std::uint32_t cost_of_other_flip = 12;
constexpr unsigned max_recent_flips = 3;
constexpr unsigned max_other_flips = 8;
constexpr unsigned max_tries = 3;
constexpr std::size_t max_exclusions = 256;

bool can_flip(const Event& event) {
  return event.kind == EventKind::concretise ||
         (event.kind == EventKind::branch && !(event.has(Event::assumption) && event.before != 0));
}

/// A hash of the outcome that the decision had, or of its other outcomes.
std::uint64_t outcome_of(const Event& decision, bool other) {
  const std::uint64_t site = hash_with(index(decision.site), index(decision.kind));
  const auto with_flag = [](std::uint64_t hash, bool flag) { return hash_with(hash, flag ? 1 : 2); };
  if (decision.kind == EventKind::concretise) return with_flag(hash_with(site, decision.before), other);
  return with_flag(site, (decision.before != 0) != other);
}

auto positions_before(std::size_t end) { return std::views::iota(std::size_t{0}, end) | std::views::reverse; }

/// A branch is decided just before its side is entered, and a callee just after the call's block is.
void add_decisions_at(const Obstacle& obstacle, const Trace& trace, std::uint32_t cost,
                      std::map<std::size_t, std::uint32_t>& flips) {
  const bool is_call = obstacle.branch->callee != FunctionId::none;
  const std::ptrdiff_t stride = is_call ? 1 : -1;
  for (std::size_t position = obstacle.position + stride; position < trace.events.size();
       position += stride) {
    const Event& event = trace.events[position];
    if (event.thread != obstacle.thread) continue;
    const bool is_its_own = event.site == obstacle.branch->decision && can_flip(event);
    if (is_its_own) flips.try_emplace(position, cost);
    // A `switch` is several decisions in a row.
    if (is_call ? is_its_own : !is_its_own) return;
  }
}

/// A concrete branch often only repeats what was decided just before, as in `if (is_digit(c))`.
void add_decisions_before(const Obstacle& obstacle, const Trace& trace,
                          std::map<std::size_t, std::uint32_t>& flips) {
  std::uint32_t found = 0;
  for (const std::size_t position : positions_before(obstacle.position)) {
    if (found == max_recent_flips) return;
    const Event& event = trace.events[position];
    if (event.thread != obstacle.thread || event.has(Event::check)) continue;
    if (event.is_step() || event.kind == EventKind::visit || flips.contains(position)) return;
    if (!can_flip(event)) continue;
    flips.emplace(position, cost_of_recent_flip + found);
    found++;
  }
}

/// The paper's third rank: the class whose method is on the trace.
bool passes_over_wanted_class(const Event& event, const RankedTraces& ranked_traces, const ProgramMap& map) {
  const std::string& type = map[event.site].name;
  if (event.before != 0 || map[event.site].kind != SiteKind::branch || type.empty()) return false;
  return std::ranges::any_of(ranked_traces, [&](const std::shared_ptr<const RankedTrace>& ranked) {
    return std::ranges::any_of(ranked->locations, [&](const AbstractLocation& location) {
      if (location.call == nullptr || location.call->way != Call::Way::indirect) return false;
      const std::string& method = map.functions[index(location.call->callee)].name;
      return method.starts_with(type + ".") || method.starts_with(type + "::");
    });
  });
}

}  // namespace

std::vector<Trial> InputSolver::solve_for_inputs(const Run& run, const ProgramMap& map, Solver& solver,
                                                 std::mt19937_64& random) {
  if (run.trace.inputs.empty()) return {};
  Flips flips;
  for (const Obstacle& obstacle : run.divergence.wrong_turns)
    if (flips.size() < max_other_flips)
      add_decisions_at(obstacle, run.trace, cost_of_wanted_flip + flips.size(), flips);
  if (!run.divergence.obstacles.empty())
    add_decisions_before(run.divergence.obstacles.front(), run.trace, flips);

  std::vector<std::size_t> decisions;
  for (std::size_t position = 0; position < run.trace.events.size(); position++) {
    const Event& event = run.trace.events[position];
    if (!can_flip(event)) continue;
    decisions.push_back(position);
    const bool is_wanted = event.has(Event::assumption) ||
                           passes_over_wanted_class(event, run.ranked_traces, map) ||
                           (event.has(Event::check) && is_on_line_of(run.goal, event.site, map));
    if (is_wanted && flips.size() < max_other_flips) flips.try_emplace(position, cost_of_wanted_flip);
  }
  add_new_outcomes(run, flips);
  // A branch may need outcomes that have all been seen, in a combination that has not.
  if (run.trial.detours != 0 && !decisions.empty() && random() % 2 == 0)
    flips.try_emplace(decisions[random() % decisions.size()], cost_of_random_flip);
  return solve(run, flips, solver);
}

void InputSolver::add_new_outcomes(const Run& run, Flips& flips) {
  const std::span<const Event> events = run.trace.events;
  for (const Event& event : events)
    if (can_flip(event)) outcomes_[outcome_of(event, false)] = max_tries;
  unsigned added = 0;
  for (const std::size_t position : positions_before(events.size())) {
    if (added == max_other_flips) return;
    if (!can_flip(events[position]) || flips.contains(position)) continue;
    unsigned& tries = outcomes_[outcome_of(events[position], true)];
    if (tries >= max_tries) continue;
    tries++;
    added++;
    flips.emplace(position, cost_of_other_flip);
  }
}

std::vector<Trial> InputSolver::solve(const Run& run, const Flips& flips, Solver& solver) {
  if (flips.empty()) return {};
  ExpressionPool& pool = solver.pool();
  pool.begin_trace(run.trace);
  const Model model(run.trace);
  Model solution;
  std::vector<Trial> trials;
  std::vector<ExprId> path;
  for (std::size_t position = 0; position <= flips.rbegin()->first; position++) {
    const Event& event = run.trace.events[position];
    if (!is_decision(event)) continue;
    const ExprId condition = pool.condition_of(event);
    if (const auto flip = flips.find(position); flip != flips.end()) {
      std::vector<ExprId> goals = {pool.negate(condition)};
      if (event.kind == EventKind::concretise) {
        std::vector<ExprId>& tried = exclusions_[pool.import(event.expression)];
        if (tried.size() < max_exclusions && std::ranges::count(tried, goals.front()) == 0)
          tried.push_back(goals.front());
        // A random flip may go back to an old value.
        if (flip->second != cost_of_random_flip) goals.insert(goals.end(), tried.begin(), tried.end());
      }
      if (solver.solve(path, goals, model, solution) == Answer::sat) {
        Trial& trial = trials.emplace_back(run.trial);
        solution.write_inputs(trial.inputs);
        trial.cost += flip->second;
      }
    }
    path.push_back(condition);
  }
  return trials;
}

}  // namespace heddle::search::guided
