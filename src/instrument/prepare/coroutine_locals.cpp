// A local that lives across a suspension would become a part of its coroutine's frame, and lose its scope.
// So each whose address could outlast that scope gets memory of its own, and the frame keeps a pointer:
//
//   lifetime.start(%x)         %holder = __heddle_begin_coroutine_local(4, 4)
//   use(%x); suspend     =>    use(load %holder); suspend
//   lifetime.end(%x)           __heddle_end_coroutine_local(load %holder)
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>

#include "instrument/holders.hpp"
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

bool is_intrinsic(const Value* value, Intrinsic::ID id) {
  const auto* call = dyn_cast<IntrinsicInst>(value);
  return call != nullptr && call->getIntrinsicID() == id;
}

/// A variable or a temporary of the source. Clang's own locals, and awaiters, stay where it expects them.
bool belongs_to_source(AllocaInst& local) {
  const auto is_coroutine_intrinsic = [](const User* user) {
    const auto* call = dyn_cast<CallBase>(user);
    return call != nullptr && call->getCalledOperand()->getName().starts_with("llvm.coro.");
  };
  if (!local.isStaticAlloca() || any_of(local.users(), is_coroutine_intrinsic)) return false;
  const DILocalVariable* variable = variable_of(&local);
  if (variable == nullptr) return local.getName().starts_with("ref.tmp");
  return !variable->isArtificial() && !variable->isParameter();
}

/// The marker that comes before every other use; null if there is none.
Instruction* start_of_life(AllocaInst& local, const DominatorTree& dominators) {
  const auto starts = [](const User* user) { return is_intrinsic(user, Intrinsic::lifetime_start); };
  if (count_if(local.users(), starts) != 1) return nullptr;
  auto* start = cast<Instruction>(*find_if(local.users(), starts));
  const auto follows = [&](const Use& use) {
    return use.getUser() == start || dominators.dominates(start, use);
  };
  return all_of(local.uses(), follows) ? start : nullptr;
}

bool lives_across_suspension(const AllocaInst& local, const Instruction& start) {
  SmallVector<const Instruction*> work{&start};
  SmallPtrSet<const BasicBlock*, 16> seen;
  while (!work.empty()) {
    const Instruction* at = work.pop_back_val();
    const BasicBlock* block = at->getParent();
    for (; at != nullptr; at = at->getNextNode()) {
      if (is_intrinsic(at, Intrinsic::coro_suspend)) return true;
      if (is_intrinsic(at, Intrinsic::lifetime_end) && at->getOperand(1) == &local) break;
    }
    if (at != nullptr) continue;
    for (const BasicBlock* next : successors(block)) {
      if (seen.insert(next).second) work.push_back(&next->front());
    }
  }
  return false;
}

void move_out_of_frame(AllocaInst& local, Instruction& start) {
  Module& module = *local.getModule();
  Builder builder(&start);
  Type* pointer = builder.getPtrTy();
  Type* word = builder.getInt64Ty();
  AllocaInst* holder = new_local(*local.getFunction(), pointer, Align(word_bytes));
  const FunctionCallee begin =
      module.getOrInsertFunction("__heddle_begin_coroutine_local", pointer, word, word);
  const FunctionCallee end =
      module.getOrInsertFunction("__heddle_end_coroutine_local", builder.getVoidTy(), pointer);
  CallInst* memory =
      builder.CreateCall(begin, {builder.getInt64(*local.getAllocationSize(module.getDataLayout())),
                                 builder.getInt64(local.getAlign().value())});
  memory->setDoesNotThrow();
  if (const DILocalVariable* variable = variable_of(&local)) {
    LLVMContext& context = module.getContext();
    memory->setMetadata(metadata::result_name,
                        MDNode::get(context, MDString::get(context, variable->getName())));
  }
  builder.CreateStore(memory, holder);
  start.eraseFromParent();
  for (User* user : to_vector(local.users())) {
    if (!is_intrinsic(user, Intrinsic::lifetime_end)) continue;
    builder.SetInsertPoint(cast<Instruction>(user));
    builder.CreateCall(end, {&local})->setDoesNotThrow();
    cast<Instruction>(user)->eraseFromParent();
  }
  DIBuilder debug_info(module);
  replaceDbgDeclare(&local, holder, debug_info, DIExpression::DerefBefore, 0);
  load_at_each_use(local, *holder);
  local.eraseFromParent();
}

}  // namespace

void keep_scopes_of_coroutine(Function& function, SiteTable& sites) {
  if (!function.isPresplitCoroutine() || !sites.is_user_code(function)) return;
  const DominatorTree dominators(function);
  for (AllocaInst* local : all<AllocaInst>(function)) {
    if (!belongs_to_source(*local) || !PointerMayBeCaptured(local, true, true)) continue;
    Instruction* start = start_of_life(*local, dominators);
    if (start != nullptr && lives_across_suspension(*local, *start)) move_out_of_frame(*local, *start);
  }
}

}  // namespace heddle::instrument
