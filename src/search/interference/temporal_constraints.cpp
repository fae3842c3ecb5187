#include "search/interference/temporal_constraints.hpp"

#include <algorithm>

namespace heddle::search::interference {

using solver::Answer;

Answer TemporalConstraints::check(const Scenario& scenario) {
  problem_ = &builder_.build(scenario);
  const std::vector<OrderingProblem::Rule>& rules = problem_->rules;
  is_kept_.assign(rules.size(), 0);
  is_kept_[index(RuleId::none)] = 1;
  if (problem_->spurious_failures > spurious_) return Answer::unsat;

  // A missing end is a core by itself, but one with many extensions, so other cores are sought first.
  for (std::size_t rule = 0; rule < rules.size(); ++rule) is_kept_[rule] = !rules[rule].is_unmet;
  const Answer answer = search_.run(*problem_, is_kept_);
  if (answer == Answer::unsat) is_kept_ = search_.blamed();
  const auto unmet = std::ranges::find_if(rules, &OrderingProblem::Rule::is_unmet);
  const bool lacks_only_an_end = answer == Answer::sat && unmet != rules.end();
  if (lacks_only_an_end) {
    is_kept_.assign(rules.size(), 0);
    is_kept_[unmet - rules.begin()] = 1;
  }
  is_kept_[index(RuleId::none)] = 1;
  return lacks_only_an_end ? Answer::unsat : answer;
}

bool TemporalConstraints::narrow_to_blamed() {
  if (search_.run(*problem_, is_kept_) != Answer::unsat) return false;
  is_kept_ = search_.blamed();
  is_kept_[index(RuleId::none)] = 1;
  return true;
}

std::vector<Need> TemporalConstraints::core() {
  // A rule that nothing can lift costs nothing in a core. With it kept, fewer of the others are needed.
  const std::vector<OrderingProblem::Rule>& rules = problem_->rules;
  std::vector<Need> needs;
  for (std::size_t rule = 1; rule < rules.size(); ++rule) {
    if (is_kept_[rule] == 0 || rules[rule].need_count == 0) continue;
    for (std::size_t other = 1; other < rules.size(); ++other)
      is_kept_[other] |= rules[other].need_count == 0;
    is_kept_[rule] = 0;
    if (!rules[rule].is_unmet && narrow_to_blamed()) continue;
    is_kept_[rule] = 1;
    const std::span<const Need> own = problem_->needs_of(static_cast<RuleId>(rule));
    needs.insert(needs.end(), own.begin(), own.end());
  }
  return needs;
}

}  // namespace heddle::search::interference
