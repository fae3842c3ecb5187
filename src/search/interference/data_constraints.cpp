#include "search/interference/data_constraints.hpp"

#include <algorithm>

namespace heddle::search::interference {
namespace {

using solver::Answer;
using solver::ExpressionPool;
using solver::ExprId;
using solver::Model;
using solver::VariableId;

/// Each false condition is a core. A choice among a few is enough to find one with few extensions.
constexpr std::size_t max_cores = 4;

}  // namespace

Answer DataConstraints::check(const Scenario& scenario) {
  ExpressionPool& pool = solver_.pool();
  scenario_ = &scenario;
  reads_.clear();
  resolved_.clear();
  conditions_.clear();
  cores_.clear();
  for (const ActionId id : scenario.actions()) {
    const Action& action = forest_[id];
    if (action.kind == EventKind::read && action.expression != ExprId::none)
      reads_.set(pool.variable_id(action.expression), id);
  }
  for (const ActionId id : scenario.actions()) {
    const Action& action = forest_[id];
    if (action.role != Action::Role::decision) continue;
    const ExprId resolved = resolve(action.expression);
    if (resolved == ExprId::never) {
      add_core({&action.expression, 1});
      if (cores_.back().empty() || cores_.size() == max_cores) break;
    } else if (resolved != ExprId::always) {
      conditions_.push_back({action.expression, resolved});
    }
  }
  return cores_.empty() ? solve() : Answer::unsat;
}

/// Fixes the last model one condition at a time, so that each query is sliced and cached by itself. The
/// sink's thread goes last, as what is new in a scenario is mostly there.
Answer DataConstraints::solve() {
  path_.clear();
  for (auto condition = conditions_.rbegin(); condition != conditions_.rend(); ++condition) {
    // Each evaluation may go through all earlier conditions' expressions again.
    constexpr std::size_t conditions_between_looks = 64;
    if ((path_.size() + 1) % conditions_between_looks == 0 && solver_.is_stopped()) return Answer::unknown;
    const bool holds = solver_.pool().evaluate(condition->resolved, model_) != 0;
    const Answer answer = holds ? Answer::sat : solver_.solve(path_, condition->resolved, model_, model_);
    if (answer == Answer::unsat) {
      path_.clear();
      for (const ExprId member : solver_.unsat_core()) {
        path_.push_back(std::ranges::find(conditions_, member, &Condition::resolved)->original);
      }
      add_core(path_);
    }
    if (answer != Answer::sat) return answer;
    path_.push_back(condition->resolved);
  }
  return Answer::sat;
}

bool DataConstraints::is_infeasible(ActionId sink) {
  if (forest_[sink].role != Action::Role::decision) return false;
  path_.clear();
  for (ActionId id = forest_[sink].parent; id != ActionId::none; id = forest_[id].parent) {
    if (forest_[id].role == Action::Role::decision) path_.push_back(forest_[id].expression);
  }
  Model unused;
  return solver_.solve(path_, forest_[sink].expression, {}, unused) == Answer::unsat;
}

ExprId DataConstraints::value_at(AccessId read) const {
  const AccessId write = scenario_->interference_at(read);
  return forest_[write != AccessId::none ? write : read].value;
}

void DataConstraints::add_core(std::span<const ExprId> conditions) {
  std::vector<Need>& needs = cores_.emplace_back();
  is_in_core_.clear();
  is_opened_.clear();
  pending_.assign(conditions.begin(), conditions.end());
  while (!pending_.empty()) {
    const ExprId expression = pending_.back();
    pending_.pop_back();
    const solver::Support support = solver_.pool().support_of(expression);
    if (support.is_partial && is_opened_.find(expression) == nullptr) {
      is_opened_.set(expression, true);
      for (const ExprId operand : solver_.pool()[expression].children()) pending_.push_back(operand);
    }
    for (const VariableId variable : support.variables) {
      const ActionId* read = reads_.find(variable);
      if (read == nullptr || is_in_core_.find(variable) != nullptr) continue;
      is_in_core_.set(variable, true);
      for (const AccessId access : forest_[*read].accesses()) {
        pending_.push_back(value_at(access));
        if (scenario_->interference_at(access) == AccessId::none)
          needs.push_back({.object = forest_[access].cell, .read = access});
      }
    }
  }
}

/// Puts the value of each read in place of its variable. It uses a stack, since expressions can be very deep.
ExprId DataConstraints::resolve(ExprId expression) {
  pending_.assign(1, expression);
  while (!pending_.empty()) {
    const ExprId next = pending_.back();
    const ExprId* known = resolved_.find(next);
    if (known == nullptr) {
      resolved_.set(next, ExprId::none);
      list_parts(next);
      for (const ExprId part : parts_) {
        if (resolved_.find(part) == nullptr) pending_.push_back(part);
      }
      continue;
    }
    if (*known == ExprId::none) resolved_.set(next, rebuild(next));
    pending_.pop_back();
  }
  return *resolved_.find(expression);
}

void DataConstraints::list_parts(ExprId expression) {
  const ExpressionPool& pool = solver_.pool();
  parts_.assign(pool[expression].children().begin(), pool[expression].children().end());
  if (pool[expression].op() != Op::variable) return;
  if (const ActionId* read = reads_.find(pool.variable_id(expression))) {
    for (const AccessId access : forest_[*read].accesses()) parts_.push_back(value_at(access));
  }
}

ExprId DataConstraints::rebuild(ExprId expression) {
  ExpressionPool& pool = solver_.pool();
  list_parts(expression);
  if (parts_.empty()) return expression;
  for (ExprId& part : parts_) {
    // A value can depend on itself while some shared memory is not yet watched. It then stays unknown.
    if (const ExprId resolved = *resolved_.find(part); resolved != ExprId::none) part = resolved;
  }
  if (pool[expression].op() != Op::variable) {
    constexpr std::size_t max_operands = 3;
    parts_.resize(max_operands, ExprId::none);
    return pool.make(pool[expression].shape, parts_[0], parts_[1], parts_[2]);
  }
  ExprId whole = parts_[0];
  for (const ExprId higher : std::span(parts_).subspan(1)) whole = pool.binary(Op::concat, higher, whole);
  return whole;
}

}  // namespace heddle::search::interference
