#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "instrument/emit/context.hpp"
#include "instrument/emit/round_counter.hpp"

namespace heddle::instrument {

/// What the runtime needs to be told at the header of one loop.
struct LoopPlan {
  /// Whether control came from outside the loop. Null if the loop only ticks, because it uses a counter or
  /// has no single header.
  PHINode* is_entry = nullptr;
  SmallVector<PHINode*> carried;
  /// Of `abi::LoopFlag`.
  std::uint32_t flags = 0;
  std::optional<RoundCounter> counter;
};

/// Puts a hook in every cycle of a function, so that spinning is noticed and no run goes on for ever.
///
/// The header of a loop that might repeat its state gets:
///
///     left = is_entry ? 0 : to_skip
///     to_skip = left == 0 ? __heddle_loop(site, frame, flags, the carried values) : left - 1
///
/// Any other loop only ticks:
///
///     until_tick -= 1
///     if (until_tick == 0) { __heddle_tick(site); until_tick = iterations_per_step }
///
/// One that has a `RoundCounter` and may take steps also gets:
///
///     if (is_entry || wish != report_none) wish = __heddle_counted_loop(..., rounds_ahead)
///     if (wish == skip) counter += rounds_ahead
class Loops {
 public:
  /// Call before the function is instrumented.
  Loops(Function& function, const DominatorTree& dominators, const LoopInfo& loops);

  /// Call at the start of each basic block. `activation` yields an address in the function's frame.
  void enter_block(Context& context, BasicBlock& block, function_ref<Value*()> activation);
  /// Call before each instruction is instrumented.
  void prepare_for(Context& context, const Instruction& instruction) const;
  void finish() const;

 private:
  static void offer_rounds(Context& context, Value* site, LoopPlan& loop, function_ref<Value*()> activation);
  void tick(Context& context, Value* site);
  static void report_state(Context& context, Value* site, const LoopPlan& loop,
                           function_ref<Value*()> activation);

  DenseMap<BasicBlock*, LoopPlan> plans_;
  /// The header of the loop whose `RoundCounter` has the comparison.
  DenseMap<const Instruction*, BasicBlock*> comparisons_;
  /// One for the whole function, so that nested loops add up.
  AllocaInst* until_tick_ = nullptr;
};

// loop_shapes.cpp
/// The constant that an instruction adds to its first operand.
std::optional<std::int64_t> constant_step(const Instruction& instruction);
/// Whether `phi` moves one way on every back edge, in steps too small to wrap around soon.
bool is_counter(const PHINode& phi, const Loop& loop);
/// Whether `phi` is what `abi::loop_retries_exchange` describes.
bool is_retried_expectation(PHINode& phi, const Loop& loop, const DominatorTree& dominators);
/// For a retried expectation: whether a round after a failed exchange can race, or read a stale value, where
/// the first round cannot, since the failure has a weaker order than the load before the loop.
bool retry_is_weaker(PHINode& phi, const Loop& loop, const DominatorTree& dominators);
/// Whether the loop is what `abi::loop_redoes_stores` describes.
bool redoes_stores(const Loop& loop);

}  // namespace heddle::instrument
