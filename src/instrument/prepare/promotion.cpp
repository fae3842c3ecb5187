// LLVM's SROA drops accesses that are out of bounds or out of scope, and fills uninitialised locals with
// whatever suits it. So a `Marker::keep` keeps each local in memory until all its accesses are known to be
// sound. Promoting a pointer can reveal the accesses through it, so SROA runs several times.
//
//   %x = alloca i32                  %x0 = heddle.undefined()
//   if (%c) store 1, %x        =>    %v = phi [1, if %c], [%x0, otherwise]
//   %v = load %x
#include <llvm/Transforms/Scalar/SROA.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

constexpr std::uint64_t max_promoted_bytes = 256;
constexpr unsigned max_sroa_runs = 6;

/// Whether it is a `memcpy` from one part of an object to another that it overlaps.
bool overlaps_itself(const MemIntrinsic& bulk, std::uint64_t size) {
  const auto* copy = dyn_cast<MemCpyInst>(&bulk);
  if (copy == nullptr) return false;
  const BaseAndOffset to = split_pointer(copy->getRawDest(), bulk.getDataLayout());
  const BaseAndOffset from = split_pointer(copy->getRawSource(), bulk.getDataLayout());
  return to.base == from.base && to != from &&
         std::min(to.offset - from.offset, from.offset - to.offset) < size;
}

/// How many bytes a plain access reaches through `use`; none if the address could go anywhere.
std::optional<std::uint64_t> bytes_accessed(const Use& use, const DataLayout& layout) {
  if (auto* load = dyn_cast<LoadInst>(use.getUser()); load != nullptr && load->isSimple()) {
    return layout.getTypeStoreSize(load->getType());
  }
  if (auto* store = dyn_cast<StoreInst>(use.getUser()); store != nullptr && store->isSimple()) {
    if (use.getOperandNo() == StoreInst::getPointerOperandIndex())
      return layout.getTypeStoreSize(store->getValueOperand()->getType());
  }
  if (auto* bulk = dyn_cast<MemIntrinsic>(use.getUser()); bulk != nullptr && !bulk->isVolatile()) {
    const auto* size = dyn_cast<ConstantInt>(bulk->getLength());
    if (size != nullptr && !overlaps_itself(*bulk, size->getZExtValue())) return size->getZExtValue();
  }
  return std::nullopt;
}

struct Uses {
  SmallPtrSet<const Instruction*, 16> accesses;
  /// The local's lifetime markers.
  SmallVector<Instruction*> starts;
  SmallVector<Instruction*> ends;
};

/// Adds the uses of `address`, which is `offset` bytes into a local of `size` bytes. Returns whether each is
/// an access in bounds.
bool collect(Instruction& address, std::uint64_t offset, std::uint64_t size, Uses& uses) {
  const DataLayout& layout = address.getDataLayout();
  for (const Use& use : address.uses()) {
    auto* user = cast<Instruction>(use.getUser());
    if (auto* part = dyn_cast<GetElementPtrInst>(user)) {
      APInt step(word_bits, 0);
      if (!part->accumulateConstantOffset(layout, step)) return false;
      if (!collect(*part, offset + step.getZExtValue(), size, uses)) return false;
    } else if (user->isLifetimeStartOrEnd()) {
      const bool starts = cast<IntrinsicInst>(user)->getIntrinsicID() == Intrinsic::lifetime_start;
      SmallVector<Instruction*>& markers = starts ? uses.starts : uses.ends;
      markers.push_back(user);
    } else if (!is_marker(user, Marker::keep)) {
      const auto bytes = bytes_accessed(use, layout);
      if (!bytes || offset > size || *bytes > size - offset) return false;
      uses.accesses.insert(user);
    }
  }
  return true;
}

/// Whether some path leads from the end of the local's lifetime to an access, without passing a start.
bool may_be_used_out_of_scope(const Uses& uses) {
  SmallPtrSet<const BasicBlock*, 16> relevant;
  for (const Instruction* access : uses.accesses) relevant.insert(access->getParent());
  for (const Instruction* start : uses.starts) relevant.insert(start->getParent());
  SmallVector<const Instruction*> work(uses.ends.begin(), uses.ends.end());
  SmallPtrSet<const BasicBlock*, 16> seen;
  while (!work.empty()) {
    const Instruction* at = work.pop_back_val();
    const BasicBlock* block = at->getParent();
    if (!relevant.contains(block)) at = nullptr;
    for (; at != nullptr && !is_contained(uses.starts, at); at = at->getNextNode()) {
      if (uses.accesses.contains(at)) return true;
    }
    const bool reached_start = at != nullptr;
    if (reached_start) continue;
    for (const BasicBlock* next : successors(block)) {
      if (seen.insert(next).second) work.push_back(&next->front());
    }
  }
  return false;
}

