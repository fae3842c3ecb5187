#include "instrument/emit/locals.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Local.h>

#include "instrument/emit/memory.hpp"
#include "instrument/holders.hpp"

namespace heddle::instrument {
namespace {

bool returns_next(const Instruction& instruction) {
  const Instruction* next = instruction.getNextNode();
  while (next != nullptr && (next->isLifetimeStartOrEnd() || is_marker(next))) next = next->getNextNode();
  return isa_and_nonnull<ReturnInst>(next);
}

/// Each lifetime marker would cost a call. So those go that only say that a local lives as long as its
/// function, and those of a library's locals.
void remove_idle_markers(Function& function, SiteTable& sites) {
  SmallPtrSet<Value*, 8> seen;
  for (IntrinsicInst* marker : all<IntrinsicInst>(function)) {
    if (!marker->isLifetimeStartOrEnd()) continue;
    Value* local = marker->getArgOperand(1);
    const DILocalVariable* variable = variable_of(local);
    const bool is_new = seen.insert(local).second;
    const bool is_first = is_new && marker->getParent()->isEntryBlock();
    const bool is_idle =
        marker->getIntrinsicID() == Intrinsic::lifetime_start ? is_first : returns_next(*marker);
    const bool is_user_code =
        variable != nullptr ? sites.is_user_code(variable->getScope()) : sites.is_user_code(function);
    if (is_idle || !is_user_code || !isa<AllocaInst>(local)) marker->eraseFromParent();
  }
}

bool is_start_marker(const User* user) {
  const auto* marker = dyn_cast<IntrinsicInst>(user);
  return marker != nullptr && marker->getIntrinsicID() == Intrinsic::lifetime_start;
}

bool has_start_marker(const Value& local) { return any_of(local.users(), is_start_marker); }

SmallPtrSet<const Value*, 4> locals_declared_in_loops(Function& function) {
  SmallPtrSet<const Value*, 4> locals;
  for (auto component = scc_begin(&function); !component.isAtEnd(); ++component) {
    if (!component.hasCycle()) continue;
    for (const BasicBlock* block : *component) {
      for (const Instruction& instruction : *block)
        if (is_start_marker(&instruction)) locals.insert(instruction.getOperand(1));
    }
  }
  return locals;
}

}  // namespace

void prepare_locals(Function& function, SiteTable& sites) {
  remove_idle_markers(function, sites);
  Instruction* first_other = nullptr;
  for (Instruction& instruction : make_early_inc_range(function.getEntryBlock())) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local == nullptr || !local->isStaticAlloca()) {
      if (first_other == nullptr) first_other = &instruction;
    } else if (first_other != nullptr) {
      local->moveBefore(first_other);
    }
  }
}

Locals::Locals(Context& context) : context_(context) {
  for (AllocaInst* local : all<AllocaInst>(context.function)) {
    if (!local->isStaticAlloca()) {
      has_dynamic_ = true;
    } else if (!local->use_empty()) {
      fixed_.push_back(local);
    }
  }
  // After a `longjmp`, a holder could have any of its earlier values.
  if (any_of(fixed_, [](const AllocaInst* local) { return has_start_marker(*local); }) &&
      !context.function.callsFunctionThatReturnsTwice())
    in_loops_ = locals_declared_in_loops(context.function);
}

Value* Locals::relocate(Value* original, AllocaInst& slot, Value* size) {
  Emitter& out = context_.out;
  SiteTable& sites = context_.sites;
  const DILocalVariable* variable = variable_of(original);
  const Instruction& place = original->use_empty() ? slot : *cast<Instruction>(original->user_back());
  const SiteId site = variable != nullptr ? sites.add_object(*variable, context_.block)
                                          : sites.add(SiteKind::object, place, context_.block);
  if (variable != nullptr && sites.is_user_code(variable->getScope()))
    sites.types().add_variable(site, *variable);
  Value* local = out.call(HEDDLE_HOOK(local),
                          {sites.address_of(site), &slot, size, out.getInt64(slot.getAlign().value())});
  original->replaceUsesWithIf(local, [&](const Use& use) { return use.getUser() != local; });
  if (first_ == nullptr) first_ = local;
  const bool is_renewed = in_loops_.contains(original);
  if (variable == nullptr && !is_renewed) return local;
  AllocaInst* holder = new_local(context_.function, out.getPtrTy(), Align(word_bytes));
  out.CreateStore(local, holder);
  if (is_renewed) renewed_[local] = {holder, slot.getAlign()};
  if (variable == nullptr) return local;
  if (has_start_marker(*local))
    scoped_.emplace_back(local, variable->getScope()->getNonLexicalBlockFileScope());
  // A debugger finds the variable through the holder.
  DIBuilder debug_info(out.module());
  replaceDbgDeclare(original, holder, debug_info, DIExpression::DerefBefore, 0);
  return local;
}

