#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "instrument/emit/context.hpp"

namespace heddle::instrument {

/// What the runtime needs to hear at the head of one loop.
struct LoopPlan {
  /// Null if the loop only ticks: it counts, or it has no single head.
  PHINode* is_entry = nullptr;
  SmallVector<PHINode*> carried;
  /// Of `abi::LoopFlag`.
  std::uint32_t flags = 0;
};

/// Puts a hook in every cycle of a function, so that spinning is noticed and no run goes on for ever.
class Loops {
 public:
  /// Call before the function is instrumented.
  Loops(Function& function, const DominatorTree& dominators, const LoopInfo& loops);

  /// Call at the start of each basic block. `activation` yields an address in the function's frame.
  void enter_block(Context& context, BasicBlock& block, function_ref<Value*()> activation);

 private:
  void tick(Context& context, Value* site);

  DenseMap<BasicBlock*, LoopPlan> plans_;
  /// One for the whole function, so that nested loops add up.
  AllocaInst* until_tick_ = nullptr;
};

// loop_shapes.cpp
/// Whether `phi` moves one way on every back edge, in steps too small to come round soon.
bool counts(const PHINode& phi, const Loop& loop);
/// Whether `phi` is what `abi::loop_retries_exchange` describes.
bool is_retried_expectation(PHINode& phi, const Loop& loop, const DominatorTree& dominators);
/// As `abi::loop_redoes_stores` describes.
bool redoes_stores(const Loop& loop);

}  // namespace heddle::instrument
