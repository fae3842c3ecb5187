// A report calls a heap block by its type. Clang says what `new` makes; for `malloc` and its like, the type
// comes from the pointer that receives the result, as in `tail->next = malloc(size)`.
#include <llvm/BinaryFormat/Dwarf.h>

#include "instrument/prepare/input_types.hpp"
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// So many bytes into an object of a type, or into an array of such. The type is null if it is not known.
struct TypedPlace {
  const DIType* type = nullptr;
  std::uint64_t offset = 0;
};

const DIType* result_type_of(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  if (source == nullptr || source->getType() == nullptr) return nullptr;
  const DITypeRefArray types = source->getType()->getTypeArray();
  return types.size() != 0 ? types[0] : nullptr;
}

/// The type of the scalar that starts at the place, or null.
const DIType* scalar_at(TypedPlace place) {
  const DIType* type = underlying(place.type);
  const auto* whole = dyn_cast_or_null<DICompositeType>(type);
  if (whole == nullptr) return type;
  if (whole->getTag() == dwarf::DW_TAG_array_type) return scalar_at({whole->getBaseType(), place.offset});
  if (whole->getSizeInBits() == 0 || whole->getTag() == dwarf::DW_TAG_union_type) return nullptr;
  const std::uint64_t bit = place.offset * 8 % whole->getSizeInBits();
  const DIDerivedType* holder = nullptr;
  for (const DINode* element : whole->getElements()) {
    const DIDerivedType* part = as_part_of_object(element);
    if (part != nullptr && part->getOffsetInBits() <= bit) holder = part;
  }
  if (holder == nullptr) return nullptr;
  return scalar_at({holder->getBaseType(), (bit - holder->getOffsetInBits()) / 8});
}

TypedPlace typed_place_at(Value* address, const Function& function) {
  if (auto* global = dyn_cast<GlobalVariable>(address)) {
    SmallVector<DIGlobalVariableExpression*> sources;
    global->getDebugInfo(sources);
    return {sources.empty() ? nullptr : sources.front()->getVariable()->getType()};
  }
  if (auto* load = dyn_cast<LoadInst>(address))
    return {pointee_of(scalar_at(typed_place_at(load->getPointerOperand(), function))).value_or(nullptr)};
  if (auto* part = dyn_cast<GEPOperator>(address)) {
    // Any element of an array will do.
    MapVector<Value*, APInt> indices;
    APInt offset(word_bits, 0);
    if (!part->collectOffset(function.getDataLayout(), word_bits, indices, offset) || offset.isNegative())
      return {};
    const TypedPlace whole = typed_place_at(part->getPointerOperand(), function);
    return {whole.type, whole.offset + offset.getZExtValue()};
  }
  if (const DILocalVariable* variable = variable_of(address)) return {variable->getType()};
  return {address->getName() == "retval" ? result_type_of(function) : nullptr};
}

bool is_void_pointer(const DIType* type) {
  const auto pointee = pointee_of(type);
  return pointee && underlying(*pointee) == nullptr;
}

/// Null if the source does not say.
const DIType* type_of_block(CallBase& call) {
  if (const auto* made = dyn_cast_or_null<DIType>(call.getMetadata("heapallocsite"))) return made;
  const Function& function = *call.getFunction();
  for (User* user : call.users()) {
    const DIType* receiver = nullptr;
    if (isa<ReturnInst>(user)) receiver = result_type_of(function);
    if (auto* store = dyn_cast<StoreInst>(user); store != nullptr && store->getValueOperand() == &call)
      receiver = scalar_at(typed_place_at(store->getPointerOperand(), function));
    if (pointee_of(receiver) && !is_void_pointer(receiver)) return *pointee_of(receiver);
  }
  return nullptr;
}

bool may_return_new_block(const CallBase& call, bool is_user_code) {
  if (!call.getType()->isPointerTy() || isa<IntrinsicInst>(call)) return false;
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr) return is_user_code;
  if (!callee->isDeclaration()) return is_void_pointer(result_type_of(*callee));
  const StringRef name = callee->getName();
  if (name.starts_with("_Znw") || name.starts_with("_Zna") || name.contains("lloc")) return true;
  return is_user_code && !name.starts_with("_Z");
}

}  // namespace

void mark_block_types(Function& function, SiteTable& sites) {
  const bool is_user_code = sites.is_user_code(function);
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || !may_return_new_block(*call, is_user_code)) continue;
    const DIType* type = type_of_block(*call);
    if (type != nullptr || is_void_pointer(result_type_of(function))) sites.types().mark_call(*call, type);
  }
}

}  // namespace heddle::instrument
