// The runtime knows only scalars, and accesses of at most a word.
//
//   %c = add <2 x i32> %a, %b   =>   %c = < add %a[0], %b[0],  add %a[1], %b[1] >
//   %w = load i128, %p          =>   %w = zext (load i64, %p) | zext (load i64, %p + 8) << 64
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

unsigned lane_count(const Value* value) {
  auto* vector = dyn_cast<FixedVectorType>(value->getType());
  return vector != nullptr ? vector->getNumElements() : 0;
}

/// Lays `parts` end to end, lowest first, and cuts that into `count` integers of `width` bits.
Values regroup(Builder& builder, ArrayRef<Value*> parts, unsigned width, unsigned count) {
  Values groups(count, nullptr);
  unsigned position = 0;
  for (Value* part : parts) {
    Value* bits = to_bits(builder, part);
    for (unsigned used = 0; used < width_of(bits) && position < width * count;) {
      const unsigned offset = position % width;
      const unsigned size = std::min(width_of(bits) - used, width - offset);
      Value* unused = used == 0 ? bits : builder.CreateLShr(bits, used);
      Value* piece = builder.CreateTrunc(unused, builder.getIntNTy(size));
      piece = builder.CreateZExt(piece, builder.getIntNTy(width));
      Value*& group = groups[position / width];
      group = offset == 0 ? piece : builder.CreateOr(group, builder.CreateShl(piece, offset));
      used += size;
      position += size;
    }
  }
  return groups;
}

/// The scalar or vector of `type` that has the bits of `parts`.
Value* reinterpret(Builder& builder, ArrayRef<Value*> parts, Type* type) {
  const SmallVector<Type*, 4> lanes = scalar_types(type);
  Values scalars = regroup(builder, parts, width_of(lanes.front()), lanes.size());
  for (Value*& scalar : scalars) scalar = from_bits(builder, scalar, lanes.front());
  return assemble(builder, type, scalars);
}

bool is_lanewise(const Instruction& instruction) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    return isTriviallyVectorizable(call->getIntrinsicID());
  }
  return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, GetElementPtrInst>(instruction);
}

Value* one_lane(Builder& builder, Instruction& instruction, unsigned lane) {
  auto* call = dyn_cast<IntrinsicInst>(&instruction);
  Values operands(call != nullptr ? call->args() : instruction.operands());
  for (Value*& operand : operands) {
    if (lane_count(operand) != 0) operand = builder.CreateExtractElement(operand, lane);
  }
  Type* type = instruction.getType()->getScalarType();
  if (call != nullptr) return builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
  Instruction* copy = instruction.clone();
  copy->mutateType(type);
  for (unsigned i = 0; i < operands.size(); ++i) copy->setOperand(i, operands[i]);
  return builder.Insert(copy);
}

Value* shuffle(Builder& builder, ShuffleVectorInst& instruction) {
  Values sources = flatten(builder, instruction.getOperand(0));
  sources.append(flatten(builder, instruction.getOperand(1)));
  Values lanes;
  for (const int source : instruction.getShuffleMask()) {
    lanes.push_back(source < 0 ? Constant::getNullValue(sources.front()->getType()) : sources[source]);
  }
  return assemble(builder, instruction.getType(), lanes);
}

/// An `extractelement` or `insertelement` as one `select` for each lane. Null if its index is a constant
/// within the vector.
Value* choose_lane(Builder& builder, Instruction& instruction) {
  Value* vector = instruction.getOperand(0);
  Value* wanted = instruction.getOperand(instruction.getNumOperands() - 1);
  auto* fixed = dyn_cast<ConstantInt>(wanted);
  if (fixed != nullptr && fixed->getValue().ult(lane_count(vector))) return nullptr;
  Values lanes = flatten(builder, vector);
  const auto is_wanted = [&](unsigned lane) {
    return builder.CreateICmpEQ(wanted, ConstantInt::get(wanted->getType(), lane));
  };
  if (isa<InsertElementInst>(instruction)) {
    for (unsigned i = 0; i < lanes.size(); ++i) {
      lanes[i] = builder.CreateSelect(is_wanted(i), instruction.getOperand(1), lanes[i]);
    }
    return assemble(builder, instruction.getType(), lanes);
  }
  Value* chosen = lanes.front();
  for (unsigned i = 1; i < lanes.size(); ++i) chosen = builder.CreateSelect(is_wanted(i), lanes[i], chosen);
  return chosen;
}

