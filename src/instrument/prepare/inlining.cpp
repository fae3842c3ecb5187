// C++ wraps each atomic, iterator and lock in layers of tiny functions that pass each other the addresses
// of temporaries. Instrumenting the layers would cost far more than the work, so they are flattened first.
// The user's own functions keep their frames, for the sake of stack traces and of the program map.
//
//   %v = call @std::atomic<int>::load(%flag, i32 5)   =>   %v = load atomic i32, %flag seq_cst
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

// Roughly how much code it takes to instrument an instruction.
constexpr unsigned local_cost = 10;
constexpr unsigned call_cost = 5;
constexpr unsigned access_cost = 3;
constexpr unsigned arithmetic_cost = 1;

/// The highest total cost of a library function that is inlined.
constexpr unsigned small_function = 24;
/// A wrapper of an atomic holds one copy for each memory order, and inlining leaves one of them.
constexpr unsigned small_atomic_function = 600;

/// Whether the instruction may be a finding even if nothing uses its value.
bool may_fault(const Instruction& instruction) {
  return instruction.mayReadFromMemory() || instruction.isIntDivRem() ||
         instruction.hasMetadata(metadata::signed_arithmetic);
}

Constant* folded(Instruction& instruction) {
  if (instruction.hasMetadata(metadata::signed_arithmetic) || isa<CallBase>(instruction)) return nullptr;
  Constant* value = ConstantFoldInstruction(&instruction, instruction.getDataLayout());
  return value != nullptr && !isa<UndefValue>(value) ? value : nullptr;
}

bool has_constant_condition(const Instruction& end) {
  return isa<BranchInst, SwitchInst>(end) && isa<ConstantInt>(end.getOperand(0));
}

/// Like LLVM's own simplification, but keeps each instruction that may fault.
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

unsigned cost_of(const Instruction& instruction) {
  if (isa<AllocaInst>(instruction)) return local_cost;
  if (instruction.isLifetimeStartOrEnd() ||
      isa<GetElementPtrInst, CastInst, PHINode, ReturnInst>(instruction))
    return 0;
  if (isa<CallBase>(instruction)) return call_cost;
  return instruction.mayReadOrWriteMemory() ? access_cost : arithmetic_cost;
}

bool is_small(Function& function) {
  unsigned cost = 0;
  bool has_switch = false;
  bool has_atomic = false;
  for (const Instruction& instruction : instructions(function)) {
    // The inliner would fold a division by a constant zero away.
    if (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1))) return false;
    has_switch |= isa<SwitchInst>(instruction);
    has_atomic |= instruction.isAtomic();
    cost += cost_of(instruction);
  }
  return cost <= (has_switch && has_atomic ? small_atomic_function : small_function);
}

class Inliner {
 public:
  Inliner(SiteTable& sites, FunctionAnalysisManager& analyses) : sites_(sites), analyses_(analyses) {}

  /// Simplifies the function's callees, and then the function.
  void simplify(Function& function) {
    const bool is_new = is_worth_inlining_.try_emplace(&function, false).second;
    if (!is_new || !can_instrument(function)) return;
    for (CallBase* call : all<CallBase>(function)) {
      Function* callee = call->getCalledFunction();
      if (callee == nullptr) continue;
      simplify(*callee);
      if (!is_worth_inlining_.lookup(callee) || !has_features_for(function, *callee)) continue;
      if (callee->hasFnAttribute(has_promoted_temporary)) function.addFnAttr(has_promoted_temporary);
      InlineFunctionInfo info;
      InlineFunction(*call, info);
    }
    removeUnreachableBlocks(function);
    promote_locals(function, analyses_);
    fold_constants(function);
    const bool is_wanted = function.hasFnAttribute(Attribute::AlwaysInline) ||
                           (!sites_.is_user_code(function) && is_small(function));
    is_worth_inlining_[&function] =
        is_wanted && !function.isInterposable() && isInlineViable(function).isSuccess();
  }

 private:
  static bool has_features_for(const Function& caller, const Function& callee) {
    return callee.hasFnAttribute(Attribute::AlwaysInline) ||
           caller.getFnAttribute("target-features") == callee.getFnAttribute("target-features");
  }

  SiteTable& sites_;
  FunctionAnalysisManager& analyses_;
  /// False while a function is being simplified, which ends recursion.
  DenseMap<Function*, bool> is_worth_inlining_;
};

}  // namespace

void inline_and_promote(Module& module, SiteTable& sites, FunctionAnalysisManager& analyses) {
  Inliner inliner(sites, analyses);
  for (Function& function : module) inliner.simplify(function);
}

}  // namespace heddle::instrument
