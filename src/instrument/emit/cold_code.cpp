// Under `optnone`, the back end selects instructions with FastISel, from the end of each basic block. At the
// first one that FastISel does not know, other than a call, the rest of the block goes to SelectionDAG, which
// takes several times as long. So such instructions are avoided, or put at the start of a block.
#include "instrument/emit/cold_code.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include "instrument/emit/emitter.hpp"

namespace heddle::instrument {
namespace {

/// FastISel cannot address a thread-local variable, so accesses share the address. It lasts only until the
/// next call, after which a fiber may find itself in another thread.
void share_address_of_calls(BasicBlock& block) {
  const DataLayout& layout = block.getDataLayout();
  Value* address = nullptr;
  for (Instruction& access : block) {
    if (isa<CallBase>(access) && !isa<IntrinsicInst>(access)) address = nullptr;
    Value* place = getLoadStorePointerOperand(&access);
    if (!isa_and_nonnull<Constant>(place)) continue;
    Emitter before(&access);
    Value* calls = before.in_calls(0);
    const auto [base, offset] = split_pointer(place, layout);
    if (base != calls) continue;
    if (address == nullptr) address = before.CreateThreadLocalAddress(calls);
    access.replaceUsesOfWith(place, before.at(address, offset));
  }
}

bool needs_selection_dag(const Instruction& instruction) {
  if (const auto* exit = dyn_cast<ReturnInst>(&instruction))
    return exit->getReturnValue() != nullptr && exit->getReturnValue()->getType()->isAggregateType();
  return isa<InvokeInst, SwitchInst, FenceInst>(instruction);
}

}  // namespace

void leave_unoptimised(Function& function) {
  if (function.hasFnAttribute(Attribute::AlwaysInline)) return;
  function.removeFnAttr(Attribute::OptimizeForSize);
  function.removeFnAttr(Attribute::OptimizeForDebugging);
  function.removeFnAttr(Attribute::MinSize);
  function.addFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::OptimizeNone);
  for (BasicBlock& block : function) share_address_of_calls(block);
  for (Instruction* instruction : all(function)) {
    BasicBlock* block = instruction->getParent();
    if (needs_selection_dag(*instruction) && instruction != block->getFirstNonPHI())
      block->splitBasicBlock(instruction);
  }
}

}  // namespace heddle::instrument
