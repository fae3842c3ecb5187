#pragma once

#include "solver/expression_pool.hpp"

namespace heddle::solver::rules {

/// An expression together with its pool, so that a rule can match and build in few words.
class Term {
 public:
  /// "The rule does not apply".
  Term() = default;
  Term(ExpressionPool& pool, ExprId id) : pool_(&pool), id_(id), expr_(pool[id]) {}
  /// The operation that is being rewritten, which has no id yet.
  Term(ExpressionPool& pool, const Expr& expr) : pool_(&pool), expr_(expr) {}

  [[nodiscard]] ExprId id() const { return id_; }
  explicit operator bool() const { return id_ != ExprId::none; }
  bool operator==(const Term& other) const { return id_ == other.id_; }

  [[nodiscard]] Op op() const { return expr_.op(); }
  [[nodiscard]] Shape shape() const { return expr_.shape; }
  [[nodiscard]] unsigned width() const { return expr_.width(); }
  [[nodiscard]] unsigned low() const { return expr_.shape.low; }
  Term operator[](unsigned operand) const { return {*pool_, expr_.operands[operand]}; }

  template <class... Ops>
  [[nodiscard]] bool is(Ops... ops) const {
    return ((op() == ops) || ...);
  }
  [[nodiscard]] bool is_constant() const { return is(Op::constant); }
  [[nodiscard]] bool is_extension() const { return is(Op::zext, Op::sext); }
  [[nodiscard]] Bits value() const { return pool_->value(id_); }
  [[nodiscard]] bool equals(Bits bits) const { return is_constant() && value() == (bits & mask_of(width())); }
  /// Whether the term is `x OP constant`.
  [[nodiscard]] bool is_with_constant(Op binary) const { return is(binary) && (*this)[1].is_constant(); }
  [[nodiscard]] bool is_negation() const { return width() == 1 && is(Op::bit_xor) && (*this)[1].equals(1); }

  /// A constant of this term's width.
  [[nodiscard]] Term constant(Bits bits) const { return wrap(pool_->constant(bits, width())); }
  [[nodiscard]] Term truth(bool holds) const { return wrap(ExpressionPool::truth(holds)); }
  [[nodiscard]] Term extended(Op extension, unsigned to) const {
    return wrap(pool_->cast(extension, id_, to));
  }
  [[nodiscard]] Term bits(unsigned from, unsigned count) const {
    return wrap(pool_->extract(id_, from, count));
  }
  /// The same operation on other operands.
  [[nodiscard]] Term with(const Term& a) const { return wrap(pool_->make(shape(), a.id_)); }
  [[nodiscard]] Term with(const Term& a, const Term& b) const {
    return wrap(pool_->make(shape(), a.id_, b.id_));
  }
  Term operator!() const { return wrap(pool_->negate(id_)); }

  friend Term make(Op op, const Term& a, const Term& b) { return a.wrap(a.pool_->binary(op, a.id_, b.id_)); }
  friend Term choose(const Term& condition, const Term& a, const Term& b) {
    return a.wrap(a.pool_->ite(condition.id_, a.id_, b.id_));
  }

 private:
  [[nodiscard]] Term wrap(ExprId id) const { return {*pool_, id}; }

  ExpressionPool* pool_ = nullptr;
  ExprId id_ = ExprId::none;
  Expr expr_;
};

}  // namespace heddle::solver::rules
