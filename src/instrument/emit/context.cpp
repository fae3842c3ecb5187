#include "instrument/emit/context.hpp"

namespace heddle::instrument {

Value* Context::concretize_exhaustively(Value* site, Value* scalar) {
  Value* shadow = shadows.shadowed(scalar).shadow;
  if (Emitter::is_zero(shadow)) return scalar;
  const auto ask_if_symbolic = [](Emitter& emitter, ArrayRef<Value*> arguments) {
    const auto [at, value, its_shadow] = unpack<3>(arguments);
    const auto ask = [&] {
      Value* concrete = emitter.call(HEDDLE_HOOK(pin), {at, its_shadow});
      return Values{emitter.from_wide(concrete, value->getType())};
    };
    return emitter.if_rarely(emitter.any(its_shadow), ask, value);
  };
  return out.fast_path("pin", {site, scalar, shadow}, ask_if_symbolic).front();
}

Value* Context::concretize(Value* site, Shadowed scalar, StringRef what) {
  const auto ask = [&] {
    Value* value = out.call(HEDDLE_HOOK(concretize), {site, scalar.shadow, out.text(what)});
    return Values{out.from_wide(value, scalar.value->getType())};
  };
  return out.if_rarely(out.any(scalar.shadow), ask, scalar.value).front();
}

void Context::concretize_operands(Instruction& instruction, StringRef what) {
  Value* site = nullptr;
  for (Use& operand : instruction.operands()) {
    const Values operand_shadows = shadows.of(operand);
    if (all_of(operand_shadows, Emitter::is_zero)) continue;
    if (site == nullptr) site = new_site(SiteKind::arithmetic, instruction);
    Values scalars = flatten(out, operand);
    for (auto [scalar, shadow] : zip(scalars, operand_shadows))
      scalar = concretize(site, {scalar, shadow}, what);
    operand.set(assemble(out, operand->getType(), scalars));
  }
}

}  // namespace heddle::instrument
