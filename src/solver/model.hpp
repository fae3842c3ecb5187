#pragma once

#include <span>
#include <vector>

#include "trace/test.hpp"
#include "trace/trace.hpp"

namespace heddle::solver {

/// A value for every variable. One that is not listed is 0, as in `Test::inputs`.
class Model {
 public:
  Model() = default;
  explicit Model(std::span<const InputValue> values) { assign(values); }
  explicit Model(const Trace& trace) { assign(trace); }

  /// Both overloads reuse the model's memory.
  void assign(std::span<const InputValue> values);
  void assign(const Trace& trace);

  [[nodiscard]] Bits operator[](Variable variable) const;
  void set(Variable variable, Bits value);

  /// Sorted by `Variable::key`.
  [[nodiscard]] std::span<const InputValue> values() const { return values_; }
  /// Replaces `inputs`, for a `Test`. Shared reads are left out: the schedule decides them.
  void write_inputs(std::vector<InputValue>& inputs) const;

  bool operator==(const Model&) const = default;

 private:
  void sort();

  std::vector<InputValue> values_;
};

}  // namespace heddle::solver
