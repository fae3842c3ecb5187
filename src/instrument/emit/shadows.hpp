#pragma once

#include <llvm/ADT/SetVector.h>

#include "instrument/emit/emitter.hpp"

namespace heddle::instrument {

/// The shadows of one function's values.
///
/// The shadows of pure instructions are deferred until something else needs one, so that a whole batch of
/// them shares a single test:
///
///     %m = mul %x, 3          %m = mul %x, 3
///     %r = add %m, %y    =>   %r = add %m, %y
///                             if (x.shadow | y.shadow) r.shadow = binary(add, binary(mul, ...), ...)
class Shadows {
 public:
  /// Gives a shadow to each phi that an input could reach.
  Shadows(Function& function, Emitter& emitter);

  /// One shadow for each scalar. A value whose shadow is still deferred seems concrete.
  Values of(Value* value);
  Shadowed shadowed(Value* scalar) { return {scalar, of(scalar).front()}; }
  void set(Value* value, ArrayRef<Value*> shadows);

  /// Takes an instruction that `Expressions` can express. `overflow_site` is not null if its signed overflow
  /// is a fault.
  void add(Instruction& instruction, Value* overflow_site);
  /// Call before instrumenting any other instruction.
  void prepare_for(const Instruction& instruction);
  /// Emits the shadows that have been deferred.
  void flush();
  /// Call once every instruction has been seen.
  void complete_phis();

 private:
  [[nodiscard]] bool is_deferred(Value* value) const;
  [[nodiscard]] bool uses_deferred_value(const Instruction& instruction) const;
  SmallVector<Instruction*> deferred_values_in_use();

  Emitter& emitter_;
  DenseMap<Value*, Values> shadows_;
  SmallVector<PHINode*> phis_;
  SmallSetVector<Instruction*, 16> deferred_;
  /// Deferred instructions that may overflow, with their sites.
  SmallVector<std::pair<Instruction*, Value*>> overflow_checks_;
};

}  // namespace heddle::instrument
