// LLVM's `shl` has no sign. So heddle's compilers turn clang's check of shifts on, which marks just those
// left shifts that can overflow in the language at hand: signed ones, before C++20 and without -fwrapv. The
// check gives way to metadata, and the code has the source's shape again.
//
//          br (%n <=u 31), %check, %cont
//   check: %shl.check = lshr %a, (31 - %n); ...; br %cont
//   cont:  %fits = phi ...; br %fits, %next, %trap          =>   shl %a, %n, !heddle.signed
//   next:  shl %a, %n
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// Whether the branch is the one that leads a shift's check to its trap.
bool ends_check(const BranchInst& branch) {
  if (!branch.isConditional() || !branch.hasMetadata(LLVMContext::MD_nosanitize)) return false;
  const auto* fits = dyn_cast<PHINode>(branch.getCondition());
  const auto* trap = dyn_cast<IntrinsicInst>(&branch.getSuccessor(1)->front());
  return fits != nullptr && fits->getNumIncomingValues() == 2 && trap != nullptr &&
         trap->getIntrinsicID() == Intrinsic::ubsantrap;
}

/// Makes the branch take one of its ways always.
void decide(BranchInst& branch, bool condition) {
  Value* test = branch.getCondition();
  branch.setCondition(ConstantInt::getBool(branch.getContext(), condition));
  ConstantFoldTerminator(branch.getParent());
  RecursivelyDeleteTriviallyDeadInstructions(test);
}

void remove_check(BranchInst& end, SiteTable& sites) {
  BasicBlock* join = end.getParent();
  BasicBlock* next = end.getSuccessor(0);
  BasicBlock* trap = end.getSuccessor(1);
  const auto& fits = *cast<PHINode>(end.getCondition());
  auto& start = *cast<BranchInst>(fits.getIncomingBlock(0)->getTerminator());
  BasicBlock* check = fits.getIncomingBlock(1);

  // If both operands are constants, clang has folded the shift and its check alike.
  const auto is_shift = [](const Instruction& at) { return at.isShift(); };
  Instruction& shift = next->front();
  if (any_of(*check, is_shift) && shift.getOpcode() == Instruction::Shl && sites.is_user_code(shift))
    add_flag(shift, metadata::signed_arithmetic);

  decide(end, true);
  decide(start, false);
  DeleteDeadBlock(check);
  if (pred_empty(trap)) DeleteDeadBlock(trap);
  MergeBlockIntoPredecessor(join);
  MergeBlockIntoPredecessor(next);
}

}  // namespace

void mark_signed_shifts(Function& function, SiteTable& sites) {
  SmallVector<BranchInst*, 32> ends = all<BranchInst>(function);
  erase_if(ends, [](const BranchInst* branch) { return !ends_check(*branch); });
  for (BranchInst* end : ends) remove_check(*end, sites);
}

}  // namespace heddle::instrument
