#pragma once

#include <span>
#include <vector>

#include "search/interference/scenario.hpp"
#include "solver/solver.hpp"

namespace heddle::search::interference {

/// The paper's DC(I): are there inputs under which each decision of a scenario holds, given which write each
/// read takes?
///
/// The paper states each match as an equation. Each read has exactly one, so here the value is put in the
/// variable's place. Most conditions then fold to constants, and the solver sees only those on inputs. The
/// local matches of an unsat core are the reads that its conditions depend on.
class DataConstraints {
 public:
  DataConstraints(const Forest& forest, solver::Solver& solver) : forest_(forest), solver_(solver) {}

  /// The scenario's actions must be listed.
  solver::Answer check(const Scenario& scenario);
  /// Whether the decisions above a dangling action contradict it whatever the reads take.
  bool is_infeasible(ActionId sink);

  /// After `sat`.
  [[nodiscard]] const solver::Model& model() const { return model_; }
  /// After `unsat`: one or more cores, each as the interferences that could lift it.
  [[nodiscard]] std::span<const std::vector<Need>> cores() const { return cores_; }

 private:
  struct Condition {
    solver::ExprId original;
    solver::ExprId resolved;
  };

  solver::Answer solve();
  void add_core(std::span<const solver::ExprId> conditions);
  solver::ExprId resolve(solver::ExprId expression);
  /// The operands of an expression, or the values of the cells that a read's variable stands for.
  void list_parts(solver::ExprId expression);
  solver::ExprId rebuild(solver::ExprId expression);
  [[nodiscard]] solver::ExprId value_at(AccessId read) const;

  const Forest& forest_;
  solver::Solver& solver_;
  const Scenario* scenario_ = nullptr;
  solver::Model model_;
  std::vector<std::vector<Need>> cores_;

  std::vector<Condition> conditions_;
  std::vector<solver::ExprId> path_;
  EpochMap<solver::VariableId, ActionId> reads_;
  EpochMap<solver::VariableId, bool> is_in_core_;
  /// The expressions whose operands `add_core` has looked at.
  EpochMap<solver::ExprId, bool> is_opened_;
  /// `none` while its parts are being resolved.
  EpochMap<solver::ExprId, solver::ExprId> resolved_;
  std::vector<solver::ExprId> pending_;
  std::vector<solver::ExprId> parts_;
};

}  // namespace heddle::search::interference
