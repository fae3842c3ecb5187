#include <gtest/gtest.h>

#include <map>

#include "generator.hpp"
#include "one_stage.hpp"
#include "solver/rules/rule.hpp"

namespace heddle::testing {
namespace {

using enum Op;

/// Calls `check` with each rewrite of many random operations, over variables of one width.
template <class Check>
void for_each_rewrite(unsigned width, unsigned count, Check check) {
  ExpressionPool pool;
  Generator generator(pool, width, {input(0, width), input(1, width), input(2, (width + 1) / 2)});
  for (unsigned i = 0; i < count && !::testing::Test::HasFailure(); ++i) {
    const Expr expr = generator.operation(generator.one_of({1U, width, (width + 1) / 2}), generator.below(3));
    const rules::Rewrite rewrite = rules::rewrite(pool, expr);
    if (rewrite.rule != nullptr)
      check(pool, generator, rewrite.rule->name, pool.verbatim(expr), rewrite.result);
  }
}

TEST(Rules, EachIsConfirmedByZ3) {
  constexpr unsigned proofs_for_each_rule = 12;
  const std::unique_ptr<Stage> smt = make_smt_stage({});
  std::map<std::string_view, unsigned> proofs;
  for_each_rewrite(6, 300'000,
                   [&](ExpressionPool& pool, Generator&, std::string_view rule, ExprId before, ExprId after) {
                     if (proofs[rule] == proofs_for_each_rule) return;
                     ++proofs[rule];
                     EXPECT_TRUE(proven_equal(*smt, pool, before, after))
                         << rule << ": " << pool.to_string(before) << " => " << pool.to_string(after);
                   });
  for (const rules::Rule& rule : rules::all_rules())
    EXPECT_GT(proofs[rule.name], 0U) << rule.name << " never fired";
}

TEST(Rules, KeepTheValueAtEveryWidth) {
  for (const unsigned width : {1, 2, 3, 8, 32, 64, 128}) {
    for_each_rewrite(
        width, 30'000,
        [](ExpressionPool& pool, Generator& generator, std::string_view rule, ExprId before, ExprId after) {
          for (int i = 0; i < 4; ++i) {
            const Model model = generator.model();
            ASSERT_TRUE(pool.evaluate(before, model) == pool.evaluate(after, model))
                << rule << ": " << pool.to_string(before) << " => " << pool.to_string(after);
          }
        });
  }
}

class Shapes : public ::testing::Test {
 protected:
  ExprId number(Bits value) { return pool.constant(value, 32); }
  ExprId promoted(ExprId narrow) { return pool.cast(zext, narrow, 32); }

  ExpressionPool pool;
  ExprId x = pool.variable(input(0, 32));
  ExprId y = pool.variable(input(1, 32));
  ExprId c = pool.variable(input(2, 8));
  ExprId d = pool.variable(input(3, 8));
};

TEST_F(Shapes, ValuesSurviveATripThroughMemory) {
  const ExprId less = pool.binary(slt, x, y);
  for (const ExprId value :
       {x, pool.binary(add, x, y), promoted(c), pool.cast(sext, c, 32), promoted(less),
        pool.binary(add, promoted(c), number(1)), pool.ite(less, number(7), number(1000)),
        pool.binary(lshr, x, number(3)), pool.cast(sext, x, 64)}) {
    const unsigned width = pool.width(value);
    ExprId upward = pool.extract(value, 0, 8);
    ExprId downward = pool.extract(value, width - 8, 8);
    for (unsigned low = 8; low < width; low += 8) {
      upward = pool.binary(concat, pool.extract(value, low, 8), upward);
      downward = pool.binary(concat, downward, pool.extract(value, width - 8 - low, 8));
    }
    EXPECT_EQ(pool.to_string(upward), pool.to_string(value));
    EXPECT_EQ(pool.to_string(downward), pool.to_string(value));
  }
}

TEST_F(Shapes, FlagsBecomeConditionsAgain) {
  const ExprId less = pool.binary(slt, x, y);
  EXPECT_EQ(pool.binary(ne, promoted(less), number(0)), less);
  EXPECT_EQ(pool.binary(eq, promoted(less), number(0)), pool.binary(sle, y, x));
  EXPECT_EQ(pool.negate(pool.negate(less)), less);
  EXPECT_EQ(pool.binary(slt, pool.ite(less, number(-1), promoted(pool.binary(slt, y, x))), number(0)), less);
}

TEST_F(Shapes, PromotionsAreUndone) {
  EXPECT_EQ(pool.binary(slt, promoted(c), promoted(d)), pool.binary(ult, c, d));
  EXPECT_EQ(pool.binary(eq, pool.cast(sext, c, 32), number(-1)), pool.equals(c, 255));
  EXPECT_EQ(pool.binary(eq, promoted(c), number(-1)), ExprId::never);
  EXPECT_EQ(pool.binary(bit_or, pool.binary(shl, promoted(c), number(8)), promoted(d)),
            promoted(pool.binary(concat, c, d)));
}

TEST_F(Shapes, WhatWrapsOrIsNotANumberStays) {
  EXPECT_EQ(pool.to_string(pool.binary(slt, x, pool.binary(add, x, number(1)))), "(slt in0.0 (add in0.0 1))");
  EXPECT_EQ(pool.to_string(pool.equals(pool.binary(mul, x, number(6)), 12)), "(eq (mul in0.0 6) 12)");
  EXPECT_EQ(pool.to_string(pool.binary(sdiv, x, number(4))), "(sdiv in0.0 4)");
  EXPECT_EQ(pool.to_string(pool.binary(feq, x, x)), "(feq in0.0 in0.0)");
  EXPECT_NE(pool.binary(fadd, x, y), pool.binary(fadd, y, x));
}

}  // namespace
}  // namespace heddle::testing
