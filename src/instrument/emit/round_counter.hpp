#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <optional>

#include "instrument/emit/context.hpp"

namespace heddle::instrument {

/// A counter that goes up or down by one in each round, and is used only to be compared with a bound. The
/// runtime may have it skip rounds; see runtime/schedule/counted_spins.hpp.
class RoundCounter {
 public:
  /// Call before the function is instrumented.
  static std::optional<RoundCounter> of(PHINode& phi, const Loop& loop, const DominatorTree& dominators);

  /// At the loop's header: how many rounds after the last one would compare as that did. It is 0 on entry,
  /// and may be `abi::endless_rounds`.
  Value* rounds_ahead(Context& context, Value* is_entry);
  /// At the header too. `rounds` is a word.
  void skip(Emitter& out, Value* rounds);
  [[nodiscard]] Instruction* comparison() const { return comparison_; }
  /// Just before the comparison.
  void note_rounds_ahead(Context& context) const;
  /// Call once the function is instrumented.
  void finish() const;

 private:
  PHINode* phi_ = nullptr;
  ICmpInst* comparison_ = nullptr;
  /// Which operand of the comparison has the count.
  unsigned side_ = 0;
  /// 1 or -1.
  std::int64_t step_ = 0;
  /// Once the count has passed the bound, the comparison does not change again.
  bool stays_once_past_ = false;
  AllocaInst* ahead_ = nullptr;
  Instruction* advanced_ = nullptr;
};

}  // namespace heddle::instrument
