// Under `optnone`, the back end selects instructions with FastISel, from the end of each basic block. At the
// first one that FastISel does not know, other than a call, the rest of the block goes to SelectionDAG, which
// takes several times as long. So such instructions are avoided, or put at the start of a block.
#include "instrument/emit/cold_code.hpp"

#include "instrument/emit/emitter.hpp"

namespace heddle::instrument {
namespace {

/// FastISel cannot address a thread-local variable.
void find_calls_only_once(Function& function) {
  const DataLayout& layout = function.getDataLayout();
  Emitter on_entry(&*after_locals(function));
  on_entry.SetCurrentDebugLocation(DebugLoc());
  Value* calls = on_entry.in_calls(0);
  Value* address = nullptr;
  for (Instruction* access : all(function)) {
    Value* place = getLoadStorePointerOperand(access);
    if (!isa_and_nonnull<Constant>(place)) continue;
    const auto [base, offset] = split_pointer(place, layout);
    if (base != calls) continue;
    if (address == nullptr) address = on_entry.CreateThreadLocalAddress(calls);
    access->replaceUsesOfWith(place, Emitter(access).at(address, offset));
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
  find_calls_only_once(function);
  for (Instruction* instruction : all(function)) {
    BasicBlock* block = instruction->getParent();
    if (needs_selection_dag(*instruction) && instruction != block->getFirstNonPHI())
      block->splitBasicBlock(instruction);
  }
}

}  // namespace heddle::instrument
