#include "instrument/emit/held_pointers.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

bool can_hold_pointer(const Value* value) {
  Type* type = value->getType();
  if (type->isAggregateType() || type->isVectorTy()) return true;
  return type->isIntOrPtrTy() && width_of(type) >= word_bits;
}

/// The assignments to variables in registers that could hold a pointer.
SmallVector<DbgVariableRecord*> list_assignments(Function& function) {
  SmallVector<DbgVariableRecord*> assignments;
  for (Instruction& instruction : instructions(function)) {
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      if (record.isDbgValue() && any_of(record.location_ops(), can_hold_pointer))
        assignments.push_back(&record);
    }
  }
  return assignments;
}

bool is_exit(const CallBase* call) {
  return is_contained({"exit", "_exit", "_Exit", "quick_exit"}, call->getCalledOperand()->getName());
}

/// Whether the value may point to the heap, and no variable has it.
bool is_temporary_pointer(Instruction& value) {
  if (!can_hold_pointer(&value) || isa<AllocaInst, GlobalValue>(getUnderlyingObject(&value))) return false;
  SmallVector<DbgValueInst*> intrinsics;
  SmallVector<DbgVariableRecord*> records;
  findDbgValues(intrinsics, &value, &records);
  return records.empty();
}

/// Whether the callee's own calls say what it holds. A library's frames are not seen at all.
bool has_known_callee(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  return callee != nullptr && callee->isStrongDefinitionForLinker() && can_instrument(*callee) &&
         !callee->isVarArg();
}

}  // namespace

HeldPointers::HeldPointers(Function& function, const LoopInfo& loops) : function_(function) {
  if (function.hasFnAttribute(has_promoted_temporary)) return;
  const SmallVector<DbgVariableRecord*> assignments = list_assignments(function);
  const auto is_in_loop = [&](DbgVariableRecord* record) {
    return loops.getLoopFor(record->getParent()) != nullptr;
  };
  if (assignments.empty())
    trait_ = abi::holds_no_pointers;
  else if (any_of(all<CallBase>(function), is_exit) ||
           (function.getName() == "main" && none_of(assignments, is_in_loop)))
    trait_ = abi::lists_pointers;
  else
    return;

  for (Instruction& value : instructions(function)) {
    if (!is_temporary_pointer(value)) continue;
    SmallPtrSet<const BasicBlock*, 8> seen;
    for (const Use& use : value.uses()) note_calls_before(use, value, seen);
  }
}

void HeldPointers::note_calls_before(const Use& use, const Instruction& value,
                                     SmallPtrSetImpl<const BasicBlock*>& seen) {
  const auto* user = cast<Instruction>(use.getUser());
  const auto* phi = dyn_cast<PHINode>(user);
  SmallVector<const Instruction*> work{phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : user};
  while (!work.empty()) {
    const Instruction* at = work.pop_back_val();
    const BasicBlock* block = at->getParent();
    for (; at != nullptr && at != &value; at = at->getPrevNode()) {
      if (at != user && isa<CallBase>(at)) calls_with_temporaries_.insert(at);
    }
    if (at == &value) continue;
    for (const BasicBlock* before : predecessors(block)) {
      if (seen.insert(before).second) work.push_back(before->getTerminator());
    }
  }
}

void HeldPointers::add_call(const CallBase& call, SiteId site) {
  if ((is_exit(&call) || has_known_callee(call)) && !calls_with_temporaries_.contains(&call))
    sites_.push_back(site);
}

bool HeldPointers::emit_list(Calls& calls) {
  struct Copy {
    Value* value;
    unsigned slot;
    Instruction* before;
  };
  const DominatorTree dominators(function_);
  Instruction* start = &*after_locals(function_);
  DenseMap<DebugVariable, unsigned> slots;
  SmallVector<Copy> copies;
  for (DbgVariableRecord* record : list_assignments(function_)) {
    if (record->hasArgList() || record->isKillLocation()) return false;
    Value* value = record->getValue();
    Instruction* before = record->getMarker()->MarkedInstr;
    if (before->getParent() == start->getParent() && before->comesBefore(start)) before = start;
    const bool is_word = value->getType()->isIntOrPtrTy() && width_of(value) == word_bits;
    if (!is_word || !dominators.dominates(value, before)) return false;
    const unsigned slot = slots.try_emplace(DebugVariable(record), slots.size()).first->second;
    copies.push_back({value, slot, before});
  }

  constexpr std::size_t count_offset = sizeof(abi::Frame);
  const auto slot_offset = [](unsigned slot) { return count_offset + (1 + slot) * sizeof(abi::Word); };
  Emitter out(start);
  auto* frame = cast<AllocaInst>(calls.frame());
  frame->setAllocatedType(ArrayType::get(out.getInt8Ty(), slot_offset(slots.size())));
  out.CreateStore(out.getInt64(slots.size()), out.at(frame, count_offset));
  for (unsigned slot = 0; slot < slots.size(); ++slot)
    out.CreateStore(out.null(), out.at(frame, slot_offset(slot)));
  for (const Copy& copy : copies) {
    out.SetInsertPoint(copy.before);
    out.CreateStore(copy.value, out.at(frame, slot_offset(copy.slot)));
  }
  return true;
}

void HeldPointers::finish(SiteTable& sites, Calls& calls) {
  if (!trait_ || sites_.empty()) return;
  if (*trait_ == abi::lists_pointers && !emit_list(calls)) return;
  for (const SiteId site : sites_) {
    sites.add_trait(site, *trait_);
    if (function_.getName() == "main") sites.add_trait(site, abi::in_main);
  }
}

}  // namespace heddle::instrument
