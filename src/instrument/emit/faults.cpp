#include "instrument/emit/faults.hpp"

#include <llvm/BinaryFormat/Dwarf.h>

#include "instrument/emit/expressions.hpp"
#include "instrument/prepare/prepare.hpp"
#include "runtime/abi.hpp"

namespace heddle::instrument {
namespace {

/// `happens` is a formula over `a` and `b`.
void report_if(Emitter& out, Value* site, abi::Fault fault, Value* happens, Shadowed a, Shadowed b) {
  Expressions expressions(out);
  expressions.assume(a.value, a.shadow);
  expressions.assume(b.value, b.shadow);
  Value* shadow = width_of(a.value) <= max_width ? expressions.shadowed(happens).shadow : out.no_shadow();
  Value* may_happen = out.either(happens, out.any(shadow));
  out.if_rarely(may_happen,
                [&] { out.call(HEDDLE_HOOK(fault), {site, out.getInt32(index(fault)), shadow, happens}); });
}

/// The arguments of a helper that checks one operation.
struct CheckedOperation {
  Value* site;
  Shadowed a;
  Shadowed b;
};

CheckedOperation unpack_operation(ArrayRef<Value*> arguments) {
  const auto [site, a, a_shadow, b, b_shadow] = unpack<5>(arguments);
  return {site, {a, a_shadow}, {b, b_shadow}};
}

Value* is_lowest(Emitter& out, Value* value) {
  return out.CreateICmpEQ(value, out.getInt(APInt::getSignedMinValue(width_of(value))));
}

Value* is_minus_one(Emitter& out, Value* value) {
  return out.CreateICmpEQ(value, Constant::getAllOnesValue(value->getType()));
}

/// Before C++20, C++ lets a one move into the sign bit, and C does not.
bool may_shift_into_sign(const Instruction& shift) {
  const DICompileUnit* unit = shift.getDebugLoc()->getScope()->getSubprogram()->getUnit();
  return dwarf::isCPlusPlus(static_cast<dwarf::SourceLanguage>(unit->getSourceLanguage()));
}

Value* shift_overflows(Emitter& out, Value* value, Value* count, bool may_reach_sign) {
  Value* shifted = out.CreateShl(value, count);
  Value* changes = out.CreateICmpNE(out.CreateAShr(shifted, count), value);
  if (!may_reach_sign) return changes;
  return out.CreateAnd(changes, out.CreateICmpNE(out.CreateLShr(shifted, count), value));
}

/// Null if the operands are too wide.
Value* is_undefined(Emitter& out, const BinaryOperator& operation, Value* a, Value* b) {
  switch (operation.getOpcode()) {
    case Instruction::And: return out.CreateICmpUGT(a, b);
    case Instruction::Shl: return shift_overflows(out, a, b, may_shift_into_sign(operation));
    default: return overflows(out, operation.getOpcode(), /*is_signed=*/true, a, b);
  }
}

}  // namespace

void report_fault(Emitter& emitter, Value* site, abi::Fault fault) {
  emitter.call(HEDDLE_HOOK(fault),
               {site, emitter.getInt32(index(fault)), emitter.no_shadow(), emitter.getTrue()});
}

Value* check_division(Emitter& emitter, Value* site, bool is_signed, Shadowed dividend, Shadowed divisor) {
  const auto check = [is_signed](Emitter& out, ArrayRef<Value*> arguments) {
    const auto [at, a, b] = unpack_operation(arguments);
    Value* traps = out.CreateIsNull(b.value);
    report_if(out, at, abi::Fault::division_by_zero, traps, a, b);
    if (is_signed) {
      Value* lowest = is_lowest(out, a.value);
      Value* negates = is_minus_one(out, b.value);
      Value* too_large = out.CreateAnd(lowest, negates);
      Value* may_be_lowest = out.either(lowest, out.any(a.shadow));
      Value* may_negate = out.either(negates, out.any(b.shadow));
      out.if_rarely(out.CreateAnd(may_be_lowest, may_negate),
                    [&] { report_if(out, at, abi::Fault::division_overflow, too_large, a, b); });
      traps = out.CreateOr(traps, too_large);
    }
    return Values{out.CreateSelect(traps, ConstantInt::get(b.value->getType(), 1), b.value)};
  };
  Value* is_zero = emitter.CreateIsNull(divisor.value);
  Value* may_trap = emitter.either(is_zero, emitter.any(divisor.shadow));
  if (is_signed) may_trap = emitter.either(may_trap, is_minus_one(emitter, divisor.value));
  const auto call_check = [&] {
    return emitter.outlined(is_signed ? "sdiv" : "udiv",
                            {site, dividend.value, dividend.shadow, divisor.value, divisor.shadow}, check);
  };
  return emitter.if_rarely(may_trap, call_check, divisor.value).front();
}

void check_alignment(Emitter& emitter, Value* site, Shadowed low_bits) {
  const auto check = [](Emitter& out, ArrayRef<Value*> arguments) {
    const auto [at, bits, shadow] = unpack<3>(arguments);
    report_if(out, at, abi::Fault::misaligned_vector, out.CreateIsNotNull(bits), {bits, shadow},
              {bits, shadow});
    return Values{};
  };
  Value* may_fault = emitter.either(emitter.CreateIsNotNull(low_bits.value), emitter.any(low_bits.shadow));
  emitter.if_rarely(may_fault,
                    [&] { emitter.outlined("aligned", {site, low_bits.value, low_bits.shadow}, check); });
}

void check_index(Emitter& emitter, Value* site, Value* array, Shadowed position, Value* count) {
  Value* may_leave =
      emitter.either(emitter.CreateICmpUGE(position.value, count), emitter.any(position.shadow));
  emitter.if_rarely(may_leave, [&] {
    emitter.call(HEDDLE_HOOK(index), {site, array, position.value, position.shadow, count});
  });
}

void check_bit_scan(Emitter& emitter, Value* site, Shadowed is_zero) {
  emitter.if_rarely(emitter.CreateIsNotNull(overflow_setting(emitter)),
                    [&] { emitter.call(HEDDLE_HOOK(bit_scan), {site, is_zero.value, is_zero.shadow}); });
}

Value* overflow_setting(Emitter& emitter) {
  return emitter.setting("__heddle_checks_overflow",
                         type_for<decltype(__heddle_checks_overflow)>(emitter.getContext()));
}

void check_overflow(Emitter& emitter, Value* site, const BinaryOperator& operation, Shadowed a, Shadowed b) {
  const bool reduces_count = operation.getOpcode() == Instruction::And;
  const abi::Fault fault = reduces_count ? abi::Fault::shift_count : abi::Fault::signed_overflow;
  const auto check = [&](Emitter& out, ArrayRef<Value*> arguments) {
    const auto [at, left, right] = unpack_operation(arguments);
    out.if_rarely(out.CreateIsNotNull(overflow_setting(out)), [&] {
      if (Value* happens = is_undefined(out, operation, left.value, right.value)) {
        report_if(out, at, fault, happens, left, right);
      } else {
        out.call(HEDDLE_HOOK(unsupported), {at, out.text("the overflow of a product of over 64 bits")});
      }
    });
    return Values{};
  };
  emitter.outlined(operation.getOpcodeName(), {site, a.value, a.shadow, b.value, b.shadow}, check);
}

}  // namespace heddle::instrument
