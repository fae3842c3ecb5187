#include "instrument/emit/faults.hpp"

#include "instrument/emit/expressions.hpp"
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// `happens` is a formula over `a` and `b`.
void report_if(Emitter& out, Value* site, abi::Fault fault, Value* happens, Term a, Term b) {
  Expressions expressions(out);
  expressions.assume(a.value, a.shadow);
  expressions.assume(b.value, b.shadow);
  Value* shadow = width_of(a.value) <= max_width ? expressions.term_of(happens).shadow : out.no_shadow();
  out.rarely(out.either(happens, out.any(shadow)),
             [&] { out.call(HEDDLE_HOOK(fault), {site, out.getInt32(index(fault)), shadow, happens}); });
}

Value* is_lowest(Emitter& out, Value* value) {
  return out.CreateICmpEQ(value, out.getInt(APInt::getSignedMinValue(width_of(value))));
}

Value* is_minus_one(Emitter& out, Value* value) {
  return out.CreateICmpEQ(value, Constant::getAllOnesValue(value->getType()));
}

}  // namespace

void report_fault(Emitter& emitter, Value* site, abi::Fault fault) {
  emitter.call(HEDDLE_HOOK(fault),
               {site, emitter.getInt32(index(fault)), emitter.no_shadow(), emitter.getTrue()});
}

Value* check_division(Emitter& emitter, Value* site, bool is_signed, Term dividend, Term divisor) {
  const auto check = [is_signed](Emitter& out, ArrayRef<Value*> in) {
    const Term a{in[1], in[2]};
    const Term b{in[3], in[4]};
    Value* traps = out.CreateIsNull(b.value);
    report_if(out, in[0], abi::Fault::division_by_zero, traps, a, b);
    if (is_signed) {
      Value* lowest = is_lowest(out, a.value);
      Value* negates = is_minus_one(out, b.value);
      Value* too_large = out.CreateAnd(lowest, negates);
      Value* could_be =
          out.CreateAnd(out.either(lowest, out.any(a.shadow)), out.either(negates, out.any(b.shadow)));
      out.rarely(could_be, [&] { report_if(out, in[0], abi::Fault::division_overflow, too_large, a, b); });
      traps = out.CreateOr(traps, too_large);
    }
    return Values{out.CreateSelect(traps, ConstantInt::get(b.value->getType(), 1), b.value)};
  };
  Value* suspect = emitter.either(emitter.CreateIsNull(divisor.value), emitter.any(divisor.shadow));
  if (is_signed) suspect = emitter.either(suspect, is_minus_one(emitter, divisor.value));
  const auto call_check = [&] {
    return emitter.outlined(is_signed ? "sdiv" : "udiv",
                            {site, dividend.value, dividend.shadow, divisor.value, divisor.shadow}, check);
  };
  return emitter.rarely(suspect, call_check, divisor.value).front();
}

Value* overflow_setting(Emitter& emitter) {
  return emitter.setting("__heddle_checks_overflow",
                         type_for<decltype(__heddle_checks_overflow)>(emitter.getContext()));
}

void check_overflow(Emitter& emitter, Value* site, const BinaryOperator& operation, Term a, Term b) {
  const auto check = [&](Emitter& out, ArrayRef<Value*> in) {
    out.rarely(out.CreateIsNotNull(overflow_setting(out)), [&] {
      if (Value* happens = overflows(out, operation.getOpcode(), true, in[1], in[3])) {
        report_if(out, in[0], abi::Fault::signed_overflow, happens, {in[1], in[2]}, {in[3], in[4]});
      } else {
        out.call(HEDDLE_HOOK(unsupported), {in[0], out.text("the overflow of a product of over 64 bits")});
      }
    });
    return Values{};
  };
  emitter.outlined(operation.getOpcodeName(), {site, a.value, a.shadow, b.value, b.shadow}, check);
}

}  // namespace heddle::instrument
