#include "instrument/emit/expressions.hpp"

#include <llvm/ADT/MapVector.h>

#include "trace/evaluate.hpp"

namespace heddle::instrument {
namespace {

std::optional<Op> binary_op(unsigned opcode) {
  switch (opcode) {
    case Instruction::Add: return Op::add;
    case Instruction::Sub: return Op::sub;
    case Instruction::Mul: return Op::mul;
    case Instruction::UDiv: return Op::udiv;
    case Instruction::SDiv: return Op::sdiv;
    case Instruction::URem: return Op::urem;
    case Instruction::SRem: return Op::srem;
    case Instruction::And: return Op::bit_and;
    case Instruction::Or: return Op::bit_or;
    case Instruction::Xor: return Op::bit_xor;
    case Instruction::Shl: return Op::shl;
    case Instruction::LShr: return Op::lshr;
    case Instruction::AShr: return Op::ashr;
    case Instruction::FAdd: return Op::fadd;
    case Instruction::FSub: return Op::fsub;
    case Instruction::FMul: return Op::fmul;
    case Instruction::FDiv: return Op::fdiv;
    default: return std::nullopt;
  }
}

struct UnaryOp {
  Op op;
  Rounding rounding = Rounding::nearest_even;
};

std::optional<UnaryOp> intrinsic_op(Intrinsic::ID id) {
  switch (id) {
    case Intrinsic::sqrt: return UnaryOp{Op::fsqrt};
    case Intrinsic::nearbyint:
    case Intrinsic::rint:
    case Intrinsic::roundeven: return UnaryOp{Op::fround};
    case Intrinsic::round: return UnaryOp{Op::fround, Rounding::nearest_away};
    case Intrinsic::ceil: return UnaryOp{Op::fround, Rounding::up};
    case Intrinsic::floor: return UnaryOp{Op::fround, Rounding::down};
    case Intrinsic::trunc: return UnaryOp{Op::fround, Rounding::toward_zero};
    case Intrinsic::fptosi_sat: return UnaryOp{Op::to_signed};
    case Intrinsic::fptoui_sat: return UnaryOp{Op::to_unsigned};
    default: return std::nullopt;
  }
}

bool can_compute_with(Type* type) {
  return type->isFloatTy() || type->isDoubleTy() || (type->isIntOrPtrTy() && width_of(type) <= max_width);
}

std::uint32_t shape(Op op, unsigned width, unsigned operand_width, unsigned low = 0) {
  return std::bit_cast<abi::Shape>(Shape{op, static_cast<std::uint8_t>(width),
                                         static_cast<std::uint8_t>(operand_width),
                                         static_cast<std::uint8_t>(low)});
}

/// Where the scalars of a part start among those of the whole.
unsigned first_scalar(Type* whole, ArrayRef<unsigned> path) {
  unsigned position = 0;
  for (const unsigned step : path) {
    for (unsigned i = 0; i < step; ++i)
      position += scalar_types(GetElementPtrInst::getTypeAtIndex(whole, i)).size();
    whole = GetElementPtrInst::getTypeAtIndex(whole, step);
  }
  return position;
}

}  // namespace

bool Expressions::only_moves(const Instruction& instruction) {
  if (const auto* cast = dyn_cast<CastInst>(&instruction)) {
    return cast->isNoopCast(instruction.getDataLayout()) || isa<AddrSpaceCastInst>(cast);
  }
  if (const auto* part = dyn_cast<GetElementPtrInst>(&instruction)) return part->hasAllZeroIndices();
  return isa<ExtractValueInst, InsertValueInst, ExtractElementInst, InsertElementInst, FreezeInst>(
      instruction);
}

bool Expressions::can_express(const Instruction& instruction) {
  if (only_moves(instruction)) return true;
  if (isa<SelectInst>(instruction) || instruction.getOpcode() == Instruction::FNeg) {
    return all_of(scalar_types(instruction.getType()),
                  [](Type* type) { return width_of(type) <= max_width; });
  }
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  const bool is_known = isa<CmpInst, CastInst, GetElementPtrInst>(instruction) ||
                        binary_op(instruction.getOpcode()).has_value() ||
                        (call != nullptr && intrinsic_op(call->getIntrinsicID()).has_value());
  return is_known && can_compute_with(instruction.getType()) &&
         all_of(instruction.operands(),
                [](const Value* operand) { return can_compute_with(operand->getType()); });
}

Values Expressions::shadows_of(Value* value) {
  if (const auto found = known_.find(value); found != known_.end()) return found->second;
  if (isa<Constant>(value)) return Values(scalar_types(value->getType()).size(), emitter_.no_shadow());
  Values shadows = derive(*cast<Instruction>(value));
  known_[value] = shadows;
  return shadows;
}

Values Expressions::derive(Instruction& instruction) {
  if (only_moves(instruction)) return move(instruction);
  if (auto* choice = dyn_cast<SelectInst>(&instruction)) return select(*choice);
  if (auto* comparison = dyn_cast<CmpInst>(&instruction)) return {compare(*comparison)};
  if (auto* part = dyn_cast<GetElementPtrInst>(&instruction)) return {offset_pointer(*part)};
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return {intrinsic(*call)};
  if (isa<CastInst>(instruction)) return {convert(instruction)};
  const Shadowed a = shadowed(instruction.getOperand(0));
  if (instruction.getOpcode() == Instruction::FNeg) {
    const Shadowed sign_bit = shadowed(emitter_.getInt(APInt::getSignMask(width_of(a.value))));
    return {binary(Op::bit_xor, a, sign_bit)};
  }
  const Shadowed b = shadowed(instruction.getOperand(1));
  return {binary(*binary_op(instruction.getOpcode()), a, b)};
}

Values Expressions::move(Instruction& instruction) {
  Value* whole = instruction.getOperand(0);
  Values shadows = shadows_of(whole);
  unsigned first = 0;
  if (auto* extract = dyn_cast<ExtractValueInst>(&instruction)) {
    first = first_scalar(whole->getType(), extract->getIndices());
  } else if (auto* insert = dyn_cast<InsertValueInst>(&instruction)) {
    first = first_scalar(whole->getType(), insert->getIndices());
  } else if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    first = cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1))->getZExtValue();
  }
  if (!isa<InsertValueInst, InsertElementInst>(instruction)) {
    return Values(ArrayRef(shadows).slice(first, scalar_types(instruction.getType()).size()));
  }
  copy(shadows_of(instruction.getOperand(1)), shadows.begin() + first);
  return shadows;
}

