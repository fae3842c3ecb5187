// LLVM's SROA drops accesses that are out of bounds or out of scope, and fills uninitialised locals with
// whatever suits it. So each local is first held in memory by a marker, and let go only once all its
// accesses are seen to be sound. Promoting a pointer can reveal the accesses through it, hence the rounds.
#include <llvm/Transforms/Scalar/SROA.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

constexpr std::uint64_t largest_promoted = 256;
constexpr unsigned most_rounds = 6;

bool is_intrinsic(const Value* value, Intrinsic::ID id) {
  const auto* call = dyn_cast<IntrinsicInst>(value);
  return call != nullptr && call->getIntrinsicID() == id;
}

/// How many bytes a plain access reaches through `use`; none if the address could go anywhere.
std::optional<std::uint64_t> bytes_accessed(const Use& use, const DataLayout& layout) {
  if (auto* load = dyn_cast<LoadInst>(use.getUser()); load != nullptr && load->isSimple()) {
    return layout.getTypeStoreSize(load->getType());
  }
  if (auto* store = dyn_cast<StoreInst>(use.getUser()); store != nullptr && store->isSimple()) {
    if (use.getOperandNo() == 1) return layout.getTypeStoreSize(store->getValueOperand()->getType());
  }
  if (auto* bulk = dyn_cast<MemIntrinsic>(use.getUser()); bulk != nullptr && !bulk->isVolatile()) {
    if (auto* size = dyn_cast<ConstantInt>(bulk->getLength())) return size->getZExtValue();
  }
  return std::nullopt;
}

struct Uses {
  SmallPtrSet<const Instruction*, 16> accesses;
  SmallVector<Instruction*> starts;
  SmallVector<Instruction*> ends;
};

/// Returns whether every use of `address`, which is `offset` bytes into a local, is an access in bounds.
bool collect(Instruction& address, std::uint64_t offset, std::uint64_t size, Uses& uses) {
  const DataLayout& layout = address.getDataLayout();
  for (const Use& use : address.uses()) {
    auto* user = cast<Instruction>(use.getUser());
    if (auto* part = dyn_cast<GetElementPtrInst>(user)) {
      APInt step(64, 0);
      if (!part->accumulateConstantOffset(layout, step)) return false;
      if (!collect(*part, offset + step.getZExtValue(), size, uses)) return false;
    } else if (user->isLifetimeStartOrEnd()) {
      (is_intrinsic(user, Intrinsic::lifetime_start) ? uses.starts : uses.ends).push_back(user);
    } else if (!is_marker(user, Marker::keep)) {
      const auto bytes = bytes_accessed(use, layout);
      if (!bytes || offset > size || *bytes > size - offset) return false;
      uses.accesses.insert(user);
    }
  }
  return true;
}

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
    if (at != nullptr) continue;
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

/// Readies a local for SROA, if nothing would be lost.
bool release(AllocaInst& local) {
  const auto size = local.getAllocationSize(local.getDataLayout());
  Uses uses;
  if (!size || *size > largest_promoted || !collect(local, 0, *size, uses)) return false;
  if (may_be_used_out_of_scope(uses)) return false;
  if (uses.starts.empty()) uses.starts.push_back(&local);
  for (Instruction* start : uses.starts) {
    fill_with_undefined(local, *size,
                        start == &local ? *after_locals(*local.getFunction()) : *start->getNextNode());
  }
  return true;
}

/// SROA spreads the byte of a `memset` over a scalar by widening and multiplying.
bool spreads_bytes(const User* user) {
  return user->getName().contains("isplat") ||
         (isa<BitCastInst, IntToPtrInst>(user) && !user->getType()->isVectorTy());
}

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
    if (marker->use_empty()) marker->eraseFromParent();
  }
}

}  // namespace

void promote_locals(Function& function, FunctionAnalysisManager& analyses) {
  // After a `longjmp`, only locals in memory have their latest values.
  if (function.callsFunctionThatReturnsTwice()) return;
  SmallVector<CallInst*> holds;
  bool released = false;
  for (AllocaInst* local : all<AllocaInst>(function)) {
    if (!local->isStaticAlloca()) continue;
    if (release(*local)) {
      released = true;
    } else {
      Builder builder(function.getEntryBlock().getTerminator());
      holds.push_back(insert_marker(builder, Marker::keep, builder.getVoidTy(), local));
    }
  }
  for (unsigned round = 1; released; ++round) {
    analyses.invalidate(function, PreservedAnalyses::none());
    SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
    const std::size_t held = holds.size();
    erase_if(holds, [&](CallInst* hold) {
      if (round == most_rounds || !release(*cast<AllocaInst>(hold->getArgOperand(0)))) return false;
      hold->eraseFromParent();
      return true;
    });
    released = holds.size() < held;
  }
  analyses.clear(function, function.getName());
  for (CallInst* hold : holds) hold->eraseFromParent();
  tidy_undefined(function);
}

}  // namespace heddle::instrument