void fill_with_undefined(AllocaInst& local, std::uint64_t size, Instruction& before) {
  Builder builder(&before);
  Type* type = local.getAllocatedType();
  if (type->isIntOrPtrTy() || type->isFloatingPointTy()) {
    builder.CreateStore(insert_marker(builder, Marker::undefined, type), &local);
  } else {
    builder.CreateMemSet(&local, insert_marker(builder, Marker::undefined, builder.getInt8Ty()), size, {});
  }
}

/// Whether the local holds an object that the source does not name. Clang's own slots do not count.
bool is_temporary(AllocaInst& local) {
  return variable_of(&local) == nullptr && local.getName() != "retval" && local.getName() != "exn.slot";
}

/// Readies a local for SROA, unless promoting it could hide a finding. Returns whether it did.
bool try_to_ready(AllocaInst& local) {
  const auto size = local.getAllocationSize(local.getDataLayout());
  Uses uses;
  if (!size || *size > max_promoted_bytes || !collect(local, 0, *size, uses)) return false;
  if (may_be_used_out_of_scope(uses)) return false;
  if (*size >= word_bytes && is_temporary(local)) local.getFunction()->addFnAttr(has_promoted_temporary);
  if (uses.starts.empty()) fill_with_undefined(local, *size, *after_locals(*local.getFunction()));
  for (Instruction* start : uses.starts) fill_with_undefined(local, *size, *start->getNextNode());
  return true;
}

/// SROA spreads the byte of a `memset` over a scalar by widening and multiplying.
bool spreads_bytes(const User* user) {
  return user->getName().contains("isplat") ||
         (isa<BitCastInst, IntToPtrInst>(user) && !user->getType()->isVectorTy());
}

/// Makes each scalar that SROA has built from undefined bytes a `Marker::undefined` of its own.
void tidy_undefined(Function& function) {
  SmallVector<CallInst*, 32> work = all<CallInst>(function);
  erase_if(work, [](CallInst* call) { return !is_marker(call, Marker::undefined); });
  while (!work.empty()) {
    CallInst* marker = work.pop_back_val();
    for (User* user : SmallVector<User*>(marker->users())) {
      auto* instruction = cast<Instruction>(user);
      if (auto* fill = dyn_cast<MemSetInst>(user); fill != nullptr && isa<AllocaInst>(fill->getDest())) {
        // What SROA left in memory starts uninitialised anyway.
        if (fill->getValue() == marker && fill->getLength() != marker) fill->eraseFromParent();
      } else if (spreads_bytes(user) ||
                 (isa<ZExtInst>(user) && user->hasOneUse() && spreads_bytes(user->user_back()))) {
        Builder builder(instruction);
        work.push_back(insert_marker(builder, Marker::undefined, user->getType()));
        replace(*instruction, work.back());
      }
    }
    // A debug record must not lose its value here, or the variable would seem to hold an unknown pointer.
    if (marker->use_empty()) replace(*marker, Constant::getNullValue(marker->getType()));
  }
}

}  // namespace

void promote_locals(Function& function, FunctionAnalysisManager& analyses) {
  // After a `longjmp`, only locals in memory have their latest values.
  if (function.callsFunctionThatReturnsTwice()) return;
  SmallVector<CallInst*> keeps;
  bool has_ready_locals = false;
  for (AllocaInst* local : all<AllocaInst>(function)) {
    if (!local->isStaticAlloca()) continue;
    if (try_to_ready(*local)) {
      has_ready_locals = true;
    } else {
      Builder builder(function.getEntryBlock().getTerminator());
      keeps.push_back(insert_marker(builder, Marker::keep, builder.getVoidTy(), local));
    }
  }
  for (unsigned runs = 1; has_ready_locals; ++runs) {
    analyses.invalidate(function, PreservedAnalyses::none());
    SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
    if (runs == max_sroa_runs) break;
    SmallVector<CallInst*> still_needed;
    for (CallInst* keep : keeps) {
      if (try_to_ready(*cast<AllocaInst>(keep->getArgOperand(0)))) {
        keep->eraseFromParent();
      } else {
        still_needed.push_back(keep);
      }
    }
    has_ready_locals = still_needed.size() < keeps.size();
    keeps = std::move(still_needed);
  }
  analyses.clear(function, function.getName());
  for (CallInst* keep : keeps) keep->eraseFromParent();
  tidy_undefined(function);
}

}  // namespace heddle::instrument
