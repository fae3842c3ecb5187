#pragma once

#include "instrument/emit/emitter.hpp"
#include "trace/expression.hpp"

namespace heddle::instrument {

/// Emits the calls that build the shadows of pure instructions from those of their operands:
///
///     %r = add i32 %a, %b     r.shadow = __heddle_binary(add of 32 bits, a.shadow, %a, b.shadow, %b)
///     %p = gep i32, %q, %i    p.shadow = the same for %q + %i * 4
class Expressions {
 public:
  explicit Expressions(Emitter& emitter) : emitter_(emitter) {}

  /// Whether the operations of expression.hpp say exactly what the instruction computes.
  static bool can_express(const Instruction& instruction);
  /// Whether the instruction's shadows are those of its operands, and so need no call.
  static bool only_moves(const Instruction& instruction);

  /// Gives the shadows of an operand that is not to be derived.
  void assume(Value* value, ArrayRef<Value*> shadows) { known_.try_emplace(value, shadows); }
  /// One shadow for each scalar of a constant, an assumed value, or a formula over those.
  Values shadows_of(Value* value);
  Shadowed shadowed(Value* scalar) { return {scalar, shadows_of(scalar).front()}; }

 private:
  Values derive(Instruction& instruction);
  Values move(Instruction& instruction);
  Values select(SelectInst& instruction);
  Value* convert(Instruction& instruction);
  Value* compare(CmpInst& instruction);
  Value* compare_floats(CmpInst::Predicate predicate, Shadowed a, Shadowed b);
  Value* offset_pointer(GetElementPtrInst& instruction);
  Value* intrinsic(IntrinsicInst& call);

  Value* unary(Op op, unsigned width, Shadowed a, unsigned low = 0);
  Value* binary(Op op, Shadowed a, Shadowed b);
  Value* resize(Shadowed a, unsigned width, bool is_signed);
  /// The hooks take 64 bits of a concrete value, so a wider one needs a shadow.
  Value* operand_shadow(Shadowed scalar);
  /// Skips `build` if every operand is concrete, where the hook would not see that itself.
  Value* if_symbolic(ArrayRef<Shadowed> operands, function_ref<Value*()> build);

  Emitter& emitter_;
  DenseMap<Value*, Values> known_;
};

}  // namespace heddle::instrument
