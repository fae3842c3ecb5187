#include "solver/solver.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "generator.hpp"

namespace heddle::testing {
namespace {

using enum Op;

class Chain : public ::testing::Test {
 protected:
  explicit Chain(SolverOptions options = {}) : solver(std::move(options)) {}

  ExprId number(Bits value) { return pool.constant(value, 32); }
  ExprId less(ExprId a, ExprId b) { return pool.binary(slt, a, b); }
  std::uint64_t figure(const std::string& name) { return solver.statistics().figures.at(name); }
  Answer solve(std::vector<ExprId> path, ExprId goal) { return solver.solve(path, goal, model, solution); }
  std::vector<ExprId> core() {
    const std::span<const ExprId> members = solver.unsat_core();
    return {members.begin(), members.end()};
  }

  /// Two factors of a product of two primes of 61 and 62 bits.
  ExprId hard_goal() {
    const auto factor = [&](unsigned ordinal) {
      return pool.cast(zext, pool.variable(input(ordinal, 64)), 128);
    };
    return pool.equals(pool.binary(mul, factor(8), factor(9)),
                       Bits{2305843009213693951} * 4611686018427387847);
  }

  Solver solver;
  ExpressionPool& pool = solver.pool();
  ExprId x = pool.variable(input(0, 32));
  ExprId y = pool.variable(input(1, 32));
  ExprId z = pool.variable(input(2, 32));
  Model model;
  Model solution;
};

TEST_F(Chain, UnrelatedInputsKeepTheirValues) {
  model.set(input(2, 32), 77);
  model.set(input(5, 8), 3);
  ASSERT_EQ(solve({less(number(5), z), pool.binary(eq, x, y)}, pool.equals(x, 42)), Answer::sat);
  EXPECT_EQ(solution,
            Model({{{input(0, 32), 42}, {input(1, 32), 42}, {input(2, 32), 77}, {input(5, 8), 3}}}));
  EXPECT_EQ(figure("solver_constraints_sliced"), 1U);
}

TEST_F(Chain, SlicesARunningSumInLinearSpace) {
  constexpr unsigned length = 20'000;
  constexpr std::size_t ample_bytes_per_term = 1000;
  std::vector<ExprId> path = {less(z, number(5))};
  ExprId sum = x;
  for (unsigned i = 0; i < length; i++) {
    sum = pool.binary(add, sum, pool.variable(input(10 + i, 32)));
    path.push_back(pool.binary(ne, sum, number(77)));
  }
  EXPECT_EQ(solve(path, less(x, number(5))), Answer::sat);
  EXPECT_EQ(figure("solver_constraints_sliced"), 1U);
  EXPECT_LT(pool.bytes_used(), length * ample_bytes_per_term);
}

TEST_F(Chain, SlicingFollowsEveryVariableOfAWideConstraint) {
  constexpr unsigned count = 100;
  std::vector<ExprId> path = {less(z, number(5))};
  ExprId sum = x;
  for (unsigned i = 0; i < count; i++) {
    const ExprId term = pool.variable(input(10 + i, 32));
    path.push_back(less(term, number(1)));
    sum = pool.binary(add, sum, term);
  }
  EXPECT_EQ(solve(path, pool.equals(sum, 3)), Answer::sat);
  EXPECT_EQ(figure("solver_constraints_sliced"), 1U);
}

TEST_F(Chain, TheNegationOfAPathConstraintNeedsNoStage) {
  const ExprId same = pool.binary(eq, x, y);
  const ExprId both = pool.binary(bit_and, same, less(z, number(9)));
  EXPECT_EQ(solve({both, same}, pool.negate(same)), Answer::unsat);
  EXPECT_EQ(core(), (std::vector{pool.negate(same), both}));
  EXPECT_EQ(figure("solver_by_syntax"), 1U);
  EXPECT_EQ(figure("solver_constraints_repeated"), 1U);
}

TEST_F(Chain, ACoreAnswersLargerQueries) {
  model = Model({{{input(1, 32), 1}, {input(2, 32), 2}}});
  ASSERT_EQ(solve({less(x, y), less(x, number(50)), less(y, z)}, less(z, x)), Answer::unsat);
  EXPECT_EQ(core().size(), 3U);
  EXPECT_EQ(solve({less(y, z), less(y, number(9)), less(x, y)}, less(z, x)), Answer::unsat);
  EXPECT_EQ(figure("solver_by_core_cache"), 1U);
  EXPECT_EQ(solve({less(y, z)}, less(z, x)), Answer::sat);
}

TEST_F(Chain, ASolutionIsReusedUntilTheCachesAreShed) {
  ASSERT_EQ(solve({}, less(number(100), x)), Answer::sat);
  ASSERT_EQ(solve({less(y, number(1))}, less(number(100), x)), Answer::sat);
  EXPECT_EQ(figure("solver_by_model_cache"), 1U);
  solver.shed_caches();
  ASSERT_EQ(solve({}, less(number(100), x)), Answer::sat);
  EXPECT_EQ(figure("solver_by_model_cache"), 1U);
  EXPECT_EQ(figure("solver_queries"), 3U);
}

TEST_F(Chain, ProductsAreExact) {
  model = Model({{{input(0, 32), 2}, {input(1, 32), 2}}});
  const std::vector path = {less(number(1), x), less(x, number(256)), less(number(1), y),
                            less(y, number(256))};
  EXPECT_EQ(solve(path, pool.equals(pool.binary(mul, x, y), 47051)), Answer::unsat);
  ASSERT_EQ(solve(path, pool.equals(pool.binary(mul, x, y), 47053)), Answer::sat);
  EXPECT_TRUE(solution[input(0, 32)] + solution[input(1, 32)] == 211 + 223);
}

TEST_F(Chain, FloatsRound) {
  const auto real = [&](float value) { return number(ieee::encode(value, 32)); };
  const ExprId stuck = pool.negate(pool.binary(flt, x, pool.binary(fadd, x, real(1))));
  const ExprId positive = pool.binary(fle, real(0), x);
  EXPECT_EQ(solve({positive, pool.binary(fle, x, real(1e6))}, stuck), Answer::unsat);
  ASSERT_EQ(solve({positive, pool.binary(fle, x, real(1e9))}, stuck), Answer::sat);
  EXPECT_GE(ieee::decode(solution[input(0, 32)], 32), 0x1p24);
}

TEST_F(Chain, DeepExpressionsDoNotOverflowTheStack) {
  ExprId hash = x;
  for (unsigned i = 0; i < 100'000; ++i)
    hash = pool.binary(bit_xor, pool.binary(add, hash, y), number(i + 1));
  EXPECT_EQ(solve({}, pool.equals(hash, pool.evaluate(hash, model))), Answer::sat);
}

class ImpatientChain : public Chain {
 protected:
  ImpatientChain() : Chain({.time_limit = std::chrono::milliseconds(50)}) {}
};

TEST_F(ImpatientChain, ATimeOutIsUnknownAndIsWaitedForOnce) {
  EXPECT_EQ(solve({}, hard_goal()), Answer::unknown);
  EXPECT_EQ(solve({}, hard_goal()), Answer::unknown);
  EXPECT_EQ(solver.statistics().smt_calls, 1U);
  EXPECT_EQ(solver.statistics().timeouts, 2U);
}

class StoppedChain : public Chain {
 protected:
  StoppedChain()
      : Chain({.time_limit = std::chrono::hours(1), .should_stop = [this] { return --patience < 0; }}) {}

  std::atomic<int> patience = 2;
};

TEST_F(StoppedChain, StopsInTheMiddleOfAQueryAndCanGoOn) {
  EXPECT_EQ(solve({}, hard_goal()), Answer::unknown);
  EXPECT_EQ(solver.statistics().timeouts, 0U);
  patience = 1'000'000;
  const ExprId sum = pool.binary(add, pool.binary(bit_and, x, y), pool.binary(bit_or, x, y));
  EXPECT_EQ(solve({}, pool.binary(ne, sum, pool.binary(add, x, y))), Answer::unsat);
  EXPECT_EQ(solver.statistics().smt_calls, 2U);
}

TEST_F(StoppedChain, StopsAmongEasyQueries) {
  constexpr unsigned ample_queries = 100'000;
  const ExprId small = less(x, number(5));
  unsigned answered = 0;
  while (answered < ample_queries && solve({small}, pool.negate(small)) == Answer::unsat) answered++;
  EXPECT_LT(answered, ample_queries);
  EXPECT_EQ(solve({small}, pool.negate(small)), Answer::unknown);
}

TEST(Import, TwoRunsOfOneComputationGiveOneExpression) {
  ExpressionPool pool;
  std::vector<ExprId> conditions;
  for (const Bits value : {3, 200}) {
    const Input inputs[] = {{.variable = input(4, 32), .node = NodeId{1}, .value = value}};
    const Node nodes[] = {{},
                          {.op = variable, .width = 32, .symbolic = true, .value = value},
                          {.op = constant, .width = 32, .value = 100},
                          {slt, 1, 0, true, {NodeId{1}, NodeId{2}}, value < 100}};
    Trace trace;
    trace.nodes = nodes;
    trace.inputs = inputs;
    pool.begin_trace(trace);
    conditions.push_back(
        pool.condition_of({.kind = EventKind::branch, .expression = NodeId{3}, .before = value < 100}));
    EXPECT_TRUE(pool.evaluate(conditions.back(), Model(trace)) == 1);
    EXPECT_EQ(pool.condition_of({.kind = EventKind::concretise, .expression = NodeId{1}}),
              pool.equals(pool.variable(input(4, 32)), value));
  }
  EXPECT_EQ(pool.to_string(conditions[0]), "(slt in0.4 100)");
  EXPECT_EQ(conditions[1], pool.negate(conditions[0]));
}

TEST(Model, SharedReadsAreNotInputs) {
  Model model;
  model.set({.ordinal = 1, .width = 8, .kind = Variable::Kind::shared_read}, 5);
  model.set(input(1, 8), 6);
  std::vector<InputValue> inputs(3);
  model.write_inputs(inputs);
  EXPECT_EQ(inputs, (std::vector<InputValue>{{input(1, 8), 6}}));
  EXPECT_TRUE(model[input(2, 8)] == 0);
}

}  // namespace
}  // namespace heddle::testing
