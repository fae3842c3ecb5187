#include "instrument/emit/emitter.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace heddle::instrument {
namespace {

SmallVector<Type*> types_of(ArrayRef<Value*> values) {
  SmallVector<Type*> types;
  for (const Value* value : values) types.push_back(value->getType());
  return types;
}

Type* type_of_results(LLVMContext& context, ArrayRef<Value*> results) {
  if (results.empty()) return Type::getVoidTy(context);
  if (results.size() == 1) return results.front()->getType();
  return StructType::get(context, types_of(results));
}

/// The results' types are known only once the body is built, so it is built in a draft and then moved.
Function* build_helper(Module& module, const std::string& name, ArrayRef<Type*> parameters,
                       Emitter::Body body) {
  LLVMContext& context = module.getContext();
  const auto create = [&](Type* result, StringRef called) {
    return Function::Create(FunctionType::get(result, parameters, false), GlobalValue::InternalLinkage,
                            called, module);
  };
  Function* draft = create(Type::getVoidTy(context), "");
  auto* end = new UnreachableInst(context, BasicBlock::Create(context, "", draft));
  Emitter emitter(end);
  const Values results = body(emitter, Values(make_pointer_range(draft->args())));
  Type* result = type_of_results(context, results);
  emitter.CreateRet(results.empty() ? nullptr : assemble(emitter, result, results));
  end->eraseFromParent();

  Function* helper = create(result, name);
  helper->splice(helper->end(), draft);
  for (auto [from, to] : zip(draft->args(), helper->args())) from.replaceAllUsesWith(&to);
  draft->eraseFromParent();
  for (const auto kind : {Attribute::NoInline, Attribute::NoUnwind, Attribute::NullPointerIsValid})
    helper->addFnAttr(kind);
  helper->setUWTableKind(UWTableKind::Default);
  return helper;
}

}  // namespace

Value* Emitter::call(Hook hook, ArrayRef<Value*> arguments) {
  FunctionCallee callee = module().getOrInsertFunction(hook.name, hook.type(Context));
  if (auto* declaration = dyn_cast<Function>(callee.getCallee())) {
    declaration->setDoesNotThrow();
    declaration->addFnAttr(Attribute::NonLazyBind);
  }
  Values converted;
  for (const auto [argument, type] : zip_equal(arguments, callee.getFunctionType()->params())) {
    const bool fits = argument->getType() == type;
    converted.push_back(fits ? argument : from_bits(*this, to_bits(*this, argument), type));
  }
  return CreateCall(callee, converted);
}

Shadowed Emitter::call_load(Value* site, Shadowed address, std::uint64_t size, Value* base) {
  Value* loaded = call(HEDDLE_HOOK(load), {site, address.value, address.shadow, getInt64(size), base});
  Value* value = CreateTrunc(CreateExtractValue(loaded, 0), getIntNTy(8 * size));
  Value* shadow = CreateTrunc(CreateExtractValue(loaded, 1), getInt32Ty());
  return {value, shadow};
}

Values Emitter::if_else(Value* condition, function_ref<Values()> unusual, function_ref<Values()> usual) {
  if (auto* known = dyn_cast<ConstantInt>(condition)) return known->isOne() ? unusual() : usual();
  const DebugLoc location = getCurrentDebugLocation();
  Instruction* next = &*GetInsertPoint();
  const auto move_to = [&](Instruction* place) {
    SetInsertPoint(place);
    SetCurrentDebugLocation(location);
  };
  Instruction* unusual_end = nullptr;
  Instruction* usual_end = nullptr;
  SplitBlockAndInsertIfThenElse(condition, next, &unusual_end, &usual_end,
                                MDBuilder(Context).createUnlikelyBranchWeights());
  move_to(unusual_end);
  const Values unusual_results = unusual();
  move_to(usual_end);
  Values results = usual();
  move_to(next);
  BasicBlock* usual_block = usual_end->getParent();
  for (auto [result, other] : zip_equal(results, unusual_results)) {
    if (result == other) continue;
    PHINode* merged = PHINode::Create(result->getType(), 2, "", next->getParent()->begin());
    merged->addIncoming(result, usual_block);
    merged->addIncoming(other, unusual_end->getParent());
    result = merged;
  }
  // An empty usual side needs no basic block.
  BasicBlock* head = usual_block->getSinglePredecessor();
  if (head != nullptr && usual_block->size() == 1) {
    head->getTerminator()->replaceSuccessorWith(usual_block, next->getParent());
    next->getParent()->replacePhiUsesWith(usual_block, head);
    usual_block->eraseFromParent();
  }
  return results;
}

Values Emitter::if_rarely(Value* condition, function_ref<Values()> unusual, ArrayRef<Value*> otherwise) {
  return if_else(condition, unusual, [&] { return Values(otherwise); });
}

void Emitter::if_rarely(Value* condition, function_ref<void()> unusual) {
  const auto without_results = [&] {
    unusual();
    return Values{};
  };
  if_rarely(condition, without_results, {});
}

Values Emitter::outlined(const Twine& name, ArrayRef<Value*> arguments, Body body) {
  std::string symbol = ("heddle." + name).str();
  raw_string_ostream stream(symbol);
  for (const Value* argument : arguments) stream << '.' << *argument->getType();
  Function* helper = module().getFunction(symbol);
  if (helper == nullptr) helper = build_helper(module(), symbol, types_of(arguments), body);
  return flatten(*this, CreateCall(helper, arguments));
}

Values Emitter::fast_path(const Twine& name, ArrayRef<Value*> arguments, Body body) {
  return is_hot ? body(*this, arguments) : outlined(name, arguments, body);
}

bool Emitter::is_zero(const Value* value) {
  return isa<Constant>(value) && cast<Constant>(value)->isNullValue();
}

Value* Emitter::either(Value* a, Value* b) {
  if (is_zero(a)) return b;
  if (is_zero(b)) return a;
  return CreateOr(a, b);
}

Value* Emitter::any(ArrayRef<Value*> shadows) {
  Value* bits = no_shadow();
  SmallPtrSet<Value*, 8> seen;
  for (Value* shadow : shadows) {
    if (seen.insert(shadow).second) bits = either(bits, shadow);
  }
  return CreateIsNotNull(bits);
}

Value* Emitter::at(Value* address, std::uint64_t offset) {
  return offset == 0 ? address : CreateConstGEP1_64(getInt8Ty(), address, offset);
}

Value* Emitter::in_calls(std::uint64_t offset) {
  auto* calls = cast<GlobalVariable>(
      module().getOrInsertGlobal("__heddle_calls", ArrayType::get(getInt8Ty(), sizeof(abi::Calls))));
  calls->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  calls->setAlignment(Align(alignof(abi::Calls)));
  return at(calls, offset);
}

Value* Emitter::setting(StringRef name, Type* type) {
  LoadInst* load = CreateLoad(type, module().getOrInsertGlobal(name, type));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Context, {}));
  return load;
}

Constant* Emitter::text(StringRef text) {
  const std::string name = ("heddle.text." + text).str();
  GlobalVariable* known = module().getNamedGlobal(name);
  return known != nullptr ? known : CreateGlobalString(text, name);
}

Value* Emitter::from_wide(Value* wide, Type* type) {
  Value* bits = CreateExtractValue(wide, 0);
  if (width_of(type) > word_bits) {
    Value* high = CreateShl(CreateZExt(CreateExtractValue(wide, 1), getInt128Ty()), word_bits);
    bits = CreateOr(CreateZExt(bits, getInt128Ty()), high);
  }
  return from_bits(*this, bits, type);
}

}  // namespace heddle::instrument
