#include "instrument/emit/context.hpp"

namespace heddle::instrument {

Value* Context::pin(Value* site, Value* scalar) {
  Value* shadow = shadows.term(scalar).shadow;
  if (Emitter::is_zero(shadow)) return scalar;
  const auto pin_if_symbolic = [](Emitter& emitter, ArrayRef<Value*> in) {
    const auto ask = [&] {
      return Values{emitter.from_wide(emitter.call(HEDDLE_HOOK(pin), {in[0], in[2]}), in[1]->getType())};
    };
    return emitter.rarely(emitter.any(in[2]), ask, in[1]);
  };
  return out.fast_path("pin", {site, scalar, shadow}, pin_if_symbolic).front();
}

Value* Context::concretize(Value* site, Term term, StringRef what) {
  const auto ask = [&] {
    Value* value = out.call(HEDDLE_HOOK(concretize), {site, term.shadow, out.text(what)});
    return Values{out.from_wide(value, term.value->getType())};
  };
  return out.rarely(out.any(term.shadow), ask, term.value).front();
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
