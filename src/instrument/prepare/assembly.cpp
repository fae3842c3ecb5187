// Lock-free C written before <stdatomic.h> has its atomics in assembly. This interprets such a statement
// over LLVM values, and keeps the result only if it understood every instruction:
//
//   asm("lock xaddl %1, %0" : "+m"(*p), "+q"(d))    becomes    %d.out = atomicrmw add ptr %p, i32 %d seq_cst
//
// Such code relies on the orders of x86, so each access gets `metadata::x86_order`.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsX86.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

constexpr AtomicOrdering locked = AtomicOrdering::SequentiallyConsistent;

/// A register or immediate with its name in `Lifter::registers_`, or memory.
struct Operand {
  std::string name;
  Value* address = nullptr;
  unsigned width = 0;
};

/// The processor's own count differs from run to run, so the runtime gives one from its clock.
Value* count_cycles(Builder& builder) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction("__heddle_cycle_count", builder.getInt64Ty()));
}

void replace_cycle_counter(CallInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  Builder builder(&call);
  if (id == Intrinsic::x86_rdtsc || id == Intrinsic::readcyclecounter)
    replace(call, count_cycles(builder));
  else if (id == Intrinsic::x86_rdtscp)
    replace(call, assemble(builder, call.getType(), Values{count_cycles(builder), builder.getInt32(0)}));
}

/// One name for `rax`, `eax`, `ax` and `al`, and so on for b, c and d.
std::string register_named(StringRef name) {
  if (name.size() == 3) name = name.drop_front();
  const bool is_known =
      name.size() == 2 && StringRef("abcd").contains(name[0]) && (name[1] == 'x' || name[1] == 'l');
  return is_known ? name.take_front().str() : "";
}

/// The width of `al`, `ax`, `eax` or `rax`, and of their likes.
unsigned width_of_register(StringRef name) {
  if (name.ends_with("l")) return 8;
  if (name.size() == 2) return 16;
  return name.starts_with("e") ? 32 : 64;
}

/// A condition code, such as `z` or `nc`, is kept as a register of this name.
std::string flag_named(StringRef condition) { return condition.str() + " flag"; }

/// The width that a mnemonic's suffix or an operand's modifier stands for; 0 if there is none.
unsigned width_of_suffix(StringRef suffix) {
  return StringSwitch<unsigned>(suffix)
      .Case("b", 8)
      .Case("w", 16)
      .Cases("l", "k", 32)
      .Case("q", 64)
      .Default(0);
}

/// None if the instruction is no fence.
std::optional<AtomicOrdering> fence_order(StringRef mnemonic, StringRef operands, bool is_locked) {
  // A locked instruction on the stack is the usual cheap spelling of `mfence`.
  if (mnemonic == "mfence" || (is_locked && operands.contains("sp)"))) return locked;
  if (mnemonic == "lfence") return AtomicOrdering::Acquire;
  return std::nullopt;
}

/// For a statement that is not understood. Its barrier still orders the accesses around it.
bool has_full_barrier(const InlineAsm& code) {
  SmallVector<StringRef> words;
  SplitString(code.getAsmString(), words, " \t\n;");
  return any_of(words,
                [](StringRef word) { return is_contained({"cpuid", "lock", "mfence", "serialize"}, word); });
}

/// Translates one `asm` statement. A member that returns `bool` says whether it understood its part.
class Lifter {
 public:
  explicit Lifter(CallInst& call) : call_(call), builder_(&call) {}

  /// On success, `result` is what replaces the statement's value.
  bool run(const InlineAsm& code, Value*& result) {
    if (code.getDialect() != InlineAsm::AD_ATT || !bind_operands(code)) return false;
    SmallVector<StringRef> statements;
    SplitString(code.getAsmString(), statements, ";\n");
    for (const StringRef statement : statements) {
      if (!lift_statement(statement.trim())) return false;
    }
    Values outputs;
    for (const auto& [name, type] : zip(outputs_, scalar_types(call_.getType()))) {
      Value* value = registers_.lookup(name);
      if (value == nullptr) return false;
      outputs.push_back(from_bits(builder_, value, type));
    }
    result = outputs.empty() ? nullptr : assemble(builder_, call_.getType(), outputs);
    return true;
  }

