// A copy that leaves an array inside a structure lands in the next member, and so stays within its object.
//
//   %name = gep %user, 0, 0                  %name = gep %user, 0, 0
//   call @strcpy(%name, %text)          =>   heddle.index(%name, strlen(%text), 8)
//                                            call @strcpy(%name, %text)
//
// Programs clear or copy several members at once on purpose. So `memcpy` and its kin are left alone if their
// size is fixed, or is the distance between two addresses, and they start at a fixed place. Otherwise
// `&user.name`, unlike `user.name`, may mean either the array or the members from there on: leaving it is a
// gap.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include <optional>

#include "instrument/prepare/member_arrays.hpp"
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// An element of an array that other members follow.
struct ArrayPlace {
  Value* array;
  ArrayType* type;
  /// The element's index is their sum.
  SmallVector<Value*, 2> offsets;
  /// The source takes the address of the array itself. That of a global's member does not show it.
  bool is_whole = false;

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
std::optional<ArrayPlace> place_of(Value* pointer, InnerMembers& members) {
  auto* array = dyn_cast_or_null<ArrayType>(member_at(pointer));
  // An array of one element is the old way to declare one of any length.
  if (array != nullptr && array->getNumElements() > 1 && members.has(pointer, array))
    return ArrayPlace{pointer, array, {}, !isa<Constant>(pointer)};
  auto* step = dyn_cast<GEPOperator>(pointer);
  if (step == nullptr || !step->hasIndices()) return std::nullopt;
  std::optional<ArrayPlace> place = place_of(step->getPointerOperand(), members);
  if (!place) return std::nullopt;
  Type* stepped = step->getSourceElementType();
  const bool adds = step->getNumIndices() == 1 && stepped == place->type->getElementType();
  const bool subscripts = step->getNumIndices() == 2 && stepped == place->type &&
                          match(step->getOperand(1), PatternMatch::m_Zero());
  // A global and an offset may be the way to a later member.
  if (!subscripts && (!adds || isa<GlobalVariable>(place->array))) return std::nullopt;
  place->offsets.push_back(step->getOperand(step->getNumIndices()));
  if (subscripts) place->is_whole = false;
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
  Value* count = builder.getInt64(place.type->getNumElements());
  if (!place.is_whole) {
    insert_marker(builder, Marker::index, builder.getVoidTy(), {place.array, last, count});
    return;
  }
  Value* leaves = builder.CreateZExt(builder.CreateICmpUGE(last, count), builder.getInt32Ty());
  call_plainly(builder, "__heddle_note_copy_of_members", leaves);
}

bool is_distance(Value* size) {
  using namespace PatternMatch;  // NOLINT(google-build-using-namespace): patterns are written in its words.
  return match(size, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value())));
}

bool spans_on_purpose(const ArrayPlace& place, Value* size) {
  return place.is_fixed() && (isa<Constant>(size) || is_distance(size));
}

void mark_bulk_operand(MemIntrinsic& bulk, Value* pointer, InnerMembers& members) {
  const DataLayout& layout = bulk.getDataLayout();
  const std::optional<ArrayPlace> place = place_of(pointer, members);
  // `&record` is the address of a global's first member too.
  if (!place || isa<GlobalVariable>(pointer) || !bulk.getLength()->getType()->isIntegerTy(word_bits)) return;
  const auto* size = dyn_cast<ConstantInt>(bulk.getLength());
  if (spans_on_purpose(*place, bulk.getLength())) return;
  // The assignment of one element has its mark already.
  if (size != nullptr && size->getZExtValue() <= layout.getTypeAllocSize(place->type->getElementType()))
    return;
  Builder builder(&bulk);
  mark_last_byte(builder, *place, bulk.getLength());
}

/// Calls the model of `strlen` or `strnlen`.
Value* length_of(Builder& builder, Value* text, Value* limit = nullptr) {
  const std::string name = (model_prefix + (limit != nullptr ? "strnlen" : "strlen")).str();
  return call_plainly(builder, name, limit != nullptr ? Values{text, limit} : Values{text},
                      builder.getInt64Ty());
}

Value* with_terminator(Builder& builder, Value* length) {
  return builder.CreateAdd(length, builder.getInt64(1));
}

