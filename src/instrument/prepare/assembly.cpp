// Lock-free C written before <stdatomic.h> has its atomics in assembly. This interprets such a statement
// over LLVM values, and keeps the result only if it understood every instruction:
//
//   asm("lock xaddl %1, %0" : "+m"(*p), "+q"(d))    becomes    %d.out = atomicrmw add ptr %p, i32 %d seq_cst
//
// On x86 every load acquires and every store releases, and such code relies on it.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsX86.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

constexpr AtomicOrdering locked = AtomicOrdering::SequentiallyConsistent;

/// An operand: a register or immediate with its name in `Machine::registers_`, or memory.
struct Place {
  std::string name;
  Value* address = nullptr;
  unsigned width = 0;
};

/// One name for `rax`, `eax`, `ax` and `al`, and so on for b, c and d.
std::string register_named(StringRef name) {
  if (name.size() == 3) name = name.drop_front();
  const bool is_known =
      name.size() == 2 && StringRef("abcd").contains(name[0]) && (name[1] == 'x' || name[1] == 'l');
  return is_known ? name.take_front().str() : "";
}

unsigned width_of_suffix(StringRef suffix) {
  return StringSwitch<unsigned>(suffix)
      .Case("b", 8)
      .Case("w", 16)
      .Cases("l", "k", 32)
      .Case("q", 64)
      .Default(0);
}

class Machine {
 public:
  explicit Machine(CallInst& call) : call_(call), builder_(&call) {}

  /// On success, `result` is what replaces the statement's value.
  bool run(const InlineAsm& code, Value*& result) {
    if (code.getDialect() != InlineAsm::AD_ATT || !bind_operands(code)) return false;
    SmallVector<StringRef> statements;
    SplitString(code.getAsmString(), statements, ";\n");
    if (!all_of(statements, [&](StringRef statement) { return execute(statement.trim()); })) return false;
    Values outputs;
    for (const auto& [place, type] : zip(outputs_, scalar_types(call_.getType()))) {
      Value* value = registers_.lookup(place);
      if (value == nullptr) return false;
      outputs.push_back(from_bits(builder_, value, type));
    }
    result = outputs.empty() ? nullptr : assemble(builder_, call_.getType(), outputs);
    return true;
  }

 private:
  bool bind_operands(const InlineAsm& code) {
    const auto result_types = scalar_types(call_.getType());
    unsigned argument = 0;
    for (const InlineAsm::ConstraintInfo& constraint : code.ParseConstraints()) {
      if (constraint.Type == InlineAsm::isClobber) continue;
      const StringRef letters = constraint.Codes.empty() ? "" : StringRef(constraint.Codes.front());
      Place place{.name = "$" + std::to_string(operands_.size())};
      if (letters.starts_with("{@cc")) place.name = letters.drop_front(4).drop_back().str() + " flag";
      if (const std::string fixed = register_named(letters.trim("{}")); !fixed.empty()) place.name = fixed;
      if (unsigned tied = 0; !letters.getAsInteger(10, tied) && tied < operands_.size())
        place = operands_[tied];
      if (constraint.isIndirect) {
        place.width = width_of(call_.getParamElementType(argument));
        place.address = call_.getArgOperand(argument++);
      } else if (constraint.Type == InlineAsm::isOutput) {
        place.width = width_of(result_types[outputs_.size()]);
        outputs_.push_back(place.name);
      } else {
        Value* input = call_.getArgOperand(argument++);
        if (input->getType()->isVectorTy() || input->getType()->isAggregateType()) return false;
        place.width = width_of(input);
        if (place.address == nullptr) registers_[place.name] = to_bits(builder_, input);
        if (input->getType()->isPointerTy()) pointers_[registers_[place.name]] = input;
      }
      operands_.push_back(place);
    }
    return outputs_.size() == result_types.size();
  }

  std::optional<Place> parse_operand(StringRef text) {
    if (text.consume_back(")")) {
      const auto [displacement, inner] = text.split('(');
      std::int64_t offset = 0;
      const auto base = parse_operand(inner);
      if (!base || (!displacement.empty() && displacement.getAsInteger(0, offset))) return std::nullopt;
      Value* pointer = pointers_.lookup(registers_.lookup(base->name));
      if (pointer == nullptr) return std::nullopt;
      return Place{.address = builder_.CreateConstGEP1_64(builder_.getInt8Ty(), pointer, offset)};
    }
    if (std::int64_t value = 0; text.starts_with("$$") && !text.drop_front(2).getAsInteger(0, value)) {
      registers_[text] = builder_.getInt64(value);
      return Place{.name = text.str()};
    }
    if (text.consume_front("%")) {
      const std::string name = register_named(text);
      const unsigned width = text.ends_with("l")     ? 8
                             : text.size() == 2      ? 16
                             : text.starts_with("e") ? 32
                                                     : 64;
      return name.empty() ? std::nullopt : std::optional(Place{.name = name, .width = width});
    }
    const auto [digits, modifier] = text.drop_front().trim("{}").split(':');
    unsigned number = 0;
    if (!text.starts_with("$") || digits.getAsInteger(10, number) || number >= operands_.size())
      return std::nullopt;
    Place place = operands_[number];
    if (!modifier.empty()) place.width = width_of_suffix(modifier);
    return modifier.empty() || place.width != 0 ? std::optional(place) : std::nullopt;
  }

