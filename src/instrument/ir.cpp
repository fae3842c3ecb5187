#include "instrument/ir.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Local.h>

namespace heddle::instrument {
namespace {

constexpr StringLiteral marker_names[] = {"heddle.block",    "heddle.undefined", "heddle.keep",
                                          "heddle.streamed", "heddle.aligned",   "heddle.index",
                                          "heddle.node",     "heddle.link",      "heddle.scan"};

StringRef callee_name(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  if (call == nullptr || !isa<Function>(call->getCalledOperand())) return "";
  return call->getCalledOperand()->getName();
}

/// How many direct parts an aggregate or a vector has; none for a scalar.
std::optional<unsigned> part_count(Type* type) {
  if (auto* vector = dyn_cast<FixedVectorType>(type)) return vector->getNumElements();
  if (type->isArrayTy()) return type->getArrayNumElements();
  if (type->isStructTy()) return type->getStructNumElements();
  return std::nullopt;
}

Type* part_type(Type* type, unsigned part) { return type->getContainedType(type->isStructTy() ? part : 0); }

/// Takes the scalars that it uses off the front of `scalars`.
Value* assemble_next(Builder& builder, Type* type, ArrayRef<Value*>& scalars) {
  const auto count = part_count(type);
  if (!count) {
    HEDDLE_CHECK(!scalars.empty());
    Value* next = scalars.front();
    scalars = scalars.drop_front();
    return next;
  }
  Value* whole = Constant::getNullValue(type);
  for (unsigned i = 0; i < *count; ++i) {
    Value* part = assemble_next(builder, part_type(type, i), scalars);
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, part, i)
                               : builder.CreateInsertValue(whole, part, i);
  }
  return whole;
}

}  // namespace

CallInst* insert_marker(Builder& builder, Marker marker, Type* result, ArrayRef<Value*> arguments) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Value* callee = module.getOrInsertFunction(marker_names[index(marker)], builder.getVoidTy()).getCallee();
  SmallVector<Type*> parameters;
  for (Value* argument : arguments) parameters.push_back(argument->getType());
  CallInst* call = builder.CreateCall(FunctionType::get(result, parameters, false), callee, arguments);
  call->setDoesNotThrow();
  return call;
}

CallInst* call_plainly(Builder& builder, StringRef name, ArrayRef<Value*> arguments, Type* result) {
  const auto parameters = map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
  auto* type = FunctionType::get(result != nullptr ? result : builder.getVoidTy(), parameters, false);
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type),
                            arguments);
}

bool is_marker(const Value* value, Marker marker) {
  return callee_name(value) == marker_names[index(marker)];
}

bool is_marker(const Value* value) { return is_contained(marker_names, callee_name(value)); }

void remove_marker_declarations(Module& module) {
  for (const StringRef name : marker_names) {
    if (Function* function = module.getFunction(name)) function->eraseFromParent();
  }
}

SiteId marked_block(const Instruction& marker) {
  return static_cast<SiteId>(cast<ConstantInt>(marker.getOperand(0))->getZExtValue());
}

SiteId conditional_site(const Instruction& instruction) {
  const MDNode* site = instruction.getMetadata(metadata::site);
  if (site == nullptr) return SiteId::none;
  return static_cast<SiteId>(mdconst::extract<ConstantInt>(site->getOperand(0))->getZExtValue());
}

SmallVector<CallBase*> calls_to(Function& function) {
  SmallVector<CallBase*> calls;
  for (Use& use : function.uses()) {
    auto* call = dyn_cast<CallBase>(use.getUser());
    if (call != nullptr && call->isCallee(&use)) calls.push_back(call);
  }
  return calls;
}

void replace(Instruction& instruction, Value* value) {
  if (value != nullptr) instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

CallInst* without_unwinding(CallBase& call) {
  auto* invoke = dyn_cast<InvokeInst>(&call);
  return invoke != nullptr ? changeToCall(invoke) : cast<CallInst>(&call);
}

unsigned width_of(Type* type) { return type->isPointerTy() ? word_bits : type->getPrimitiveSizeInBits(); }

Value* to_bits(Builder& builder, Value* scalar) {
  return builder.CreateBitOrPointerCast(scalar, builder.getIntNTy(width_of(scalar)));
}

Value* from_bits(Builder& builder, Value* bits, Type* type) {
  Value* resized = builder.CreateZExtOrTrunc(bits, builder.getIntNTy(width_of(type)));
  return builder.CreateBitOrPointerCast(resized, type);
}

SmallVector<Type*, 4> scalar_types(Type* type) {
  const auto count = part_count(type);
  if (!count) return width_of(type) == 0 ? SmallVector<Type*, 4>{} : SmallVector<Type*, 4>{type};
  SmallVector<Type*, 4> types;
  for (unsigned i = 0; i < *count; ++i) types.append(scalar_types(part_type(type, i)));
  return types;
}

Values flatten(Builder& builder, Value* value) {
  Type* type = value->getType();
  const auto count = part_count(type);
  if (!count) return width_of(type) == 0 ? Values{} : Values{value};
  Values scalars;
  for (unsigned i = 0; i < *count; ++i) {
    Value* part =
        type->isVectorTy() ? builder.CreateExtractElement(value, i) : builder.CreateExtractValue(value, i);
    scalars.append(flatten(builder, part));
  }
  return scalars;
}

Value* assemble(Builder& builder, Type* type, ArrayRef<Value*> scalars) {
  return assemble_next(builder, type, scalars);
}

BaseAndOffset split_pointer(const Value* pointer, const DataLayout& layout) {
  APInt offset(word_bits, 0);
  const Value* base = pointer->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
  return {base, offset.getZExtValue()};
}

BasicBlock::iterator after_locals(Function& function) {
  return function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

AllocaInst* new_local(Function& function, Type* type, Align alignment) {
  return new AllocaInst(type, 0, nullptr, alignment, "", function.getEntryBlock().begin());
}

AllocaInst* new_buffer(Function& function, std::uint64_t size, Align alignment) {
  return new_local(function, ArrayType::get(Type::getInt8Ty(function.getContext()), size), alignment);
}

GlobalVariable* new_constant(Module& module, Constant* contents, StringRef name) {
  return new GlobalVariable(module, contents->getType(), true, GlobalValue::PrivateLinkage, contents, name);
}

DILocalVariable* variable_of(Value* local) {
  const auto declarations = findDVRDeclares(local);
  return declarations.empty() ? nullptr : declarations.front()->getVariable();
}

bool encloses(const DIScope* outer, const DIScope* scope) {
  while (scope != nullptr && scope != outer) scope = scope->getScope();
  return scope != nullptr;
}

Value* reduce_shift_count(Builder& builder, Value* count, unsigned width) {
  if (isPowerOf2_32(width)) return builder.CreateAnd(count, width - 1);
  return builder.CreateURem(count, ConstantInt::get(count->getType(), width));
}

SmallVector<BasicBlock*> destinations_of(SwitchInst& choice) {
  SmallSetVector<BasicBlock*, 8> destinations;
  for (const auto& option : choice.cases()) destinations.insert(option.getCaseSuccessor());
  destinations.remove(choice.getDefaultDest());
  return {destinations.begin(), destinations.end()};
}

}  // namespace heddle::instrument