void move_behind(Builder& builder, CallBase& call) {
  auto* invoke = dyn_cast<InvokeInst>(&call);
  builder.SetInsertPoint(invoke != nullptr ? &*invoke->getNormalDest()->getFirstInsertionPt()
                                           : call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
}

/// The call's result as a size, and 0 if it has failed. Moves the builder behind the call.
Value* size_returned(Builder& builder, CallBase& call) {
  move_behind(builder, call);
  return builder.CreateBinaryIntrinsic(Intrinsic::smax, builder.CreateSExt(&call, builder.getInt64Ty()),
                                       builder.getInt64(0));
}

/// Whether the call has so many arguments at least, of which one is a pointer or a size.
bool has_pointer(const CallBase& call, unsigned position) {
  return position < call.arg_size() && call.getArgOperand(position)->getType()->isPointerTy();
}

bool has_size(const CallBase& call, unsigned position) {
  return position < call.arg_size() && call.getArgOperand(position)->getType()->isIntegerTy(word_bits);
}

/// With its terminator. Unless `exists`, it is 0, and the text is not read.
Value* size_of_string_if(Builder& builder, Value* exists, Value* text) {
  Value* length = length_of(builder, text, builder.CreateSExt(exists, builder.getInt64Ty()));
  return builder.CreateAdd(length, builder.CreateZExt(exists, builder.getInt64Ty()));
}

/// How many bytes a string function of libc writes, from the start of its buffer. Null for any other
/// function.
Value* bytes_written(Builder& builder, CallBase& call, StringRef name) {
  const auto argument = [&](unsigned position) { return call.getArgOperand(position); };
  if ((name == "strcpy" || name == "stpcpy") && has_pointer(call, 1))
    return with_terminator(builder, length_of(builder, argument(1)));
  const bool appends_at_most = name == "strncat" && has_size(call, 2);
  if ((name == "strcat" || appends_at_most) && has_pointer(call, 1)) {
    Value* old_length = length_of(builder, argument(0));
    Value* added = length_of(builder, argument(1), appends_at_most ? argument(2) : nullptr);
    return with_terminator(builder, builder.CreateAdd(old_length, added));
  }
  if ((name == "strncpy" || name == "stpncpy") && has_size(call, 2)) return argument(2);
  if (name == "fgets" && call.getType()->isPointerTy()) {
    move_behind(builder, call);
    return size_of_string_if(builder, builder.CreateIsNotNull(&call), &call);
  }
  if (!call.getType()->isIntegerTy()) return nullptr;
  if (name == "strftime") return with_terminator(builder, size_returned(builder, call));
  if (name == "sprintf" || name == "vsprintf") return with_terminator(builder, size_returned(builder, call));
  if ((name == "snprintf" || name == "vsnprintf") && has_size(call, 1)) {
    Value* wanted = with_terminator(builder, size_returned(builder, call));
    return builder.CreateBinaryIntrinsic(Intrinsic::umin, wanted, argument(1));
  }
  return nullptr;
}

/// Whether so many characters surely fit. Measuring a string of inputs would only make more paths then.
bool has_room(const ArrayPlace& place, std::uint64_t characters) {
  return characters <= place.type->getNumElements() &&
         all_of(place.offsets, [](Value* offset) { return match(offset, PatternMatch::m_Zero()); });
}

bool has_safe_limit(const CallBase& call, StringRef name, const ArrayPlace& place) {
  if ((name != "fgets" && name != "strftime") || call.arg_size() < 2) return false;
  const auto* limit = dyn_cast<ConstantInt>(call.getArgOperand(1));
  return limit != nullptr && has_room(place, limit->getZExtValue());
}

void mark_string_call(CallBase& call, StringRef name, InnerMembers& members) {
  if (!has_pointer(call, 0)) return;
  std::optional<ArrayPlace> place = place_of(call.getArgOperand(0), members);
  if (!place || !place->type->getElementType()->isIntegerTy(CHAR_BIT) || has_safe_limit(call, name, *place))
    return;
  // No string spans members on purpose.
  place->is_whole = false;
  Builder builder(&call);
  if (Value* bytes = bytes_written(builder, call, name)) mark_last_byte(builder, *place, bytes);
}

/// For `fread`, whose buffer is followed by two sizes, and for `read` and its kin, which have one.
void mark_reading_call(CallBase& call, bool counts_items, InnerMembers& members) {
  const unsigned buffer = counts_items ? 0 : 1;
  if (!has_pointer(call, buffer) || !has_size(call, buffer + 1) || !has_size(call, 2)) return;
  Value* pointer = call.getArgOperand(buffer);
  const std::optional<ArrayPlace> place = place_of(pointer, members);
  if (!place || isa<GlobalVariable>(pointer) || !call.getType()->isIntegerTy()) return;
  Value* item_size = counts_items ? call.getArgOperand(1) : nullptr;
  if (spans_on_purpose(*place, call.getArgOperand(2)) && (!counts_items || isa<Constant>(item_size))) return;
  Builder builder(&call);
  Value* count = size_returned(builder, call);
  mark_last_byte(builder, *place, counts_items ? builder.CreateMul(count, item_size) : count);
}

/// Takes the next conversion that has an argument off the front of a format of `scanf`. Empty at its end.
StringRef take_conversion(StringRef& format) {
  for (;;) {
    format = format.drop_until([](char each) { return each == '%'; });
    std::size_t last = format.find_first_not_of("*0123456789hlLjztm", 1);
    if (last == StringRef::npos) return "";
    // A set may start with `]`.
    if (format[last] == '[') last = format.find(']', last + (format.substr(last).starts_with("[^") ? 3 : 2));
    if (last == StringRef::npos) return "";
    const StringRef conversion = format.slice(1, last + 1);
    format = format.drop_front(last + 1);
    if (conversion != "%" && !conversion.starts_with("*")) return conversion;
  }
}

void mark_scanned_strings(CallBase& call, unsigned format_position, InnerMembers& members) {
  StringRef format;
  if (!has_pointer(call, format_position) || !call.getType()->isIntegerTy()) return;
  if (!getConstantStringInfo(call.getArgOperand(format_position), format)) return;
  std::uint64_t assigned_before = 0;
  for (Value* pointer : drop_begin(call.args(), format_position + 1)) {
    StringRef conversion = take_conversion(format);
    std::uint64_t width = 0;
    const bool has_width = !conversion.consumeInteger(10, width);
    const bool is_string = conversion == "s" || conversion.starts_with("[");
    std::optional<ArrayPlace> place = is_string ? place_of(pointer, members) : std::nullopt;
    if (place && !(has_width && has_room(*place, width + 1))) {
      place->is_whole = false;
      Builder builder(&call);
      Value* is_assigned =
          builder.CreateICmpUGT(size_returned(builder, call), builder.getInt64(assigned_before));
      mark_last_byte(builder, *place, size_of_string_if(builder, is_assigned, pointer));
    }
    if (!conversion.ends_with("n")) ++assigned_before;
  }
}

void mark_library_call(CallBase& call, InnerMembers& members) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.isMustTailCall()) return;
  StringRef name = callee->getName();
  name.consume_front(model_prefix);
  // glibc has a symbol for each standard of C.
  if (!name.consume_front("__isoc99_")) name.consume_front("__isoc23_");
  if (is_contained({"scanf", "sscanf", "fscanf"}, name))
    mark_scanned_strings(call, name == "scanf" ? 0 : 1, members);
  else if (is_contained({"fread", "read", "pread", "pread64", "recv"}, name))
    mark_reading_call(call, name == "fread", members);
  else
    mark_string_call(call, name, members);
}

}  // namespace

void mark_member_copies(Function& function, SiteTable& sites, InnerMembers& members) {
  for (CallBase* call : all<CallBase>(function)) {
    if (!sites.is_user_code(*call)) continue;
    if (auto* copy = dyn_cast<MemTransferInst>(call)) mark_bulk_operand(*copy, copy->getRawSource(), members);
    if (auto* bulk = dyn_cast<MemIntrinsic>(call))
      mark_bulk_operand(*bulk, bulk->getRawDest(), members);
    else
      mark_library_call(*call, members);
  }
}

}  // namespace heddle::instrument
