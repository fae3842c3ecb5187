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
  DataConstraints(const Forest& forest, Solver& solver) : forest_(forest), solver_(solver) {}

  /// The scenario's actions must be listed.
  Answer check(const Scenario& scenario);
  /// Whether the decisions above an open action contradict it whatever the reads take.
  bool is_hopeless(ActionId sink);

  /// After `sat`.
  [[nodiscard]] const Model& model() const { return model_; }
  /// After `unsat`: one or more cores, each as the interferences that could lift it.
  [[nodiscard]] std::span<const std::vector<Need>> cores() const { return cores_; }

 private:
  struct Condition {
    ExprId original;
    ExprId resolved;
  };

  Answer solve();
  void add_core(std::span<const ExprId> conditions);
  ExprId resolve(ExprId expression);
  /// The operands of an expression, or the values of the cells that a read's variable stands for.
  void list_parts(ExprId expression);
  ExprId rebuild(ExprId expression);
  [[nodiscard]] ExprId value_at(AccessId read) const;

  const Forest& forest_;
  Solver& solver_;
  const Scenario* scenario_ = nullptr;
  Model model_;
  std::vector<std::vector<Need>> cores_;

  std::vector<Condition> conditions_;
  std::vector<ExprId> path_;
  Stamped<VariableId, ActionId> reads_;
  Stamped<VariableId, bool> is_in_core_;
  /// `none` while its parts are being resolved.
  Stamped<ExprId, ExprId> resolved_;
  std::vector<ExprId> pending_;
  std::vector<ExprId> parts_;
};

}  // namespace heddle::search::interference
