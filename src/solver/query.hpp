#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solver/circuit.hpp"

namespace heddle::solver {

/// One question on its way down the chain. Preparing it applies the three optimisations of CUTE (Sen,
/// Marinov and Agha, ESEC/FSE 2005): a goal whose negation is on the path is unsatisfiable, a constraint
/// counts once however often it occurs, and only the constraints that share variables with a goal, directly
/// or through others, need solving.
class Query {
 public:
  explicit Query(ExpressionPool& pool) : pool_(pool) {}

  /// Splits conjunctions and drops repeats. Returns false, with `core` set, if a goal plainly cannot hold.
  bool gather(std::span<const ExprId> path, std::span<const ExprId> goals, const Model& model);
  /// Drops the constraints that have nothing to do with the goals. Looks into each expression at most once.
  void slice();

  [[nodiscard]] ExpressionPool& pool() const { return pool_; }
  /// The path's constraints, then the goals.
  [[nodiscard]] std::span<const ExprId> constraints() const { return constraints_; }
  /// The goals that are not on the path as well.
  [[nodiscard]] std::span<const ExprId> goals() const { return constraints().last(goal_count_); }
  /// Whether the constraint was gathered, even if it has been sliced away since.
  [[nodiscard]] bool contains(ExprId constraint) const {
    return index(constraint) < marks_.size() && marks_[index(constraint)].query == number_;
  }
  /// The caller's constraint that a gathered one is part of.
  [[nodiscard]] ExprId origin_of(ExprId constraint) const { return marks_[index(constraint)].origin; }
  [[nodiscard]] std::size_t repeats() const { return repeats_; }

  /// Built on first use. Its roots correspond to `constraints()`.
  Circuit& circuit();
  /// The size of the circuit; 0 until it is built.
  [[nodiscard]] std::size_t gates() const { return has_circuit_ ? circuit_.size() : 0; }
  /// Undoes a stage's attempt at a solution.
  void restore();

  /// Where a stage that answers `unsat` lists the constraints that contradict each other.
  std::vector<ExprId> core;

 private:
  /// Says that a constraint is part of the query with that number.
  struct Mark {
    std::uint32_t query = 0;
    ExprId origin = ExprId::none;
  };

  /// A variable's entry in the union-find structure of `slice`.
  struct Link {
    std::uint32_t query = 0;
    VariableId parent{};
    bool is_relevant = false;
  };

  void add(ExprId constraint);
  void add_part(ExprId part, ExprId origin);
  VariableId representative(VariableId variable);
  void join(VariableId group, std::span<const VariableId> variables);
  /// Puts all variables below an expression whose support is partial into the group.
  void join_below(VariableId group, ExprId root);

  ExpressionPool& pool_;
  const Model* model_ = nullptr;
  std::uint32_t number_ = 0;
  std::vector<ExprId> constraints_;
  std::size_t goal_count_ = 0;
  std::size_t repeats_ = 0;
  std::vector<Mark> marks_;
  std::vector<Link> links_;
  /// For each expression, the last query in which `join_below` looked at its operands.
  std::vector<std::uint32_t> joined_;
  std::vector<ExprId> parts_;
  Circuit circuit_;
  bool has_circuit_ = false;
};

}  // namespace heddle::solver
