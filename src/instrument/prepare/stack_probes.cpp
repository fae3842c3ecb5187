// Interpreters and parsers guard against deep recursion by the address of a local that has no other use.
// Under heddle such a local lies apart from the stack, so the guard would misjudge, and a finding could be
// false.
//
//   char here;                                    char here;
//   if (top - (uintptr_t)&here > limit) ...  =>   __heddle_cut_at_stack_probe(); if (top - ...
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// Whether the local is only written, or its address taken as a number or compared.
bool has_unused_contents(const AllocaInst& local) {
  return all_of(local.users(), [&](const User* user) {
    const auto* store = dyn_cast<StoreInst>(user);
    return isa<PtrToIntInst, ICmpInst, LifetimeIntrinsic>(user) ||
           (store != nullptr && store->getValueOperand() != &local);
  });
}

bool is_measure(const Instruction& user) {
  if (isa<ReturnInst>(user)) return true;
  const auto* comparison = dyn_cast<ICmpInst>(&user);
  const bool relates =
      comparison != nullptr ? comparison->isRelational() : user.getOpcode() == Instruction::Sub;
  return relates && none_of(user.operands(), IsaPred<ConstantInt>);
}

/// Where the address is subtracted, ordered or returned, also by way of a variable. Null if it never is.
Instruction* find_measure(AllocaInst& local) {
  SmallVector<Value*> holders{&local};
  const auto follow = [&](Value* holder) {
    if (!is_contained(holders, holder)) holders.push_back(holder);
  };
  for (std::size_t next = 0; next < holders.size(); ++next) {
    Value* address = holders[next];
    for (User* user : address->users()) {
      if (is_measure(*cast<Instruction>(user))) return cast<Instruction>(user);
      if (isa<PtrToIntInst>(user) || cast<Instruction>(user)->getOpcode() == Instruction::Add) follow(user);
      auto* store = dyn_cast<StoreInst>(user);
      if (store == nullptr || store->getValueOperand() != address) continue;
      if (!isa<AllocaInst>(store->getPointerOperand())) continue;
      for (User* reader : store->getPointerOperand()->users())
        if (isa<LoadInst>(reader)) follow(reader);
    }
  }
  return nullptr;
}

bool is_written(const AllocaInst& local) { return any_of(local.users(), IsaPred<StoreInst>); }

}  // namespace

void refuse_stack_probes(Function& function) {
  for (AllocaInst* local : all<AllocaInst>(function)) {
    Instruction* measure = has_unused_contents(*local) ? find_measure(*local) : nullptr;
    // A caller that is given the address of a value may read it, which is a finding.
    if (measure == nullptr || (isa<ReturnInst>(measure) && is_written(*local))) continue;
    Builder builder(measure);
    call_plainly(builder, "__heddle_cut_at_stack_probe", {});
  }
}

}  // namespace heddle::instrument