Value* Locals::make_mark() {
  Emitter& out = context_.out;
  AllocaInst& slot = *new_local(context_.function, out.getPtrTy(), Align(word_bytes));
  Value* site = context_.new_site(SiteKind::object, slot);
  return out.call(HEDDLE_HOOK(local),
                  {site, &slot, out.getInt64(sizeof(void*)), out.getInt64(alignof(void*))});
}

void Locals::enter(ArrayRef<Value*> copy_sources) {
  Emitter& out = context_.out;
  Function& function = context_.function;
  const DataLayout& layout = function.getDataLayout();
  for (AllocaInst* slot : fixed_) relocate(slot, *slot, out.getInt64(*slot->getAllocationSize(layout)));
  for (Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr()) continue;
    Type* type = parameter.getParamByValType();
    AllocaInst* slot =
        new_local(function, type, parameter.getParamAlign().value_or(layout.getABITypeAlign(type)));
    const Shadowed size{out.getInt64(layout.getTypeAllocSize(type)), out.no_shadow()};
    Value* local = relocate(&parameter, *slot, size.value);
    // The caller's original has the shadows, which the machine's copy lacks.
    Value* original = copy_sources.front();
    copy_sources = copy_sources.drop_front();
    Value* source = out.CreateSelect(out.CreateIsNull(original), &parameter, original);
    emit_copy(out, context_.new_site(SiteKind::load, *slot), {local, out.no_shadow()},
              {source, out.no_shadow()}, size);
  }
  if (has_dynamic_ && first_ == nullptr) first_ = make_mark();
  // The runtime knows the locals of a function that was left by their slots, which lie below the stack
  // pointer.
  if (first_ != nullptr && !function.hasFnAttribute(Attribute::AlwaysInline))
    function.addFnAttr(Attribute::NoInline);
}

void Locals::land(const LandingPadInst& pad) {
  // A library's clean-ups are many, and the next pad on the way out does as well.
  if (pad.getNumClauses() == 0 && !context_.sites.is_user_code(context_.function)) return;
  context_.out.call(HEDDLE_HOOK(unwound), {context_.new_site(SiteKind::store, pad)});
}

void Locals::return_again(const CallBase& call) {
  Emitter& out = context_.out;
  Value* site = context_.new_site(SiteKind::store, call);
  out.call(HEDDLE_HOOK(unwound), {site});
  const DILocation* place = call.getDebugLoc();
  if (place == nullptr || place->getInlinedAt() != nullptr) return;
  for (const auto& [local, scope] : scoped_) {
    if (!encloses(scope, place->getScope())) out.call(HEDDLE_HOOK(scope), {site, local, out.getFalse()});
  }
}

void Locals::leave(Instruction& exit) {
  if (first_ != nullptr)
    context_.out.call(HEDDLE_HOOK(release), {context_.new_site(SiteKind::store, exit), first_});
}

void Locals::finish() {
  for (const auto& [local, renewed] : renewed_) load_at_each_use(*local, *renewed.holder);
}

void Locals::allocate(AllocaInst& slot) {
  if (is_contained(fixed_, &slot) || slot.use_empty()) return;
  Emitter& out = context_.out;
  Value* site = context_.new_site(SiteKind::arithmetic, slot);
  Value* count = context_.concretize_exhaustively(site, slot.getArraySize());
  slot.setOperand(0, count);
  out.SetInsertPoint(slot.getNextNode());
  const std::uint64_t element = slot.getDataLayout().getTypeAllocSize(slot.getAllocatedType());
  Value* size = out.CreateMul(out.CreateZExtOrTrunc(count, out.getInt64Ty()), out.getInt64(element));
  relocate(&slot, slot, size);
}

void Locals::mark_scope(IntrinsicInst& marker) {
  Emitter& out = context_.out;
  Value* local = marker.getArgOperand(1);
  const bool enters = is_start_marker(&marker);
  const Renewed renewed = enters ? renewed_.lookup(local) : Renewed{};
  if (renewed.holder != nullptr)
    out.CreateStore(out.call(HEDDLE_HOOK(renew), {local, out.getInt64(renewed.alignment.value())}),
                    renewed.holder);
  else
    out.call(HEDDLE_HOOK(scope), {context_.new_site(SiteKind::store, marker), local, out.getInt1(enters)});
  replace(marker, nullptr);
}

// The program gets a mark in place of the stack pointer, and the mark holds the stack pointer.
void Locals::save_stack(IntrinsicInst& call) {
  Emitter& out = context_.out;
  Value* stack = out.CreateStackSave();
  Value* mark = make_mark();
  out.CreateStore(stack, mark);
  replace(call, mark);
}

void Locals::restore_stack(IntrinsicInst& call) {
  Emitter& out = context_.out;
  Value* mark = call.getArgOperand(0);
  call.setArgOperand(0, out.CreateLoad(out.getPtrTy(), mark));
  out.call(HEDDLE_HOOK(release), {context_.new_site(SiteKind::store, call), mark});
}

}  // namespace heddle::instrument