/// One step of a reduction; null if `id` is not one that is known.
Value* combine(Builder& builder, Intrinsic::ID id, Value* a, Value* b) {
  switch (id) {
    case Intrinsic::vector_reduce_add: return builder.CreateAdd(a, b);
    case Intrinsic::vector_reduce_mul: return builder.CreateMul(a, b);
    case Intrinsic::vector_reduce_and: return builder.CreateAnd(a, b);
    case Intrinsic::vector_reduce_or: return builder.CreateOr(a, b);
    case Intrinsic::vector_reduce_xor: return builder.CreateXor(a, b);
    case Intrinsic::vector_reduce_fadd: return builder.CreateFAdd(a, b);
    case Intrinsic::vector_reduce_fmul: return builder.CreateFMul(a, b);
    case Intrinsic::vector_reduce_smax: return builder.CreateBinaryIntrinsic(Intrinsic::smax, a, b);
    case Intrinsic::vector_reduce_smin: return builder.CreateBinaryIntrinsic(Intrinsic::smin, a, b);
    case Intrinsic::vector_reduce_umax: return builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
    case Intrinsic::vector_reduce_umin: return builder.CreateBinaryIntrinsic(Intrinsic::umin, a, b);
    case Intrinsic::vector_reduce_fmax: return builder.CreateMaxNum(a, b);
    case Intrinsic::vector_reduce_fmin: return builder.CreateMinNum(a, b);
    default: return nullptr;
  }
}

Value* reduce(Builder& builder, IntrinsicInst& call) {
  if (!call.getCalledFunction()->getName().starts_with("llvm.vector.reduce.")) return nullptr;
  Values lanes;
  for (Value* argument : call.args()) lanes.append(flatten(builder, argument));
  Value* result = lanes.front();
  for (Value* lane : drop_begin(lanes)) {
    if (result != nullptr) result = combine(builder, call.getIntrinsicID(), result, lane);
  }
  return result;
}

/// Null if the instruction needs no change.
Value* without_vectors(Builder& builder, Instruction& instruction) {
  const auto is_vector = [](const Value* value) { return lane_count(value) != 0; };
  if (!is_vector(&instruction) && none_of(instruction.operands(), is_vector)) return nullptr;
  if (isa<BitCastInst>(instruction)) {
    return reinterpret(builder, flatten(builder, instruction.getOperand(0)), instruction.getType());
  }
  if (auto* mix = dyn_cast<ShuffleVectorInst>(&instruction)) return shuffle(builder, *mix);
  if (isa<ExtractElementInst, InsertElementInst>(instruction)) return choose_lane(builder, instruction);
  if (lane_count(&instruction) != 0 && is_lanewise(instruction)) {
    Values lanes;
    for (unsigned i = 0; i < lane_count(&instruction); ++i)
      lanes.push_back(one_lane(builder, instruction, i));
    return assemble(builder, instruction.getType(), lanes);
  }
  auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call != nullptr ? reduce(builder, *call) : nullptr;
}

/// Splits one load or store.
class AccessSplitter {
 public:
  AccessSplitter(Instruction& access, Builder& builder)
      : builder_(builder),
        layout_(access.getDataLayout()),
        address_(getLoadStorePointerOperand(&access)),
        is_volatile_(access.isVolatile()) {}

  static bool is_simple(Type* type) {
    return !type->isVectorTy() && !type->isAggregateType() && width_of(type) <= word_bits &&
           width_of(type) % 8 == 0;
  }

  Value* load(Type* type, std::uint64_t offset) {
    if (is_simple(type)) return builder_.CreateAlignedLoad(type, at(offset), Align(1), is_volatile_);
    Values parts;
    for (const auto& [part, start] : parts_of(type)) {
      Value* value = load(part, offset + start);
      parts.append(is_packed(type) ? Values{value} : flatten(builder_, value));
    }
    return is_packed(type) ? reinterpret(builder_, parts, type) : assemble(builder_, type, parts);
  }

