#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>

#include "instrument/ir.hpp"

namespace heddle::instrument {

/// Picks the functions that are worth optimising.
///
/// Instrumented code is many times the size of the original, and optimising it takes several times as long as
/// compiling the original. That gains nothing where a run spends its time in the runtime, which is wherever
/// the code synchronises, allocates or calls a library. It makes a long loop that only computes about three
/// times as fast. So such loops are *hot*, with the functions that they call, and recursion counts as a loop.
///
/// The optimiser's time grows faster than a function's size, so a large function is never hot. A module has a
/// budget too, which goes to its smallest functions first. The attribute `hot` overrides all this.
class HotCode {
 public:
  /// Call before any function is instrumented.
  explicit HotCode(Module& module);

  enum class Extent : std::uint8_t { none, loops, whole_function };
  [[nodiscard]] Extent extent_in(const Function& function) const { return extents_.lookup(&function); }

 private:
  bool only_computes(const Function& function);
  bool only_computes(const BasicBlock& block);
  void add_loops_of(Function& function);
  void add_callees_of(const BasicBlock& block);
  void keep_to_budget(Module& module);

  DenseMap<const Function*, Extent> extents_;
  /// Has true for a function while it is being looked at, which ends recursion.
  DenseMap<const Function*, bool> only_computes_;
};

}  // namespace heddle::instrument