Values Expressions::select(SelectInst& instruction) {
  const Shadowed condition = shadowed(instruction.getCondition());
  Values shadows = shadows_of(instruction.getTrueValue());
  const Values false_shadows = shadows_of(instruction.getFalseValue());
  const Values true_values = flatten(emitter_, instruction.getTrueValue());
  const Values false_values = flatten(emitter_, instruction.getFalseValue());
  for (unsigned i = 0; i < shadows.size(); ++i) {
    const Shadowed a{true_values[i], shadows[i]};
    const Shadowed b{false_values[i], false_shadows[i]};
    if (Emitter::is_zero(condition.shadow)) {
      shadows[i] = emitter_.CreateSelect(condition.value, a.shadow, b.shadow);
      continue;
    }
    shadows[i] = if_symbolic({a, b, condition}, [&] {
      return emitter_.call(HEDDLE_HOOK(select),
                           {emitter_.getInt32(width_of(a.value)), condition.shadow, condition.value,
                            operand_shadow(a), a.value, operand_shadow(b), b.value});
    });
  }
  return shadows;
}

Value* Expressions::convert(Instruction& instruction) {
  const Shadowed a = shadowed(instruction.getOperand(0));
  const unsigned width = width_of(&instruction);
  switch (instruction.getOpcode()) {
    case Instruction::FPExt:
    case Instruction::FPTrunc: return unary(Op::fconvert, width, a);
    case Instruction::FPToSI: return unary(Op::to_signed, width, a);
    case Instruction::FPToUI: return unary(Op::to_unsigned, width, a);
    case Instruction::SIToFP: return unary(Op::from_signed, width, a);
    case Instruction::UIToFP: return unary(Op::from_unsigned, width, a);
    default: return resize(a, width, isa<SExtInst>(instruction));
  }
}

Value* Expressions::compare(CmpInst& instruction) {
  Shadowed a = shadowed(instruction.getOperand(0));
  Shadowed b = shadowed(instruction.getOperand(1));
  CmpInst::Predicate predicate = instruction.getPredicate();
  if (instruction.isFPPredicate()) return compare_floats(predicate, a, b);
  if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) {
    std::swap(a, b);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  switch (predicate) {
    case CmpInst::ICMP_EQ: return binary(Op::eq, a, b);
    case CmpInst::ICMP_NE: return binary(Op::ne, a, b);
    case CmpInst::ICMP_ULT: return binary(Op::ult, a, b);
    case CmpInst::ICMP_ULE: return binary(Op::ule, a, b);
    case CmpInst::ICMP_SLT: return binary(Op::slt, a, b);
    default: return binary(Op::sle, a, b);
  }
}

