#include "instrument/emit/branches.hpp"

namespace heddle::instrument {
namespace {

Value* site_of(Context& context, const Instruction& conditional) {
  const SiteId known = conditional_site(conditional);
  if (known != SiteId::none) return context.sites.address_of(known);
  return context.new_site(SiteKind::branch, conditional);
}

/// A value and a destination number for each case, as `__heddle_switch` takes them.
SmallVector<abi::Word> list_cases(SwitchInst& choice) {
  DenseMap<BasicBlock*, SmallVector<abi::Word>> values;
  for (const auto& option : choice.cases())
    values[option.getCaseSuccessor()].push_back(option.getCaseValue()->getZExtValue());
  SmallVector<abi::Word> cases;
  for (const auto [number, destination] : enumerate(destinations_of(choice))) {
    for (const abi::Word value : values[destination]) cases.append({value, number});
  }
  return cases;
}

}  // namespace

void instrument_branch(Context& context, BranchInst& branch) {
  if (branch.isUnconditional()) return;
  const Shadowed condition = context.shadows.shadowed(branch.getCondition());
  if (Emitter::is_zero(condition.shadow)) return;
  const auto decide = [](Emitter& out, ArrayRef<Value*> arguments) {
    const auto [site, value, shadow] = unpack<3>(arguments);
    const auto ask = [&] {
      Value* holds = out.CreateIsNotNull(out.call(HEDDLE_HOOK(branch), {site, shadow}));
      return Values{out.CreateZExt(holds, value->getType())};
    };
    return out.if_rarely(out.any(shadow), ask, value);
  };
  // FastISel cannot make a call that returns a single bit.
  Value* word = context.out.CreateZExt(condition.value, context.out.getInt32Ty());
  const Values decided =
      context.out.fast_path("branch", {site_of(context, branch), word, condition.shadow}, decide);
  branch.setCondition(context.out.CreateIsNotNull(decided.front()));
}

void instrument_switch(Context& context, SwitchInst& choice) {
  Emitter& out = context.out;
  const Shadowed subject = context.shadows.shadowed(choice.getCondition());
  const auto ask = [&] {
    const SmallVector<abi::Word> cases = list_cases(choice);
    Value* table =
        new_constant(out.module(), ConstantDataArray::get(out.getContext(), cases), "heddle.cases");
    Value* count = out.getInt64(cases.size() / 2);
    Value* value = out.call(HEDDLE_HOOK(switch), {site_of(context, choice), subject.shadow, table, count});
    return Values{out.CreateTrunc(value, subject.value->getType())};
  };
  choice.setCondition(out.if_rarely(out.any(subject.shadow), ask, subject.value).front());
}

void instrument_block(Context& context, CallInst& marker) {
  const auto report_if_wanted = [](Emitter& out, ArrayRef<Value*> arguments) {
    Value* site = arguments.front();
    Value* is_wanted = out.CreateIsNull(out.CreateLoad(out.getInt8Ty(), site));
    out.if_rarely(is_wanted, [&] { out.call(HEDDLE_HOOK(block), site); });
    return Values{};
  };
  context.out.fast_path("visit", context.sites.address_of(context.block), report_if_wanted);
  replace(marker, nullptr);
}

}  // namespace heddle::instrument
