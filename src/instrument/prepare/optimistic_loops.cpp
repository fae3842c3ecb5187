#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {

void mark_optimistic_loops(Function& function, SiteTable& sites) {
  const auto is_exchange = [](const Instruction& instruction) {
    // The compare-exchanges of `std::atomic` are still calls.
    const auto* call = dyn_cast<CallBase>(&instruction);
    return isa<AtomicCmpXchgInst>(instruction) ||
           (call != nullptr && call->getCalledOperand()->getName().contains("compare_exchange"));
  };
  if (none_of(instructions(function), is_exchange)) return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const auto is_user_code = [&](const Instruction& instruction) { return sites.is_user_code(instruction); };
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const auto has = [&](auto predicate) {
      return any_of(loop->blocks(), [&](const BasicBlock* block) { return any_of(*block, predicate); });
    };
    if (!has(is_exchange) || has(is_user_code)) continue;
    for (BasicBlock* block : loop->blocks()) {
      for (const Instruction& instruction : *block) {
        if (const DILocation* location = instruction.getDebugLoc()) sites.mark_optimistic(*location);
      }
    }
  }
}

}  // namespace heddle::instrument
