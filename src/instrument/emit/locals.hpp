#pragma once

#include <llvm/ADT/MapVector.h>

#include "instrument/emit/context.hpp"

namespace heddle::instrument {

/// Gathers the fixed locals at the function's start, and drops the scope markers that need no hook.
void prepare_locals(Function& function, SiteTable& sites);

/// Moves the locals that stay in memory to where the runtime guards them:
///
///     %x = alloca i32             %slot = alloca i32
///                                 %x = __heddle_local(site, %slot, 4, 4)
///     lifetime.end(%x)      =>    __heddle_scope(site, %x, 0)
///     ret                         __heddle_release(site, %x); ret
///
/// A local that is declared in a loop gets a new address in each round, which a holder keeps (holders.hpp).
class Locals {
 public:
  /// Call before anything is added to the function.
  explicit Locals(Context& context);

  /// Call in the prologue. `copy_sources` has the origin of each `byval` parameter, or a null pointer.
  void enter(ArrayRef<Value*> copy_sources);
  /// Call before the function returns or unwinds.
  void leave(Instruction& exit);
  /// Call when nothing more is added to the function.
  void finish();

  /// Call at each landing pad.
  void land(const LandingPadInst& pad);
  /// Call after a function such as `setjmp` has returned, which it may do for a `longjmp`.
  void return_again(const CallBase& call);

  void allocate(AllocaInst& slot);
  void mark_scope(IntrinsicInst& marker);
  void save_stack(IntrinsicInst& call);
  void restore_stack(IntrinsicInst& call);

 private:
  struct Renewed {
    AllocaInst* holder = nullptr;
    Align alignment;
  };

  /// Gives the uses of `original` guarded memory in place of `slot`.
  Value* relocate(Value* original, AllocaInst& slot, Value* size);
  /// A local of no use to the program, whose release ends all that are made after it.
  Value* make_mark();

  Context& context_;
  SmallVector<AllocaInst*> fixed_;
  /// The guarded locals that begin again whenever their block is entered, each with that block.
  SmallVector<std::pair<Value*, const DIScope*>> scoped_;
  /// The slots of the locals that are declared in a loop, and the same by their guarded memory.
  SmallPtrSet<const Value*, 4> in_loops_;
  SmallMapVector<Value*, Renewed, 4> renewed_;
  bool has_dynamic_ = false;
  /// The function's first guarded local. Releasing it releases all the others.
  Value* first_ = nullptr;
};

}  // namespace heddle::instrument
