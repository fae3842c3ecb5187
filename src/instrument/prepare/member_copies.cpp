// A copy that leaves an array inside a structure lands in the next member, and so stays within its object.
//
//   %name = gep %user, 0, 0                  %name = gep %user, 0, 0
//   call @strcpy(%name, %text)          =>   heddle.index(%name, strlen(%text), 8)
//                                            call @strcpy(%name, %text)
//
// Programs clear or copy several members at once on purpose. So `memcpy` and its kin are left alone if their
// size is fixed, or is the distance between two addresses, and they start at a fixed place.
#include <llvm/IR/PatternMatch.h>

#include <optional>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// An element of an array that other members follow.
struct ArrayPlace {
  Value* array;
  ArrayType* type;
  /// The element's index is their sum.
  SmallVector<Value*, 2> offsets;

  [[nodiscard]] bool is_fixed() const { return all_of(offsets, IsaPred<Constant>); }
};

/// The type of the member whose address this is. That of a global's first member is folded to the global.
Type* member_at(Value* pointer) {
  if (auto* part = dyn_cast<GEPOperator>(pointer)) return part->getResultElementType();
  auto* global = dyn_cast<GlobalVariable>(pointer);
  auto* record = global != nullptr ? dyn_cast<StructType>(global->getValueType()) : nullptr;
  return record != nullptr && record->getNumElements() > 0 ? record->getElementType(0) : nullptr;
}

/// For `record.array`, `&record.array[i]` and `record.array + i`.
std::optional<ArrayPlace> place_of(Value* pointer, const DataLayout& layout) {
  auto* array = dyn_cast_or_null<ArrayType>(member_at(pointer));
  // An array of one element is the old way to declare one of any length.
  if (array != nullptr && array->getNumElements() > 1 && is_inner_member(pointer, array, layout))
    return ArrayPlace{pointer, array, {}};
  auto* step = dyn_cast<GEPOperator>(pointer);
  if (step == nullptr || !step->hasIndices()) return std::nullopt;
  std::optional<ArrayPlace> place = place_of(step->getPointerOperand(), layout);
  if (!place) return std::nullopt;
  Type* stepped = step->getSourceElementType();
  const bool adds = step->getNumIndices() == 1 && stepped == place->type->getElementType();
  const bool subscripts = step->getNumIndices() == 2 && stepped == place->type &&
                          match(step->getOperand(1), PatternMatch::m_Zero());
  // A global and an offset may be the way to a later member.
  if (!subscripts && (!adds || isa<GlobalVariable>(place->array))) return std::nullopt;
  place->offsets.push_back(step->getOperand(step->getNumIndices()));
  return place;
}

/// Marks the last of `bytes` bytes from the place on, if that number is not 0.
void mark_last_byte(Builder& builder, const ArrayPlace& place, Value* bytes) {
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  const std::uint64_t element_size = layout.getTypeAllocSize(place.type->getElementType());
  if (element_size == 0) return;
  Value* last =
      builder.CreateUDiv(builder.CreateSub(bytes, builder.getInt64(1)), builder.getInt64(element_size));
  for (Value* offset : place.offsets)
    last = builder.CreateAdd(last, builder.CreateSExtOrTrunc(offset, builder.getInt64Ty()));
  last = builder.CreateAnd(last, builder.CreateSExt(builder.CreateIsNotNull(bytes), builder.getInt64Ty()));
  insert_marker(builder, Marker::index, builder.getVoidTy(),
                {place.array, last, builder.getInt64(place.type->getNumElements())});
}

bool is_distance(Value* size) {
  using namespace PatternMatch;  // NOLINT(google-build-using-namespace): patterns are written in its words.
  return match(size, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value())));
}

