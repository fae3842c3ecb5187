#pragma once

#include "solver/stages/stage.hpp"

namespace heddle::testing {

using namespace solver;

/// Puts constraints to a single stage, with nothing before it.
inline std::optional<Answer> ask(Stage& stage, Query& query, std::span<const ExprId> constraints,
                                 const Model& model = {}) {
  if (!query.gather({}, constraints, model)) return Answer::unsat;
  if (query.constraints().empty()) return Answer::sat;
  return stage.answer(query);
}

/// Whether Z3 finds that two expressions are always equal. No rule helps it.
inline bool proven_equal(Stage& smt, ExpressionPool& pool, ExprId a, ExprId b) {
  const ExprId differ = pool.verbatim({{Op::ne, 1, static_cast<std::uint8_t>(pool.width(a))}, {a, b}});
  const Model model;
  Query query(pool);
  query.gather({&differ, 1}, {}, model);
  return smt.answer(query) == Answer::unsat;
}

}  // namespace heddle::testing
