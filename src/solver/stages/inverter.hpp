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

  /// The same sequence in every search, so that searches can be repeated.
  unsigned below(unsigned limit) { return random_() % limit; }

 private:
  /// One operation, seen from the operand that is to change.
  struct Step {
    Shape shape;
    unsigned side = 0;
    Bits target = 0;
    Bits current = 0;
    Bits other = 0;
  };

  void descend(const Circuit& circuit, const Gate& gate, Bits target);
  void descend_choice(const Circuit& circuit, const Gate& gate, Bits target);
  std::optional<Bits> invert(const Step& step);
  std::optional<Bits> invert_ordering(const Step& step);
  std::optional<Bits> invert_division(const Step& step);
  std::optional<Bits> invert_float(const Step& step);
  std::optional<Bits> invert_float_comparison(const Step& step);
  Bits any_value(unsigned width);
  Bits any_float(unsigned width);

  std::minstd_rand random_;
  std::vector<std::pair<GateIndex, Bits>> wanted_;
};

}  // namespace heddle::solver
