// C++ wraps each atomic, iterator and lock in layers of tiny functions that pass each other the addresses
// of temporaries. Instrumenting the layers would cost far more than the work, so they are flattened first.
// The user's own functions keep their frames, for the sake of stack traces and of the program map.
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// In the units of `cost_of`.
constexpr unsigned small_function = 24;
/// A wrapper of an atomic holds one copy for each memory order, and inlining leaves one of them.
constexpr unsigned small_atomic_function = 600;

/// It may be a finding even if nothing uses its value.
bool may_fault(const Instruction& instruction) {
  return instruction.mayReadFromMemory() || instruction.isIntDivRem() ||
         instruction.hasMetadata(note::signed_arithmetic);
}

Constant* folded(Instruction& instruction) {
  if (instruction.hasMetadata(note::signed_arithmetic) || isa<CallBase>(instruction)) return nullptr;
  Constant* value = ConstantFoldInstruction(&instruction, instruction.getDataLayout());
  return value != nullptr && !isa<UndefValue>(value) ? value : nullptr;
}

bool has_constant_condition(const Instruction& end) {
  return isa<BranchInst, SwitchInst>(end) && isa<ConstantInt>(end.getOperand(0));
}

void fold_constants(Function& function) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (Constant* value = folded(instruction)) {
        replace(instruction, value);
      } else if (!may_fault(instruction) && !isa<IntrinsicInst>(instruction) &&
                 isInstructionTriviallyDead(&instruction)) {
        salvageDebugInfo(instruction);
        instruction.eraseFromParent();
      }
    }
    for (BasicBlock& block : function) {
      if (has_constant_condition(*block.getTerminator())) changed |= ConstantFoldTerminator(&block);
    }
    changed |= removeUnreachableBlocks(function);
  }
  for (BasicBlock& block : make_early_inc_range(function)) MergeBlockIntoPredecessor(&block);
}

/// Roughly how much code instrumenting it makes.
unsigned cost_of(const Instruction& instruction) {
  if (isa<AllocaInst>(instruction)) return 10;
  if (instruction.isLifetimeStartOrEnd() ||
      isa<GetElementPtrInst, CastInst, PHINode, ReturnInst>(instruction))
    return 0;
  return isa<CallBase>(instruction) ? 5 : instruction.mayReadOrWriteMemory() ? 3 : 1;
}

bool is_small(Function& function) {
  unsigned cost = 0;
  unsigned limit = small_function;
  bool has_switch = false;
  bool has_atomic = false;
  for (const Instruction& instruction : instructions(function)) {
    // The inliner would fold a division by a constant zero away.
    if (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1))) return false;
    has_switch |= isa<SwitchInst>(instruction);
    has_atomic |= instruction.isAtomic();
    cost += cost_of(instruction);
  }
  if (has_switch && has_atomic) limit = small_atomic_function;
  return cost <= limit;
}

class Inliner {
 public:
  Inliner(SiteTable& sites, FunctionAnalysisManager& analyses) : sites_(sites), analyses_(analyses) {}

  void finish(Function& function) {
    if (!is_worth_inlining_.try_emplace(&function, false).second || !can_instrument(function)) return;
    for (CallBase* call : all<CallBase>(function)) {
      Function* callee = call->getCalledFunction();
      if (callee == nullptr) continue;
      finish(*callee);
      if (!is_worth_inlining_.lookup(callee) || !has_features_for(function, *callee)) continue;
      InlineFunctionInfo info;
      InlineFunction(*call, info);
    }
    removeUnreachableBlocks(function);
    promote_locals(function, analyses_);
    fold_constants(function);
    is_worth_inlining_[&function] = (function.hasFnAttribute(Attribute::AlwaysInline) ||
                                     (!sites_.is_user_code(function) && is_small(function))) &&
                                    !function.isInterposable() && isInlineViable(function).isSuccess();
  }

 private:
  static bool has_features_for(const Function& caller, const Function& callee) {
    return callee.hasFnAttribute(Attribute::AlwaysInline) ||
           caller.getFnAttribute("target-features") == callee.getFnAttribute("target-features");
  }

  SiteTable& sites_;
  FunctionAnalysisManager& analyses_;
  /// False while a function is being finished, which ends recursion.
  DenseMap<Function*, bool> is_worth_inlining_;
};

}  // namespace

void inline_and_promote(Module& module, SiteTable& sites, FunctionAnalysisManager& analyses) {
  Inliner inliner(sites, analyses);
  for (Function& function : module) inliner.finish(function);
}

}  // namespace heddle::instrument
