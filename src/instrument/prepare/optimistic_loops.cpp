#include "instrument/prepare/optimistic_loops.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace heddle::instrument {

void mark_optimistic_loops(Function& function, SiteTable& sites) {
  const auto compares = [](const Instruction& instruction) {
    // Those of `std::atomic` are still calls.
    const auto* call = dyn_cast<CallBase>(&instruction);
    return isa<AtomicCmpXchgInst>(instruction) ||
           (call != nullptr && call->getCalledOperand()->getName().contains("compare_exchange"));
  };
  if (none_of(instructions(function), compares)) return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const auto is_users = [&](const Instruction& instruction) { return sites.is_user_code(instruction); };
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const auto has = [&](auto predicate) {
      return any_of(loop->blocks(), [&](const BasicBlock* block) { return any_of(*block, predicate); });
    };
    if (!has(compares) || has(is_users)) continue;
    for (BasicBlock* block : loop->blocks())
      for (const Instruction& instruction : *block)
        if (const DILocation* location = instruction.getDebugLoc()) sites.mark_optimistic(*location);
  }
}

}  // namespace heddle::instrument
