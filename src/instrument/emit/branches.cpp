#include "instrument/emit/branches.hpp"

namespace heddle::instrument {
namespace {

Value* site_of(Context& context, const Instruction& conditional) {
  const MDNode* known = conditional.getMetadata(note::site);
  if (known == nullptr) return context.new_site(SiteKind::branch, conditional);
  return context.sites.address_of(
      static_cast<SiteId>(mdconst::extract<ConstantInt>(known->getOperand(0))->getZExtValue()));
}

/// As `__heddle_switch` takes them.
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
  const Term condition = context.shadows.term(branch.getCondition());
  if (Emitter::is_zero(condition.shadow)) return;
  const auto decide = [](Emitter& out, ArrayRef<Value*> in) {
    const auto ask = [&] {
      return Values{out.CreateIsNotNull(out.call(HEDDLE_HOOK(branch), {in[0], in[2]}))};
    };
    return out.rarely(out.any(in[2]), ask, in[1]);
  };
  branch.setCondition(
      context.out.fast_path("branch", {site_of(context, branch), condition.value, condition.shadow}, decide)
          .front());
}

void instrument_switch(Context& context, SwitchInst& choice) {
  Emitter& out = context.out;
  const Term subject = context.shadows.term(choice.getCondition());
  const auto ask = [&] {
    const SmallVector<abi::Word> cases = list_cases(choice);
    Constant* contents = ConstantDataArray::get(out.getContext(), cases);
    auto* table = new GlobalVariable(out.module(), contents->getType(), true, GlobalValue::PrivateLinkage,
                                     contents, "heddle.cases");
    Value* value = out.call(HEDDLE_HOOK(switch), {site_of(context, choice), subject.shadow, table,
                                                  out.getInt64(cases.size() / 2)});
    return Values{out.CreateTrunc(value, subject.value->getType())};
  };
  choice.setCondition(out.rarely(out.any(subject.shadow), ask, subject.value).front());
}

void instrument_block(Context& context, CallInst& marker) {
  const auto report_if_wanted = [](Emitter& out, ArrayRef<Value*> in) {
    out.rarely(out.CreateIsNull(out.CreateLoad(out.getInt8Ty(), in[0])),
               [&] { out.call(HEDDLE_HOOK(block), in); });
    return Values{};
  };
  context.out.fast_path("visit", context.sites.address_of(context.block), report_if_wanted);
  replace(marker, nullptr);
}

}  // namespace heddle::instrument