void mark_bulk_operand(MemIntrinsic& bulk, Value* pointer) {
  const DataLayout& layout = bulk.getDataLayout();
  const std::optional<ArrayPlace> place = place_of(pointer, layout);
  // `&record` is the address of a global's first member too.
  if (!place || isa<GlobalVariable>(pointer) || !bulk.getLength()->getType()->isIntegerTy(word_bits)) return;
  const auto* size = dyn_cast<ConstantInt>(bulk.getLength());
  if (place->is_fixed() && (size != nullptr || is_distance(bulk.getLength()))) return;
  // The assignment of one element has its mark already.
  if (size != nullptr && size->getZExtValue() <= layout.getTypeAllocSize(place->type->getElementType()))
    return;
  Builder builder(&bulk);
  mark_last_byte(builder, *place, bulk.getLength());
}

Value* length_of(Builder& builder, Value* text) {
  Module& module = *builder.GetInsertBlock()->getModule();
  const std::string name = (model_prefix + "strlen").str();
  return builder.CreateCall(module.getOrInsertFunction(name, builder.getInt64Ty(), builder.getPtrTy()), text);
}

Value* with_terminator(Builder& builder, Value* length) {
  return builder.CreateAdd(length, builder.getInt64(1));
}

/// The call's result as a size, and 0 if it has failed. Moves the builder behind the call.
Value* size_returned(Builder& builder, CallInst& call) {
  builder.SetInsertPoint(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  return builder.CreateBinaryIntrinsic(Intrinsic::smax, builder.CreateSExt(&call, builder.getInt64Ty()),
                                       builder.getInt64(0));
}

/// Whether the call has so many arguments at least, of which one is a pointer or a size.
bool has_pointer(const CallInst& call, unsigned position) {
  return position < call.arg_size() && call.getArgOperand(position)->getType()->isPointerTy();
}

bool has_size(const CallInst& call, unsigned position) {
  return position < call.arg_size() && call.getArgOperand(position)->getType()->isIntegerTy(word_bits);
}

/// How many bytes a function of libc writes, from the start of its buffer. Null for any other function.
Value* bytes_written(Builder& builder, CallInst& call, StringRef name) {
  const auto argument = [&](unsigned position) { return call.getArgOperand(position); };
  if ((name == "strcpy" || name == "stpcpy") && has_pointer(call, 1))
    return with_terminator(builder, length_of(builder, argument(1)));
  if (name == "strcat" && has_pointer(call, 1)) {
    Value* old_length = length_of(builder, argument(0));
    return with_terminator(builder, builder.CreateAdd(old_length, length_of(builder, argument(1))));
  }
  if (name == "strncpy" && has_size(call, 2)) return argument(2);
  if (!call.getType()->isIntegerTy()) return nullptr;
  if (name == "sprintf" || name == "vsprintf") return with_terminator(builder, size_returned(builder, call));
  if ((name == "snprintf" || name == "vsnprintf") && has_size(call, 1)) {
    Value* wanted = with_terminator(builder, size_returned(builder, call));
    return builder.CreateBinaryIntrinsic(Intrinsic::umin, wanted, argument(1));
  }
  return nullptr;
}

void mark_string_call(CallInst& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !has_pointer(call, 0) || call.isMustTailCall()) return;
  const std::optional<ArrayPlace> place = place_of(call.getArgOperand(0), call.getDataLayout());
  if (!place || !place->type->getElementType()->isIntegerTy(CHAR_BIT)) return;
  StringRef name = callee->getName();
  name.consume_front(model_prefix);
  Builder builder(&call);
  if (Value* bytes = bytes_written(builder, call, name)) mark_last_byte(builder, *place, bytes);
}

}  // namespace

void mark_member_copies(Function& function, SiteTable& sites) {
  for (CallInst* call : all<CallInst>(function)) {
    if (!sites.is_user_code(*call)) continue;
    if (auto* copy = dyn_cast<MemTransferInst>(call)) mark_bulk_operand(*copy, copy->getRawSource());
    if (auto* bulk = dyn_cast<MemIntrinsic>(call))
      mark_bulk_operand(*bulk, bulk->getRawDest());
    else
      mark_string_call(*call);
  }
}

}  // namespace heddle::instrument