  bool execute(StringRef statement) {
    if (statement.consume_front("lock")) is_locked_ = true;
    if (statement.consume_front("rep")) repeats_ = true;
    const auto [mnemonic, rest] = getToken(statement);
    if (mnemonic.empty() || mnemonic.starts_with("#")) return true;
    const bool was_locked = std::exchange(is_locked_, false);
    const bool repeats = std::exchange(repeats_, false);
    if (mnemonic == "pause" || (mnemonic == "nop" && repeats)) {
      builder_.CreateIntrinsic(Intrinsic::x86_sse2_pause, {}, {});
      return true;
    }
    if (mnemonic == "nop" || mnemonic.starts_with("prefetch")) return true;
    // A locked instruction on the stack is the usual cheap spelling of `mfence`.
    if (mnemonic == "mfence" || (was_locked && rest.contains("sp)"))) return fence(locked);
    if (mnemonic == "lfence") return fence(AtomicOrdering::Acquire);
    if (mnemonic == "sfence") return fence(AtomicOrdering::Release);
    SmallVector<StringRef> texts;
    rest.split(texts, ',', -1, false);
    SmallVector<Place> places;
    for (const StringRef text : texts) {
      const auto place = parse_operand(text.trim());
      if (!place) return false;
      places.push_back(*place);
    }
    return !repeats && !places.empty() && execute(mnemonic, places, was_locked);
  }

  bool execute(StringRef mnemonic, SmallVector<Place>& places, bool is_locked) {
    if (mnemonic.consume_front("set"))
      return write(places.front(), read({.name = mnemonic.str() + " flag"}, 8));
    if (mnemonic == "cmpxchg8b") return is_locked && compare_exchange_pair(places.front(), 32);
    if (mnemonic == "cmpxchg16b") return is_locked && compare_exchange_pair(places.front(), 64);
    unsigned width = mnemonic == "sub" ? 0 : width_of_suffix(mnemonic.take_back());
    if (width != 0) mnemonic = mnemonic.drop_back();
    for (const Place& place : places) {
      if (width == 0 && place.address == nullptr) width = place.width;
    }
    if (width == 0) width = places.back().width;
    if (width < 8 || width > 64) return false;
    if (mnemonic == "mov") return places.size() == 2 && write(places[1], read(places[0], width));
    if (mnemonic == "xchg" && places.front().address != nullptr) std::swap(places.front(), places.back());
    if ((!is_locked && mnemonic != "xchg") || places.back().address == nullptr) return false;
    if (places.size() == 1) return update(mnemonic, places.front().address, builder_.getIntNTy(width));
    Value* operand = read(places.front(), width);
    return operand != nullptr && update(mnemonic, places.back().address, operand, places.front());
  }

  /// The locked instructions with one operand.
  bool update(StringRef mnemonic, Value* address, Type* type) {
    if (mnemonic == "not")
      return modify(AtomicRMWInst::Xor, address, Constant::getAllOnesValue(type)) != nullptr;
    if (mnemonic != "inc" && mnemonic != "dec") return false;
    Value* step = ConstantInt::getSigned(type, mnemonic == "inc" ? 1 : -1);
    return set_flags(builder_.CreateAdd(modify(AtomicRMWInst::Add, address, step), step));
  }

  bool update(StringRef mnemonic, Value* address, Value* operand, const Place& source) {
    if (mnemonic == "xchg") return write(source, modify(AtomicRMWInst::Xchg, address, operand));
    if (mnemonic == "cmpxchg") {
      Value* expected = read({.name = "a"}, width_of(operand));
      return expected != nullptr && write({.name = "a"}, compare_exchange(address, expected, operand));
    }
    if (mnemonic == "bts" || mnemonic == "btr" || mnemonic == "btc")
      return change_bit(mnemonic, address, operand);
    using Pair = std::pair<AtomicRMWInst::BinOp, Instruction::BinaryOps>;
    const auto operation = StringSwitch<std::optional<Pair>>(mnemonic)
                               .Cases("add", "xadd", Pair{AtomicRMWInst::Add, Instruction::Add})
                               .Case("sub", Pair{AtomicRMWInst::Sub, Instruction::Sub})
                               .Case("and", Pair{AtomicRMWInst::And, Instruction::And})
                               .Case("or", Pair{AtomicRMWInst::Or, Instruction::Or})
                               .Case("xor", Pair{AtomicRMWInst::Xor, Instruction::Xor})
                               .Default(std::nullopt);
    if (!operation) return false;
    Value* old = modify(operation->first, address, operand);
    registers_.erase("c flag");
    registers_.erase("nc flag");
    return set_flags(builder_.CreateBinOp(operation->second, old, operand)) &&
           (mnemonic != "xadd" || write(source, old));
  }

