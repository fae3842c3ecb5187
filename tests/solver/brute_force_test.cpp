// Each stage alone, and the whole chain, against trying every value of a few narrow variables.
#include <gtest/gtest.h>

#include <map>

#include "generator.hpp"
#include "one_stage.hpp"

namespace heddle::testing {
namespace {

std::vector<Variable> narrow_variables() { return {input(0, 4), input(1, 4), input(2, 2)}; }

bool has_model(ExpressionPool& pool, std::span<const ExprId> constraints) {
  Circuit circuit;
  circuit.build(pool, constraints, {});
  unsigned bits = 0;
  for (const GateIndex variable : circuit.variables()) bits += circuit[variable].width();
  for (unsigned values = 0; values < 1U << bits; ++values) {
    unsigned rest = values;
    for (const GateIndex variable : circuit.variables()) {
      circuit.set(variable, rest);
      rest >>= circuit[variable].width();
    }
    if (circuit.evaluate()) return true;
  }
  return false;
}

std::string text_of(const ExpressionPool& pool, std::span<const ExprId> constraints) {
  std::string text;
  for (const ExprId constraint : constraints) text += pool.to_string(constraint) + "\n";
  return text;
}

/// A random condition that holds under `model`.
ExprId true_condition(ExpressionPool& pool, Generator& generator, const Model& model) {
  const Expr expr = generator.comparison(generator.below(3));
  const ExprId condition = pool.make(expr.shape, expr.operands[0], expr.operands[1]);
  return pool.evaluate(condition, model) != 0 ? condition : pool.negate(condition);
}

struct StageCase {
  const char* name;
  std::unique_ptr<Stage> (*make)();
  bool proves;
};

class OneStage : public ::testing::TestWithParam<StageCase> {};

TEST_P(OneStage, AgreesWithBruteForce) {
  ExpressionPool pool;
  Query query(pool);
  Generator generator(pool, 1, narrow_variables());
  const std::unique_ptr<Stage> stage = GetParam().make();
  std::map<Answer, unsigned> answers;
  for (unsigned round = 0; round < 10'000; ++round) {
    const Model model = generator.model();
    std::vector<ExprId> constraints;
    for (unsigned i = generator.below(7); i > 0; --i)
      constraints.push_back(true_condition(pool, generator, model));
    constraints.push_back(pool.negate(true_condition(pool, generator, model)));
    if (!query.gather({}, constraints, model)) continue;
    const std::optional<Answer> answer = stage->answer(query);
    if (answer) ++answers[*answer];
    if (answer == Answer::sat) ASSERT_TRUE(query.circuit().evaluate()) << text_of(pool, constraints);
    if (answer != Answer::unsat) continue;
    ASSERT_FALSE(has_model(pool, query.core.empty() ? constraints : query.core))
        << text_of(pool, constraints);
  }
  EXPECT_GT(answers[Answer::sat], 1000U);
  EXPECT_EQ(answers[Answer::unsat] > 0, GetParam().proves);
}

TEST_P(OneStage, NeverRefutesWideConstraintsThatHaveAModel) {
  for (const unsigned width : {8, 32, 63, 64, 128}) {
    ExpressionPool pool;
    Query query(pool);
    Generator generator(pool, width, {input(0, width), input(1, width), input(2, width / 2)});
    const std::unique_ptr<Stage> stage = GetParam().make();
    for (unsigned round = 0; round < 1000; ++round) {
      const Model hidden = generator.model();
      std::vector<ExprId> constraints(6);
      for (ExprId& constraint : constraints) constraint = true_condition(pool, generator, hidden);
      const ExprId pinned = generator.expression(width, 2);
      constraints.push_back(pool.equals(pinned, pool.evaluate(pinned, hidden)));
      ASSERT_NE(ask(*stage, query, constraints, generator.model()), Answer::unsat)
          << text_of(pool, constraints);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Stages, OneStage,
                         ::testing::Values(StageCase{"orderings", make_orderings, true},
                                           StageCase{"intervals", make_intervals, true},
                                           StageCase{"local_search", make_local_search, false},
                                           StageCase{"bisection", make_bisection, true}),
                         [](const auto& test) { return test.param.name; });

/// Walks as a concolic search does, so that the caches meet paths that share their beginnings.
TEST(WholeChain, AgreesWithBruteForce) {
  Solver solver;
  ExpressionPool& pool = solver.pool();
  Generator generator(pool, 2, narrow_variables());
  std::vector<ExprId> conditions;
  Model model;
  std::vector<ExprId> path;
  for (unsigned round = 0; round < 20'000; ++round) {
    if (round % 500 == 0) conditions.clear();
    while (conditions.size() < 20) conditions.push_back(true_condition(pool, generator, model));
    if (path.size() > 8) path.resize(generator.below(8));
    const ExprId condition = conditions[generator.below(conditions.size())];
    const ExprId goal = pool.evaluate(condition, model) != 0 ? pool.negate(condition) : condition;
    const Answer answer = solver.solve(path, goal, model, model);
    path.push_back(goal);
    ASSERT_NE(answer, Answer::unknown);
    if (answer == Answer::unsat) {
      for (const ExprId member : solver.unsat_core()) ASSERT_GT(std::ranges::count(path, member), 0);
      ASSERT_FALSE(has_model(pool, solver.unsat_core())) << text_of(pool, path);
      path.back() = pool.negate(goal);
    }
    for (const ExprId constraint : path)
      ASSERT_TRUE(pool.evaluate(constraint, model) == 1) << text_of(pool, path);
  }
  const SolverStatistics statistics = solver.statistics();
  for (const char* stage : {"syntax", "core_cache", "model_cache", "orderings", "answer_cache", "intervals",
                            "local_search", "bisection"}) {
    EXPECT_GT(statistics.figures.at(std::string("solver_by_") + stage), 0U) << stage;
  }
}

TEST(Orderings, DecideEveryQueryOverOffsetsOfVariables) {
  ExpressionPool pool;
  Query query(pool);
  Generator generator(pool, 3, {input(0, 3), input(1, 3), input(2, 3)});
  const std::unique_ptr<Stage> stage = make_orderings();
  const auto term = [&] {
    const ExprId offset = pool.constant(generator.below(2) * generator.value(3), 3);
    return generator.below(5) == 0 ? offset : pool.binary(Op::add, generator.any_variable(), offset);
  };
  for (unsigned round = 0; round < 5000; ++round) {
    std::vector<ExprId> constraints(4);
    for (ExprId& constraint : constraints) {
      constraint =
          pool.binary(generator.one_of({Op::eq, Op::ne, Op::ult, Op::ule, Op::slt, Op::sle}), term(), term());
    }
    ASSERT_EQ(ask(*stage, query, constraints, generator.model()),
              has_model(pool, constraints) ? Answer::sat : Answer::unsat)
        << text_of(pool, constraints);
  }
}

}  // namespace
}  // namespace heddle::testing
