#include "instrument/prepare/simd_loops.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace heddle::instrument {

void note_simd_loops(Function& function) {
  Module& module = *function.getParent();
  if (module.getModuleFlag("openmp") == nullptr) return;
  const auto ends_simd_loop = [](const BasicBlock& block) {
    MDNode* options = block.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return options != nullptr && findOptionMDForLoopID(options, "llvm.loop.vectorize.enable") != nullptr;
  };
  if (none_of(function, ends_simd_loop)) return;
  Builder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const FunctionCallee assume =
      module.getOrInsertFunction("__heddle_openmp_assume", builder.getVoidTy(), builder.getPtrTy());
  builder.CreateCall(assume, builder.CreateGlobalString("runs the iterations of a simd loop one at a time"));
}

}  // namespace heddle::instrument
