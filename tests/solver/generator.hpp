#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "solver/bits.hpp"
#include "solver/expression_pool.hpp"
#include "solver/model.hpp"

namespace heddle::testing {

using namespace solver;

/// Makes random integer expressions from a seed. It repeats operands and favours the constants at which
/// arithmetic changes its ways, since that is where rules fire and reasoning goes wrong.
class Generator {
 public:
  Generator(ExpressionPool& pool, unsigned seed, std::vector<Variable> variables)
      : pool_(pool), random_(seed), variables_(std::move(variables)) {}

  unsigned below(unsigned limit) { return random_() % limit; }

  template <class T>
  T one_of(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  Bits value(unsigned width) {
    const Bits any = Bits{random_()} << 64 | random_();
    const Bits power = Bits{1} << below(width);
    return one_of<Bits>({0, 1, below(width + 2), ~Bits{0}, top_bit(width), top_bit(width) - 1, power,
                         power - 1, any, any}) &
           mask_of(width);
  }

  Model model() {
    Model model;
    for (const Variable& variable : variables_) model.set(variable, value(variable.width));
    return model;
  }

  ExprId any_variable() { return pool_.variable(variables_[below(variables_.size())]); }

  /// Simplified.
  ExprId expression(unsigned width, unsigned depth) {
    if (below(4) == 0) return pool_.constant(value(width), width);
    if (!recent_.empty() && below(3) == 0) {
      const ExprId again = recent_[recent_.size() - 1 - below(std::min<unsigned>(recent_.size(), 4))];
      if (pool_.width(again) == width) return again;
    }
    ExprId id = resized(any_variable(), width);
    if (depth > 0) {
      const Expr expr = operation(width, depth - 1);
      id = pool_.make(expr.shape, expr.operands[0], expr.operands[1], expr.operands[2]);
    }
    recent_.push_back(id);
    return id;
  }

  /// An operation, not yet simplified, on simplified operands.
  Expr operation(unsigned width, unsigned depth) {
    using enum Op;
    const unsigned kind = below(10);
    if (width == 1 && kind < 7) return comparison(depth);
    if (kind == 0 && width < max_width) {
      const unsigned from = std::min(max_width, width + 1 + below(width + 2));
      return shaped(extract, width, {expression(from, depth)}, below(2) == 0 ? 0 : below(from - width + 1));
    }
    if (kind == 1 || kind == 2)
      return shaped(one_of({zext, sext}), width, {expression(part_of(width), depth)});
    if (kind == 3 && width > 1) return concatenation(width, depth);
    if (kind == 4 || (width == 1 && kind == 7)) {
      return shaped(ite, width, {expression(1, depth), expression(width, depth), expression(width, depth)});
    }
    const Op op = one_of(
        {add, add, add, sub, sub, mul, udiv, sdiv, urem, srem, bit_and, bit_or, bit_xor, shl, lshr, ashr});
    return shaped(width == 1 && below(2) == 0 ? one_of({bit_and, bit_or, bit_xor}) : op, width,
                  {expression(width, depth), expression(width, depth)});
  }

  Expr comparison(unsigned depth) {
    using enum Op;
    const unsigned width = below(8) == 0 ? 1 : pool_.width(any_variable());
    return shaped(one_of({eq, ne, ult, ule, slt, sle}), 1,
                  {expression(width, depth), expression(width, depth)});
  }

 private:
  unsigned part_of(unsigned width) { return one_of({1U, (width + 1) / 2, 1 + below(width)}); }

  Expr concatenation(unsigned width, unsigned depth) {
    const unsigned low = part_of(width - 1);
    if (below(3) != 0)
      return shaped(Op::concat, width, {expression(width - low, depth), expression(low, depth)});
    const ExprId whole = expression(width, depth);
    return shaped(Op::concat, width, {pool_.extract(whole, low, width - low), pool_.extract(whole, 0, low)});
  }

  ExprId resized(ExprId id, unsigned width) {
    if (width > pool_.width(id)) return pool_.cast(one_of({Op::zext, Op::sext}), id, width);
    return pool_.extract(id, below(pool_.width(id) - width + 1), width);
  }

  Expr shaped(Op op, unsigned width, std::initializer_list<ExprId> operands, unsigned low = 0) {
    Expr expr;
    std::ranges::copy(operands, expr.operands);
    expr.shape = {op, static_cast<std::uint8_t>(width),
                  static_cast<std::uint8_t>(pool_.width(expr.operands[0])), static_cast<std::uint8_t>(low)};
    return expr;
  }

  ExpressionPool& pool_;
  std::mt19937_64 random_;
  std::vector<Variable> variables_;
  std::vector<ExprId> recent_;
};

inline Variable input(unsigned ordinal, unsigned width) {
  return {.ordinal = ordinal, .width = static_cast<std::uint8_t>(width)};
}

}  // namespace heddle::testing
