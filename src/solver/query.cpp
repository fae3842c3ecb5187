#include "solver/query.hpp"

#include <algorithm>

#include "support/check.hpp"

namespace heddle::solver {

bool Query::gather(std::span<const ExprId> path, std::span<const ExprId> goals, const Model& model) {
  ++number_;
  // After a wrap-around, old entries would seem to be current.
  if (number_ == 0) {
    marks_.clear();
    links_.clear();
    joined_.clear();
    number_ = 1;
  }
  model_ = &model;
  has_circuit_ = false;
  repeats_ = 0;
  constraints_.clear();
  core.clear();

  for (const ExprId constraint : path) add(constraint);
  const std::size_t path_count = constraints_.size();
  for (const ExprId goal : goals) add(goal);
  goal_count_ = constraints_.size() - path_count;

  if (contains(ExprId::never)) {
    core = {ExprId::never};
    return false;
  }
  for (const ExprId goal : this->goals()) {
    const ExprId negation = pool_.negate(goal);
    if (!contains(negation)) continue;
    core = {negation, goal};
    return false;
  }
  return true;
}

void Query::add(ExprId constraint) {
  HEDDLE_CHECK(pool_.width(constraint) == 1);
  add_part(constraint, constraint);
  while (!parts_.empty()) {
    const ExprId part = parts_.back();
    parts_.pop_back();
    add_part(part, constraint);
  }
}

void Query::add_part(ExprId part, ExprId origin) {
  if (part == ExprId::always) return;
  if (index(part) >= marks_.size()) marks_.resize(pool_.size());
  if (marks_[index(part)].query == number_) {
    ++repeats_;
    return;
  }
  marks_[index(part)] = {number_, origin};
  const Expr& expr = pool_[part];
  const bool is_negation = expr.op() == Op::bit_xor && expr.operands[1] == ExprId::always;
  if (expr.op() == Op::bit_and) {
    parts_.insert(parts_.end(), {expr.operands[0], expr.operands[1]});
  } else if (is_negation && pool_[expr.operands[0]].op() == Op::bit_or) {
    // A copy, since negating builds expressions.
    const Expr disjunction = pool_[expr.operands[0]];
    for (const ExprId operand : disjunction.children()) parts_.push_back(pool_.negate(operand));
  } else {
    constraints_.push_back(part);
  }
}

VariableId Query::representative(VariableId variable) {
  if (links_[index(variable)].query != number_) links_[index(variable)] = {number_, variable};
  while (links_[index(variable)].parent != variable) {
    VariableId& parent = links_[index(variable)].parent;
    parent = links_[index(parent)].parent;
    variable = parent;
  }
  return variable;
}

void Query::join(VariableId group, std::span<const VariableId> variables) {
  for (const VariableId other : variables) links_[index(representative(other))].parent = group;
}

void Query::join_below(VariableId group, ExprId root) {
  joined_.resize(pool_.size());
  parts_.push_back(root);
  while (!parts_.empty()) {
    const ExprId part = parts_.back();
    parts_.pop_back();
    const Support support = pool_.support_of(part);
    // If the part has been joined before, then one of its variables stands for all.
    join(group, support.variables);
    if (!support.is_partial || joined_[index(part)] == number_) continue;
    joined_[index(part)] = number_;
    for (const ExprId operand : pool_[part].children()) parts_.push_back(operand);
  }
}

void Query::slice() {
  links_.resize(pool_.variable_count());
  for (const ExprId constraint : constraints_) {
    const auto [variables, is_partial] = pool_.support_of(constraint);
    if (is_partial) {
      join_below(representative(variables[0]), constraint);
    } else if (variables.size() > 1) {
      join(representative(variables[0]), variables.subspan(1));
    }
  }
  const auto group_of = [this](ExprId constraint) -> Link* {
    const std::span<const VariableId> variables = pool_.support_of(constraint).variables;
    return variables.empty() ? nullptr : &links_[index(representative(variables[0]))];
  };
  for (const ExprId goal : goals()) {
    if (Link* group = group_of(goal)) group->is_relevant = true;
  }
  std::erase_if(constraints_, [&](ExprId constraint) {
    const Link* group = group_of(constraint);
    return group != nullptr && !group->is_relevant;
  });
}

Circuit& Query::circuit() {
  if (!has_circuit_) circuit_.build(pool_, constraints_, *model_);
  has_circuit_ = true;
  return circuit_;
}

void Query::restore() {
  if (has_circuit_) circuit_.restore();
  core.clear();
}

}  // namespace heddle::solver