  /// The bit's number may lie beyond the operand, in the string of bits that starts there.
  bool change_bit(StringRef mnemonic, Value* address, Value* number) {
    const unsigned width = width_of(number);
    Value* word = builder_.CreateGEP(number->getType(), address, builder_.CreateAShr(number, Log2_32(width)));
    Value* bit = builder_.CreateShl(builder_.getIntN(width, 1), builder_.CreateAnd(number, width - 1));
    Value* old = mnemonic == "btr"
                     ? modify(AtomicRMWInst::And, word, builder_.CreateNot(bit))
                     : modify(mnemonic == "bts" ? AtomicRMWInst::Or : AtomicRMWInst::Xor, word, bit);
    set_flag("c", builder_.CreateIsNotNull(builder_.CreateAnd(old, bit)));
    return true;
  }

  Value* compare_exchange(Value* address, Value* expected, Value* desired) {
    Value* outcome = builder_.CreateAtomicCmpXchg(address, expected, desired, {}, locked, locked);
    for (const StringRef flag : {"z", "e"}) set_flag(flag, builder_.CreateExtractValue(outcome, 1));
    return builder_.CreateExtractValue(outcome, 0);
  }

  /// Compares with d:a and stores c:b. A wide load leaves d:a as it finds them, since any value will do.
  bool compare_exchange_pair(const Place& place, unsigned half) {
    if (place.address == nullptr) return false;
    const auto pair = [&](const char* high, const char* low) {
      Value* upper = builder_.CreateShl(read_or_zero(high, half), half);
      return builder_.CreateOr(upper, read_or_zero(low, half));
    };
    Value* expected = pair("d", "a");
    Value* old = compare_exchange(place.address, expected, pair("c", "b"));
    registers_["a"] = builder_.CreateTrunc(old, builder_.getIntNTy(half));
    registers_["d"] = builder_.CreateTrunc(builder_.CreateLShr(old, half), builder_.getIntNTy(half));
    return true;
  }

  Value* read_or_zero(const char* name, unsigned half) {
    Value* value = read({.name = name}, half);
    return value != nullptr ? builder_.CreateZExt(value, builder_.getIntNTy(2 * half))
                            : builder_.getIntN(2 * half, 0);
  }

  Value* modify(AtomicRMWInst::BinOp operation, Value* address, Value* operand) {
    return builder_.CreateAtomicRMW(operation, address, operand, {}, locked);
  }

  bool fence(AtomicOrdering order) { return builder_.CreateFence(order) != nullptr; }

  void set_flag(StringRef name, Value* value) {
    registers_[name.str() + " flag"] = value;
    registers_["n" + name.str() + " flag"] = builder_.CreateNot(value);
  }

  bool set_flags(Value* result) {
    for (const StringRef flag : {"z", "e"}) set_flag(flag, builder_.CreateIsNull(result));
    set_flag("s", builder_.CreateIsNeg(result));
    return true;
  }

  /// Null if a register holds nothing known.
  Value* read(const Place& place, unsigned width) {
    Type* type = builder_.getIntNTy(width);
    if (place.address != nullptr) {
      LoadInst* load = builder_.CreateLoad(type, place.address);
      load->setAtomic(AtomicOrdering::Acquire);
      return load;
    }
    Value* value = registers_.lookup(place.name);
    if (value == nullptr && is_contained(outputs_, place.name)) value = builder_.getInt64(0);
    if (value == nullptr) return nullptr;
    return builder_.CreateIntCast(value, type, isa<ConstantInt>(value) && width_of(value) > 1);
  }

  bool write(const Place& place, Value* value) {
    if (value == nullptr) return false;
    if (place.address != nullptr) {
      builder_.CreateStore(value, place.address)->setAtomic(AtomicOrdering::Release);
    } else {
      registers_[place.name] = value;
    }
    return true;
  }

  CallInst& call_;
  Builder builder_;
  SmallVector<Place> operands_;
  SmallVector<std::string> outputs_;
  StringMap<Value*> registers_;
  /// The pointers that register values were made from.
  DenseMap<Value*, Value*> pointers_;
  bool is_locked_ = false;
  bool repeats_ = false;
};

}  // namespace

void lift_assembly(Function& function) {
  for (CallInst* call : all<CallInst>(function)) {
    auto* code = dyn_cast<InlineAsm>(call->getCalledOperand());
    if (code == nullptr) continue;
    const Instruction* before = call->getPrevNode();
    if (Value* result = nullptr; Machine(*call).run(*code, result)) {
      replace(*call, result);
    } else {
      while (call->getPrevNode() != before) call->getPrevNode()->eraseFromParent();
    }
  }
}

}  // namespace heddle::instrument
