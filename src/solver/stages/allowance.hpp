#pragma once

#include <algorithm>
#include <cstddef>

namespace heddle::solver {

/// How much work a searching stage may spend on one query. Queries of one program resemble each other, so
/// the allowance grows with each success and shrinks with each failure. It counts gates and not time, so
/// that searches can be repeated.
class Allowance {
 public:
  explicit Allowance(std::size_t usual)
      : least_(usual / most_shrinkage), most_(usual * most_growth), granted_(usual) {}

  void start() { left_ = granted_; }
  /// Returns false, and grants a quarter less from now on, once the allowance is used up.
  bool spend(std::size_t gates) {
    if (gates <= left_) {
      left_ -= gates;
      return true;
    }
    granted_ = std::max(least_, granted_ - granted_ / 4);
    return false;
  }
  /// Grants half as much again from now on.
  void reward() { granted_ = std::min(most_, granted_ + granted_ / 2); }

 private:
  static constexpr std::size_t most_shrinkage = 16;
  static constexpr std::size_t most_growth = 8;

  std::size_t least_;
  std::size_t most_;
  std::size_t granted_;
  std::size_t left_ = 0;
};

}  // namespace heddle::solver
