// Z3 must compute what `evaluate` does, or it could call a feasible path infeasible.
#include <gtest/gtest.h>

#include "generator.hpp"
#include "one_stage.hpp"

namespace heddle::testing {
namespace {

using enum Op;

class Encoding : public ::testing::Test {
 protected:
  static Shape shape(Op op, unsigned width, unsigned from, unsigned low = 0) {
    return {op, static_cast<std::uint8_t>(width), static_cast<std::uint8_t>(from),
            static_cast<std::uint8_t>(low)};
  }

  /// Z3 folds float operations on constants by other code than it solves with, so the operands are variables.
  ExprId held_at(Bits value, unsigned width, std::vector<ExprId>& constraints) {
    const ExprId operand = pool.variable(input(constraints.size(), width));
    constraints.push_back(pool.equals(operand, value));
    return operand;
  }

  void expect_same(Shape operation, Bits a, Bits b = 0) {
    std::vector<ExprId> constraints;
    const ExprId first = held_at(a, operation.operand_width, constraints);
    const ExprId second =
        arity(operation.op) == 2 ? held_at(b, operation.operand_width, constraints) : ExprId::none;
    const ExprId result = pool.verbatim({operation, {first, second}});
    const ExprId expected = pool.constant(evaluate(operation, a, b), operation.width);
    constraints.push_back(pool.verbatim({shape(ne, 1, operation.width), {result, expected}}));
    EXPECT_EQ(ask(*smt, query, constraints), Answer::unsat)
        << pool.to_string(result) << " of " << std::hex << static_cast<std::uint64_t>(a) << ", "
        << static_cast<std::uint64_t>(b) << " at width " << std::dec << +operation.operand_width;
  }

  static std::vector<Bits> floats(unsigned width) {
    const Bits infinity = ieee::infinity(width);
    std::vector<Bits> values = {1, infinity - 1, infinity, infinity + 0x12345,
                                ieee::default_nan(width) + 0x40000};
    for (const double number :
         {0.0, -0.0, 0.5, -0.75, 1.0, 2.5, -3.5, 1e-40, 127.9, -128.0, 0x1p31, -0x1p63, 0x1p23 + 1}) {
      values.push_back(ieee::encode(number, width));
    }
    return values;
  }

  ExpressionPool pool;
  Query query{pool};
  Generator generator{pool, 1, {}};
  std::unique_ptr<Stage> smt = make_smt_stage({});
};

TEST_F(Encoding, IntegerOperations) {
  for (unsigned op = index(add); op <= index(sle); ++op) {
    const Shape operation = shape(static_cast<Op>(op), is_comparison(static_cast<Op>(op)) ? 1 : 8, 8);
    for (const auto& [a, b] : {std::pair(200, 0), {7, 0}, {128, 255}, {249, 2}, {77, 9}, {5, 5}}) {
      expect_same(operation, a, b);
    }
  }
  expect_same(shape(add, 128, 128), ~Bits{0} - 5, Bits{3} << 70);
  expect_same(shape(sext, 100, 8), 200);
}

TEST_F(Encoding, FloatArithmetic) {
  for (const unsigned width : {32, 64}) {
    const std::vector<Bits> values = floats(width);
    for (const Op op : {fadd, fsub, fmul, fdiv, feq, flt, fle, funordered}) {
      const Shape operation = shape(op, is_comparison(op) ? 1 : width, width);
      for (unsigned i = 0; i < values.size(); ++i) {
        expect_same(operation, values[i], i % 3 == 2 ? values[i] : values[generator.below(values.size())]);
      }
    }
  }
}

TEST_F(Encoding, FloatRoundingAndRoots) {
  for (const unsigned width : {32, 64}) {
    for (const Bits value : floats(width)) {
      expect_same(shape(fsqrt, width, width), value);
      for (unsigned mode = 0; mode <= index(Rounding::toward_zero); ++mode) {
        expect_same(shape(fround, width, width, mode), value);
      }
    }
  }
}

TEST_F(Encoding, Conversions) {
  for (const unsigned width : {32, 64}) {
    for (const Bits value : floats(width)) {
      expect_same(shape(fconvert, 96 - width, width), value);
      for (const Op op : {Op::to_signed, to_unsigned})
        expect_same(shape(op, generator.one_of({1, 8, 32, 64, 128}), width), value);
    }
    for (const unsigned from : {1, 8, 32, 64, 128}) {
      for (const Bits value : {Bits{0}, top_bit(from), mask_of(from), mask_of(from) / 3}) {
        for (const Op op : {from_signed, from_unsigned}) expect_same(shape(op, width, from), value);
      }
    }
  }
}

}  // namespace
}  // namespace heddle::testing