Value* Expressions::compare_floats(CmpInst::Predicate predicate, Shadowed a, Shadowed b) {
  const auto test = [&](CmpInst::Predicate simpler) {
    return Shadowed{emitter_.CreateFCmp(simpler, a.value, b.value), compare_floats(simpler, a, b)};
  };
  switch (predicate) {
    case CmpInst::FCMP_FALSE: return emitter_.no_shadow();
    case CmpInst::FCMP_OEQ: return binary(Op::feq, a, b);
    case CmpInst::FCMP_OLT: return binary(Op::flt, a, b);
    case CmpInst::FCMP_OLE: return binary(Op::fle, a, b);
    case CmpInst::FCMP_OGT: return binary(Op::flt, b, a);
    case CmpInst::FCMP_OGE: return binary(Op::fle, b, a);
    case CmpInst::FCMP_UNO: return binary(Op::funordered, a, b);
    case CmpInst::FCMP_ONE: {
      const Shadowed less = test(CmpInst::FCMP_OLT);
      const Shadowed greater = test(CmpInst::FCMP_OGT);
      return binary(Op::bit_or, less, greater);
    }
    default: {
      const Shadowed opposite = test(CmpInst::getInversePredicate(predicate));
      return binary(Op::bit_xor, opposite, shadowed(emitter_.getTrue()));
    }
  }
}

Value* Expressions::offset_pointer(GetElementPtrInst& instruction) {
  MapVector<Value*, APInt> scales;
  APInt fixed(word_bits, 0);
  instruction.collectOffset(instruction.getDataLayout(), word_bits, scales, fixed);
  Shadowed offset = shadowed(emitter_.getInt(fixed));
  for (const auto& [subscript, scale] : scales) {
    Shadowed step{emitter_.CreateSExtOrTrunc(subscript, emitter_.getInt64Ty()),
                  resize(shadowed(subscript), word_bits, /*is_signed=*/true)};
    if (!scale.isOne()) {
      const Shadowed factor = shadowed(emitter_.getInt(scale));
      step = {emitter_.CreateMul(step.value, factor.value), binary(Op::mul, step, factor)};
    }
    if (Emitter::is_zero(offset.value)) {
      offset = step;
    } else {
      offset = {emitter_.CreateAdd(step.value, offset.value), binary(Op::add, step, offset)};
    }
  }
  return binary(Op::add, shadowed(instruction.getPointerOperand()), offset);
}

Value* Expressions::intrinsic(IntrinsicInst& call) {
  const auto [op, rounding] = *intrinsic_op(call.getIntrinsicID());
  return unary(op, width_of(&call), shadowed(call.getArgOperand(0)), index(rounding));
}

Value* Expressions::resize(Shadowed a, unsigned width, bool is_signed) {
  if (width == width_of(a.value)) return a.shadow;
  if (width < width_of(a.value)) return unary(Op::extract, width, a);
  return unary(is_signed ? Op::sext : Op::zext, width, a);
}

Value* Expressions::unary(Op op, unsigned width, Shadowed a, unsigned low) {
  if (Emitter::is_zero(a.shadow)) return a.shadow;
  return emitter_.call(HEDDLE_HOOK(unary),
                       {emitter_.getInt32(shape(op, width, width_of(a.value), low)), a.shadow});
}

Value* Expressions::binary(Op op, Shadowed a, Shadowed b) {
  const unsigned width = width_of(a.value);
  Value* operation = emitter_.getInt32(shape(op, is_comparison(op) ? 1 : width, width));
  return if_symbolic({a, b}, [&] {
    return emitter_.call(HEDDLE_HOOK(binary),
                         {operation, operand_shadow(a), a.value, operand_shadow(b), b.value});
  });
}

Value* Expressions::if_symbolic(ArrayRef<Shadowed> operands, function_ref<Value*()> build) {
  Values shadows;
  for (const Shadowed& operand : operands) shadows.push_back(operand.shadow);
  if (all_of(shadows, Emitter::is_zero)) return emitter_.no_shadow();
  if (width_of(operands.front().value) <= word_bits) return build();
  const auto build_one = [&] { return Values{build()}; };
  return emitter_.if_rarely(emitter_.any(shadows), build_one, emitter_.no_shadow()).front();
}

Value* Expressions::operand_shadow(Shadowed scalar) {
  if (width_of(scalar.value) <= word_bits) return scalar.shadow;
  const auto ensure_shadow = [](Emitter& out, ArrayRef<Value*> arguments) {
    const auto [bits, shadow] = unpack<2>(arguments);
    const auto make = [&] {
      Value* high = out.CreateLShr(bits, word_bits);
      return Values{out.call(HEDDLE_HOOK(constant), {out.getInt32(width_of(bits)), bits, high})};
    };
    return out.if_rarely(out.CreateIsNull(shadow), make, shadow);
  };
  return emitter_.outlined("wide", {to_bits(emitter_, scalar.value), scalar.shadow}, ensure_shadow).front();
}

}  // namespace heddle::instrument
