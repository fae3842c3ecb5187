#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "instrument/emit/calls.hpp"

namespace heddle::instrument {

/// Tells the check for leaks which pointers a function holds while one of its calls exits.
///
/// A variable that has moved to a register still holds its block, though the optimiser drops the register
/// after its last use. The debug records say where such a variable is assigned. A function that is likely to
/// be in progress at an `exit` copies each value to a list after its `abi::Frame`:
///
///     %p = call @malloc(8)             %p = call @malloc(8)
///     #dbg_value(%p, "p")        =>    frame.pointers[0] = %p
///     call @exit(0)                    call @exit(0), with the trait `lists_pointers`
///
/// Any other function pays nothing. Its calls get `holds_no_pointers` if that is so, and otherwise no trait.
class HeldPointers {
 public:
  /// Call before the function is instrumented.
  HeldPointers(Function& function, const LoopInfo& loops);

  /// For each call of the program's.
  void add_call(const CallBase& call, SiteId site);
  /// Call once the function has been instrumented.
  void finish(SiteTable& sites, Calls& calls);

 private:
  /// Adds the calls between `value` and one of its uses to `calls_with_temporaries_`.
  void note_calls_before(const Use& use, const Instruction& value, SmallPtrSetImpl<const BasicBlock*>& seen);
  /// Returns false if some value cannot be listed.
  bool emit_list(Calls& calls);

  Function& function_;
  /// None if the function may hold pointers that it does not list.
  std::optional<abi::SiteTrait> trait_;
  /// During these, a pointer that is in no variable is waiting to be used.
  SmallPtrSet<const Instruction*, 16> calls_with_temporaries_;
  SmallVector<SiteId> sites_;
};

}  // namespace heddle::instrument
