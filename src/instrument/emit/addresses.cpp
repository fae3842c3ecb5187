#include "instrument/emit/addresses.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace heddle::instrument {
namespace {

/// The addresses of twins agree in the bits below this.
constexpr std::int64_t common_alignment = 64;

/// The pointer that the value is, or was converted from. Null if there is none.
Value* pointer_behind(Value* value) {
  if (auto* conversion = dyn_cast<PtrToIntInst>(value)) value = conversion->getPointerOperand();
  return value->getType()->isPointerTy() ? value : nullptr;
}

/// Whether the instruction finds the order of two pointers, or their distance.
bool orders_pointers(const Instruction& instruction) {
  const auto* comparison = dyn_cast<ICmpInst>(&instruction);
  const bool orders =
      comparison != nullptr ? comparison->isRelational() : instruction.getOpcode() == Instruction::Sub;
  return orders && pointer_behind(instruction.getOperand(0)) != nullptr &&
         pointer_behind(instruction.getOperand(1)) != nullptr;
}

/// The second operand, if that is a constant which has to do with low bits alone.
std::optional<std::int64_t> small_operand(const Instruction& instruction) {
  if (!isa<BinaryOperator>(instruction)) return std::nullopt;
  const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
  if (constant == nullptr) return std::nullopt;
  const APInt& value = constant->getValue();
  if (value.slt(-common_alignment) || value.sge(common_alignment)) return std::nullopt;
  return value.getSExtValue();
}

/// Whether the user's result is the same for all twins, or is a pointer again.
bool hides_address(const Instruction& user) {
  if (isa<IntToPtrInst>(user) || user.isAtomic() || orders_pointers(user)) return true;
  if (const auto* comparison = dyn_cast<ICmpInst>(&user)) return comparison->isEquality();
  const std::optional<std::int64_t> operand = small_operand(user);
  if (!operand || *operand < 0) return false;
  const bool tests_alignment = user.getOpcode() == Instruction::URem && isPowerOf2_64(*operand);
  return tests_alignment || user.getOpcode() == Instruction::And;
}

/// Whether the user's result is the same address, give or take a tag.
bool passes_address_on(const Instruction& user) {
  if (isa<PHINode, SelectInst, FreezeInst>(user)) return true;
  const bool may_tag =
      user.isBitwiseLogicOp() || user.getOpcode() == Instruction::Add || user.getOpcode() == Instruction::Sub;
  return may_tag && small_operand(user).has_value();
}

bool is_used_as_number(const PtrToIntInst& conversion) {
  SmallSetVector<const Instruction*, 8> copies;
  copies.insert(&conversion);
  for (std::size_t i = 0; i < copies.size(); i++) {
    for (const User* each : copies[i]->users()) {
      const auto& user = *cast<Instruction>(each);
      if (hides_address(user)) continue;
      if (!passes_address_on(user)) return true;
      copies.insert(&user);
    }
  }
  return false;
}

bool reads_thread_pointer(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr) return false;
  if (const auto* code = dyn_cast<InlineAsm>(call->getCalledOperand()))
    return StringRef(code->getAsmString()).contains("fs");
  return call->getIntrinsicID() == Intrinsic::thread_pointer ||
         call->getIntrinsicID() == Intrinsic::x86_rdfsbase_64;
}

Value* seeks_twins(Emitter& out) {
  Type* type = type_for<decltype(__heddle_seeks_twins)>(out.getContext());
  return out.CreateIsNotNull(out.setting("__heddle_seeks_twins", type));
}

void report_address(Emitter& emitter, Value* pointer) {
  emitter.fast_path("address", {pointer}, [](Emitter& out, ArrayRef<Value*> arguments) {
    out.if_rarely(seeks_twins(out), [&] { out.call(HEDDLE_HOOK(address), arguments); });
    return Values{};
  });
}

void report_order(Emitter& emitter, Value* first, Value* second) {
  if (isa<Constant>(first) || isa<Constant>(second)) return;
  if (getUnderlyingObject(first) == getUnderlyingObject(second)) return;
  emitter.fast_path("order", {first, second}, [](Emitter& out, ArrayRef<Value*> arguments) {
    Value* differing_bits = out.CreateXor(to_bits(out, arguments[0]), to_bits(out, arguments[1]));
    Value* are_apart = out.CreateICmpUGE(differing_bits, out.getInt64(abi::thread_memory_unit));
    out.if_rarely(out.CreateAnd(seeks_twins(out), are_apart),
                  [&] { out.call(HEDDLE_HOOK(order), arguments); });
    return Values{};
  });
}

bool is_ordinary_pointer(const Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == 0;
}

}  // namespace

void instrument_address_use(Emitter& emitter, Instruction& instruction) {
  if (orders_pointers(instruction)) {
    Value* first = pointer_behind(instruction.getOperand(0));
    Value* second = pointer_behind(instruction.getOperand(1));
    if (is_ordinary_pointer(first) && is_ordinary_pointer(second)) report_order(emitter, first, second);
  } else if (auto* conversion = dyn_cast<PtrToIntInst>(&instruction)) {
    Value* pointer = conversion->getPointerOperand();
    if (is_ordinary_pointer(pointer) && is_used_as_number(*conversion)) report_address(emitter, pointer);
  } else if (reads_thread_pointer(instruction)) {
    // Any thread-local address tells as much.
    report_address(emitter, emitter.in_calls(0));
  }
}

}  // namespace heddle::instrument