 private:
  /// The operand that a constraint such as `r`, `{ax}`, `{@ccz}` or `0` stands for.
  [[nodiscard]] Operand operand_for(StringRef constraint) const {
    unsigned tied = 0;
    if (to_integer(constraint, tied, 10) && tied < operands_.size()) return operands_[tied];
    if (constraint.consume_front("{@cc")) return {.name = flag_named(constraint.drop_back())};
    const std::string fixed = register_named(constraint.trim("{}"));
    return {.name = fixed.empty() ? "$" + std::to_string(operands_.size()) : fixed};
  }

  bool bind_operands(const InlineAsm& code) {
    const auto result_types = scalar_types(call_.getType());
    unsigned argument = 0;
    for (const InlineAsm::ConstraintInfo& constraint : code.ParseConstraints()) {
      if (constraint.Type == InlineAsm::isClobber) continue;
      Operand operand = operand_for(constraint.Codes.empty() ? "" : StringRef(constraint.Codes.front()));
      if (constraint.isIndirect) {
        operand.width = width_of(call_.getParamElementType(argument));
        operand.address = call_.getArgOperand(argument);
        ++argument;
      } else if (constraint.Type == InlineAsm::isOutput) {
        operand.width = width_of(result_types[outputs_.size()]);
        outputs_.push_back(operand.name);
      } else {
        Value* input = call_.getArgOperand(argument);
        ++argument;
        if (input->getType()->isVectorTy() || input->getType()->isAggregateType()) return false;
        operand.width = width_of(input);
        if (operand.address == nullptr) registers_[operand.name] = to_bits(builder_, input);
        if (input->getType()->isPointerTy()) pointers_[registers_[operand.name]] = input;
      }
      operands_.push_back(operand);
    }
    return outputs_.size() == result_types.size();
  }

  /// LLVM writes an immediate as `$$1`, a register as `%eax`, and the first operand as `$0` or `${0:k}`.
  std::optional<Operand> parse_operand(StringRef text) {
    if (text.consume_back(")")) return parse_memory_operand(text);
    std::int64_t immediate = 0;
    if (text.starts_with("$$") && to_integer(text.drop_front(2), immediate)) {
      registers_[text] = builder_.getInt64(immediate);
      return Operand{.name = text.str()};
    }
    if (text.consume_front("%")) {
      const std::string name = register_named(text);
      if (name.empty()) return std::nullopt;
      return Operand{.name = name, .width = width_of_register(text)};
    }
    if (!text.consume_front("$")) return std::nullopt;
    const auto [digits, modifier] = text.trim("{}").split(':');
    unsigned number = 0;
    if (!to_integer(digits, number, 10) || number >= operands_.size()) return std::nullopt;
    Operand operand = operands_[number];
    if (modifier.empty()) return operand;
    operand.width = width_of_suffix(modifier);
    if (operand.width == 0) return std::nullopt;
    return operand;
  }

  /// `text` is `displacement(base`.
  std::optional<Operand> parse_memory_operand(StringRef text) {
    const auto [displacement, inner] = text.split('(');
    const auto base = parse_operand(inner);
    if (!base) return std::nullopt;
    std::int64_t offset = 0;
    if (!displacement.empty() && !to_integer(displacement, offset)) return std::nullopt;
    Value* pointer = pointers_.lookup(registers_.lookup(base->name));
    if (pointer == nullptr) return std::nullopt;
    return Operand{.address = builder_.CreateConstGEP1_64(builder_.getInt8Ty(), pointer, offset)};
  }

