#pragma once

#include <llvm/ADT/SetVector.h>

#include "instrument/emit/emitter.hpp"

namespace heddle::instrument {

/// The shadows of one function's values.
///
/// Those of pure instructions are put off until something else needs one, so that a whole run of them
/// shares a single test:
///
///     %m = mul %x, 3          %m = mul %x, 3
///     %r = add %m, %y    =>   %r = add %m, %y
///                             if (x.shadow | y.shadow) r.shadow = binary(add, binary(mul, ...), ...)
class Shadows {
 public:
  /// Gives a shadow to each phi that an input could reach.
  Shadows(Function& function, Emitter& emitter);

  /// One for each scalar. The value's instruction must not be waiting.
  Values of(Value* value);
  Term term(Value* scalar) { return {scalar, of(scalar).front()}; }
  void set(Value* value, ArrayRef<Value*> shadows);

  /// Takes an instruction that `Expressions` can express. `overflow_site` is not null if its signed overflow
  /// is a fault.
  void add(Instruction& instruction, Value* overflow_site);
  /// Call before instrumenting any other instruction.
  void prepare_for(const Instruction& instruction);
  /// Emits the shadows that have been put off.
  void flush();
  /// Call once every instruction has been seen.
  void complete_phis();

 private:
  [[nodiscard]] bool needs_waiting_value(const Instruction& instruction) const;
  SmallVector<Instruction*> waiting_values_in_use();

  Emitter& emitter_;
  DenseMap<Value*, Values> shadows_;
  SmallVector<PHINode*> phis_;
  SmallSetVector<Instruction*, 16> waiting_;
  /// Waiting instructions that may overflow, with their sites.
  SmallVector<std::pair<Instruction*, Value*>> overflow_checks_;
};

}  // namespace heddle::instrument