  void store(Value* value, std::uint64_t offset) {
    Type* type = value->getType();
    if (is_simple(type)) {
      builder_.CreateAlignedStore(value, at(offset), Align(1), is_volatile_);
      return;
    }
    const auto parts = parts_of(type);
    const Values words =
        is_packed(type) ? regroup(builder_, flatten(builder_, value), word_bits, parts.size()) : Values{};
    const auto value_of_part = [&](unsigned i) {
      if (is_packed(type)) return builder_.CreateTrunc(words[i], parts[i].type);
      if (type->isVectorTy()) return builder_.CreateExtractElement(value, i);
      return builder_.CreateExtractValue(value, i);
    };
    for (unsigned i = 0; i < parts.size(); ++i) store(value_of_part(i), offset + parts[i].offset);
  }

 private:
  struct Part {
    Type* type;
    std::uint64_t offset;
  };

  /// A wide or odd scalar, or a vector of bits: in memory, it is cut into words.
  static bool is_packed(Type* type) { return !type->isAggregateType() && !is_simple(type->getScalarType()); }

  [[nodiscard]] SmallVector<Part> parts_of(Type* type) const {
    SmallVector<Part> parts;
    const std::uint64_t size = layout_.getTypeStoreSize(type);
    if (is_packed(type)) {
      for (std::uint64_t start = 0; start < size; start += word_bytes) {
        const std::uint64_t bytes = std::min<std::uint64_t>(word_bytes, size - start);
        parts.push_back({builder_.getIntNTy(8 * bytes), start});
      }
    } else if (auto* record = dyn_cast<StructType>(type)) {
      for (unsigned i = 0; i < record->getNumElements(); ++i) {
        parts.push_back({record->getElementType(i), layout_.getStructLayout(record)->getElementOffset(i)});
      }
    } else {
      Type* element = type->getContainedType(0);
      const std::uint64_t step =
          type->isArrayTy() ? layout_.getTypeAllocSize(element) : layout_.getTypeStoreSize(element);
      for (std::uint64_t start = 0; start < size; start += step) parts.push_back({element, start});
    }
    return parts;
  }

  Value* at(std::uint64_t offset) {
    return offset == 0 ? address_ : builder_.CreateConstGEP1_64(builder_.getInt8Ty(), address_, offset);
  }

  Builder& builder_;
  const DataLayout& layout_;
  Value* address_;
  bool is_volatile_;
};

/// `movaps` and its kin fault on an address that is not aligned, and the scalars that replace them would not.
void require_alignment(Builder& builder, Instruction& access) {
  constexpr std::uint64_t smallest_register = 16;
  const Align alignment = getLoadStoreAlignment(&access);
  Value* address = getLoadStorePointerOperand(&access);
  if (alignment < smallest_register || getKnownAlignment(address, access.getDataLayout()) >= alignment)
    return;
  Value* low_bits = builder.CreateAnd(to_bits(builder, address), alignment.value() - 1);
  insert_marker(builder, Marker::aligned, builder.getVoidTy(), low_bits);
}

void split_access(Builder& builder, Instruction& access) {
  Type* type = getLoadStoreType(&access);
  if (access.isAtomic() || AccessSplitter::is_simple(type)) return;
  if (type->isVectorTy()) require_alignment(builder, access);
  AccessSplitter splitter(access, builder);
  if (auto* store = dyn_cast<StoreInst>(&access)) {
    splitter.store(store->getValueOperand(), 0);
    store->eraseFromParent();
  } else {
    replace(access, splitter.load(type, 0));
  }
}

/// Makes a `switch` on more than a word switch on the number of the case that matches.
void narrow_switch(Builder& builder, SwitchInst& choice) {
  if (width_of(choice.getCondition()) <= word_bits) return;
  Value* matching = builder.getInt32(0);
  for (auto option : choice.cases()) {
    ConstantInt* number = builder.getInt32(option.getCaseIndex() + 1);
    Value* matches = builder.CreateICmpEQ(choice.getCondition(), option.getCaseValue());
    matching = builder.CreateSelect(matches, number, matching);
    option.setValue(number);
  }
  choice.setCondition(matching);
}

}  // namespace

void scalarize(Function& function) {
  for (Instruction* instruction : all(function)) {
    Builder builder(instruction);
    if (isa<LoadInst, StoreInst>(instruction)) {
      split_access(builder, *instruction);
    } else if (auto* choice = dyn_cast<SwitchInst>(instruction)) {
      narrow_switch(builder, *choice);
    } else if (Value* value = without_vectors(builder, *instruction)) {
      replace(*instruction, value);
    }
  }
}

}  // namespace heddle::instrument