  bool lift_statement(StringRef statement) {
    // A prefix may be a statement of its own, as in `lock; incl %0`.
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
    if (mnemonic == "rdtsc" || mnemonic == "rdtscp") {
      read_cycle_counter(/*with_processor=*/mnemonic == "rdtscp");
      return true;
    }
    if (mnemonic == "sfence") {
      builder_.CreateIntrinsic(Intrinsic::x86_sse_sfence, {}, {});
      return true;
    }
    if (mnemonic == "nop" || mnemonic.starts_with("prefetch")) return true;
    if (const std::optional<AtomicOrdering> order = fence_order(mnemonic, rest, was_locked)) {
      builder_.CreateFence(*order);
      return true;
    }
    SmallVector<StringRef> texts;
    rest.split(texts, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
    SmallVector<Operand> operands;
    for (const StringRef text : texts) {
      const auto operand = parse_operand(text.trim());
      if (!operand) return false;
      operands.push_back(*operand);
    }
    if (repeats || operands.empty()) return false;
    return lift_instruction(mnemonic, operands, was_locked);
  }

  void read_cycle_counter(bool with_processor) {
    constexpr unsigned half = word_bits / 2;
    Value* cycles = count_cycles(builder_);
    registers_[register_named("rax")] = builder_.CreateAnd(cycles, APInt::getLowBitsSet(word_bits, half));
    registers_[register_named("rdx")] = builder_.CreateLShr(cycles, half);
    if (with_processor) registers_[register_named("rcx")] = builder_.getInt64(0);
  }

  bool lift_instruction(StringRef mnemonic, SmallVector<Operand>& operands, bool is_locked) {
    if (mnemonic.consume_front("set"))
      return write(operands.front(), read({.name = flag_named(mnemonic)}, 8));
    if (mnemonic == "cmpxchg8b") return is_locked && compare_exchange_pair(operands.front(), 32);
    if (mnemonic == "cmpxchg16b") return is_locked && compare_exchange_pair(operands.front(), 64);

    // In AT&T syntax the destination comes last.
    Operand& source = operands.front();
    Operand& destination = operands.back();
    // The last letter of `sub` is no suffix.
    unsigned width = mnemonic == "sub" ? 0 : width_of_suffix(mnemonic.take_back());
    if (width != 0) mnemonic = mnemonic.drop_back();
    for (const Operand& operand : operands) {
      if (width == 0 && operand.address == nullptr) width = operand.width;
    }
    if (width == 0) width = destination.width;
    if (width < 8 || width > word_bits) return false;

    if (mnemonic == "mov") return operands.size() == 2 && write(destination, read(source, width));
    if (mnemonic == "xchg" && source.address != nullptr) std::swap(source, destination);
    const bool is_atomic = is_locked || mnemonic == "xchg";
    if (!is_atomic || destination.address == nullptr) return false;
    if (operands.size() == 1) return lift_unary(mnemonic, destination.address, builder_.getIntNTy(width));
    Value* value = read(source, width);
    if (value == nullptr) return false;
    return lift_binary(mnemonic, destination.address, value, source);
  }

  /// The locked instructions with one operand.
  bool lift_unary(StringRef mnemonic, Value* address, Type* type) {
    if (mnemonic == "not") {
      modify(AtomicRMWInst::Xor, address, Constant::getAllOnesValue(type));
      return true;
    }
    if (mnemonic != "inc" && mnemonic != "dec") return false;
    Value* step = ConstantInt::getSigned(type, mnemonic == "inc" ? 1 : -1);
    Value* old = modify(AtomicRMWInst::Add, address, step);
    set_flags(builder_.CreateAdd(old, step));
    return true;
  }

  /// The locked instructions with two operands. `operand` is the value of `source`.
  bool lift_binary(StringRef mnemonic, Value* address, Value* operand, const Operand& source) {
    if (mnemonic == "xchg") return write(source, modify(AtomicRMWInst::Xchg, address, operand));
    if (mnemonic == "cmpxchg") {
      Value* expected = read({.name = "a"}, width_of(operand));
      if (expected == nullptr) return false;
      return write({.name = "a"}, compare_exchange(address, expected, operand));
    }
    if (mnemonic == "bts" || mnemonic == "btr" || mnemonic == "btc") {
      change_bit(mnemonic, address, operand);
      return true;
    }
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
    // The carry is not computed, so a statement that goes on to read it is not understood.
    registers_.erase(flag_named("c"));
    registers_.erase(flag_named("nc"));
    set_flags(builder_.CreateBinOp(operation->second, old, operand));
    if (mnemonic == "xadd") return write(source, old);
    return true;
  }

  /// The bit's number may lie beyond the operand, in the string of bits that starts there.
  void change_bit(StringRef mnemonic, Value* address, Value* number) {
    const unsigned width = width_of(number);
    Value* word = builder_.CreateGEP(number->getType(), address, builder_.CreateAShr(number, Log2_32(width)));
    Value* bit = builder_.CreateShl(builder_.getIntN(width, 1), builder_.CreateAnd(number, width - 1));
    Value* old = nullptr;
    if (mnemonic == "btr") {
      old = modify(AtomicRMWInst::And, word, builder_.CreateNot(bit));
    } else {
      old = modify(mnemonic == "bts" ? AtomicRMWInst::Or : AtomicRMWInst::Xor, word, bit);
    }
    set_flag("c", builder_.CreateIsNotNull(builder_.CreateAnd(old, bit)));
  }

  Value* compare_exchange(Value* address, Value* expected, Value* desired) {
    Value* outcome = builder_.CreateAtomicCmpXchg(address, expected, desired, {}, locked, locked);
    for (const StringRef flag : {"z", "e"}) set_flag(flag, builder_.CreateExtractValue(outcome, 1));
    return builder_.CreateExtractValue(outcome, 0);
  }

  /// Compares with d:a and stores c:b. A wide load leaves d:a as it finds them, since any value will do.
  bool compare_exchange_pair(const Operand& operand, unsigned half) {
    if (operand.address == nullptr) return false;
    const auto pair = [&](const char* high, const char* low) {
      Value* upper = builder_.CreateShl(read_or_zero(high, half), half);
      return builder_.CreateOr(upper, read_or_zero(low, half));
    };
    Value* expected = pair("d", "a");
    Value* desired = pair("c", "b");
    Value* old = compare_exchange(operand.address, expected, desired);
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

  void set_flag(StringRef name, Value* value) {
    registers_[flag_named(name)] = value;
    registers_[flag_named("n" + name.str())] = builder_.CreateNot(value);
  }

  void set_flags(Value* result) {
    for (const StringRef flag : {"z", "e"}) set_flag(flag, builder_.CreateIsNull(result));
    set_flag("s", builder_.CreateIsNeg(result));
  }

  /// Null if a register holds nothing known.
  Value* read(const Operand& operand, unsigned width) {
    Type* type = builder_.getIntNTy(width);
    if (operand.address != nullptr) {
      LoadInst* load = builder_.CreateLoad(type, operand.address);
      load->setAtomic(AtomicOrdering::Acquire);
      return load;
    }
    Value* value = registers_.lookup(operand.name);
    if (value == nullptr && is_contained(outputs_, operand.name)) value = builder_.getInt64(0);
    if (value == nullptr) return nullptr;
    const bool is_immediate = isa<ConstantInt>(value) && width_of(value) > 1;
    return builder_.CreateIntCast(value, type, /*isSigned=*/is_immediate);
  }

  bool write(const Operand& operand, Value* value) {
    if (value == nullptr) return false;
    if (operand.address != nullptr) {
      builder_.CreateStore(value, operand.address)->setAtomic(AtomicOrdering::Release);
    } else {
      registers_[operand.name] = merged_into(operand.name, value);
    }
    return true;
  }

  /// A write of 8 or 16 bits leaves the rest of its register as it was.
  Value* merged_into(StringRef name, Value* part) {
    unsigned width = 0;
    for (const Operand& operand : operands_) {
      if (operand.name == name && operand.address == nullptr) width = std::max(width, operand.width);
    }
    if (width_of(part) >= std::min(width, 32U)) return part;
    Type* type = builder_.getIntNTy(width);
    Value* before = registers_.lookup(name);
    if (before == nullptr) before = builder_.getInt(APInt::getSplat(width, APInt(8, abi::fill)));
    const APInt rest = APInt::getBitsSetFrom(width, width_of(part));
    Value* kept = builder_.CreateAnd(builder_.CreateZExtOrTrunc(before, type), rest);
    return builder_.CreateOr(kept, builder_.CreateZExt(part, type));
  }

  CallInst& call_;
  Builder builder_;
  SmallVector<Operand> operands_;
  /// The registers that hold the statement's results.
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
    if (code == nullptr) {
      replace_cycle_counter(*call);
      continue;
    }
    const Instruction* before = call->getPrevNode();
    Value* result = nullptr;
    if (Lifter(*call).run(*code, result)) {
      for (Instruction* made = call->getPrevNode(); made != before; made = made->getPrevNode()) {
        if (made->isAtomic()) add_flag(*made, metadata::x86_order);
      }
      replace(*call, result);
    } else {
      // The statement stays, so the part of its translation that was made goes.
      while (call->getPrevNode() != before) call->getPrevNode()->eraseFromParent();
      if (has_full_barrier(*code)) Builder(call).CreateFence(locked);
    }
  }
}

}  // namespace heddle::instrument
