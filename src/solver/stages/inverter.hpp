#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "solver/circuit.hpp"

namespace heddle::solver {

/// Pushes a wanted value from a gate down to the variables, undoing one operation at a time while its other
/// operands keep their values. It is the move of propagation-based local search (Niemetz, Preiner and
/// Biere, CAV 2016). It only guesses: a variable may occur twice, so the caller must evaluate the result.
class Inverter {
 public:
  /// The circuit's values must be up to date.
  void drive(Circuit& circuit, GateIndex gate, Bits target);

  /// Random, with the same sequence in every search, so that searches can be repeated.
  bool one_in(unsigned chances) { return below(chances) == 0; }

 private:
  /// One operation, seen from the operand that is to change.
  struct Inversion {
    Shape shape;
    /// Which operand that is: 0 or 1.
    unsigned side = 0;
    Bits target = 0;
    Bits current = 0;
    Bits other = 0;
  };

  unsigned below(unsigned limit) { return random_() % limit; }
  void descend(const Circuit& circuit, const Gate& gate, Bits target);
  void descend_one_side(const Circuit& circuit, const Gate& gate, Bits target);
  void descend_choice(const Circuit& circuit, const Gate& gate, Bits target);
  /// Each returns a value of the operand that gives the target, or comes close; none if there is no such
  /// value.
  std::optional<Bits> invert(const Inversion& step);
  static std::optional<Bits> invert_product(const Inversion& step);
  std::optional<Bits> invert_ordering(const Inversion& step);
  std::optional<Bits> invert_division(const Inversion& step);
  std::optional<Bits> invert_float(const Inversion& step);
  std::optional<Bits> invert_float_comparison(const Inversion& step);
  /// One less, the same, or one more.
  Bits nudged(Bits value) { return value + below(3) - 1; }
  Bits any_value(unsigned width);
  Bits any_float(unsigned width);

  std::minstd_rand random_;
  /// A stack of gates, each with the value that it is to have.
  std::vector<std::pair<GateIndex, Bits>> wanted_;
};

}  // namespace heddle::solver
