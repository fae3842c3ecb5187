// Clang compiles `va_arg` to plain loads from the register save area and from the stack. The machine
// fills both, so the caller lists where each shadow belongs and the callee has the runtime put them there.
// The layout is that of the System V ABI for x86-64, sections 3.2.3 and 3.5.7.
#include "instrument/emit/calls.hpp"
#include "instrument/emit/memory.hpp"
#include "trace/expression.hpp"

namespace heddle::instrument {
namespace {

constexpr unsigned integer_area_end = 48;
constexpr unsigned register_area_end = 176;
constexpr unsigned va_list_size = 24;

class ArgumentLayout {
 public:
  /// The offset of the next argument, as in `abi::VariadicShadow` but counting the named ones on the stack.
  unsigned place(Type* type, bool in_memory, std::uint64_t size, Align alignment) {
    const unsigned slots = alignTo(size, 8);
    if (!in_memory && type->isIntOrPtrTy() && integer_ + slots <= integer_area_end) {
      return std::exchange(integer_, integer_ + slots);
    }
    if (!in_memory && !type->isIntOrPtrTy() && !type->isX86_FP80Ty() && size <= 16 &&
        vector_ < register_area_end) {
      return std::exchange(vector_, vector_ + 16);
    }
    stack_ = alignTo(stack_, alignment);
    return register_area_end + std::exchange(stack_, stack_ + slots);
  }
  [[nodiscard]] unsigned stack_bytes() const { return stack_; }

 private:
  unsigned integer_ = 0;
  unsigned vector_ = integer_area_end;
  unsigned stack_ = 0;
};

class ShadowList {
 public:
  ShadowList(Context& context, Value* site)
      : context_(context), out_(context.out), site_(site), count_(out_.getInt32(0)) {}

  void add(unsigned offset, Term term) {
    if (Emitter::is_zero(term.shadow)) return;
    const unsigned width = width_of(term.value);
    if (++candidates_ > abi::max_variadic || offset > UINT16_MAX || width % 8 != 0) {
      context_.concretize(site_, term, "a call with so many arguments");
      return;
    }
    using abi::VariadicShadow;
    Value* entry = out_.CreateGEP(ArrayType::get(out_.getInt8Ty(), sizeof(VariadicShadow)),
                                  out_.in_calls(offsetof(abi::Calls, variadic)), count_);
    out_.CreateStore(out_.getInt16(offset), out_.at(entry, offsetof(VariadicShadow, offset)));
    out_.CreateStore(out_.getInt16(width / 8), out_.at(entry, offsetof(VariadicShadow, size)));
    out_.CreateStore(term.shadow, out_.at(entry, offsetof(VariadicShadow, shadow)));
    count_ = out_.CreateAdd(count_, out_.CreateZExt(out_.any(term.shadow), out_.getInt32Ty()));
  }

  void add_memory(unsigned offset, Value* address, std::uint64_t size) {
    for (std::uint64_t start = 0; start < size; start += 8) {
      const std::uint64_t bytes = std::min<std::uint64_t>(8, size - start);
      Value* loaded = out_.call(HEDDLE_HOOK(load), {site_, out_.at(address, start), out_.no_shadow(),
                                                    out_.getInt64(bytes), address});
      add(offset + start, {out_.CreateTrunc(out_.CreateExtractValue(loaded, 0), out_.getIntNTy(8 * bytes)),
                           out_.CreateTrunc(out_.CreateExtractValue(loaded, 1), out_.getInt32Ty())});
    }
  }

  void finish(unsigned stack_bytes) {
    out_.CreateStore(count_, out_.in_calls(offsetof(abi::Calls, variadic_count)));
    out_.CreateStore(out_.getInt32(stack_bytes), out_.in_calls(offsetof(abi::Calls, variadic_stack_bytes)));
  }

 private:
  Context& context_;
  Emitter& out_;
  Value* site_;
  Value* count_;
  unsigned candidates_ = 0;
};

Value* new_va_list(Context& context) {
  return new_local(context.function, ArrayType::get(context.out.getInt8Ty(), va_list_size), Align(16));
}

}  // namespace

void pass_variadic(Context& context, CallBase& call, Value* site) {
  const DataLayout& data = call.getDataLayout();
  ArgumentLayout layout;
  ShadowList list(context, site);
  unsigned named_stack_bytes = 0;
  for (const auto [i, argument] : enumerate(call.args())) {
    const bool in_memory = call.isByValArgument(i);
    Type* type = in_memory ? call.getParamByValType(i) : argument->getType();
    const std::uint64_t size = data.getTypeAllocSize(type);
    unsigned offset =
        layout.place(type, in_memory, size, call.getParamAlign(i).value_or(data.getABITypeAlign(type)));
    if (i < call.getFunctionType()->getNumParams()) {
      named_stack_bytes = layout.stack_bytes();
      continue;
    }
    if (offset >= register_area_end) offset -= named_stack_bytes;
    if (in_memory) {
      list.add_memory(offset, argument, size);
      continue;
    }
    for (const auto [value, shadow] : zip(flatten(context.out, argument), context.shadows.of(argument))) {
      list.add(offset, {value, shadow});
      offset += width_of(value) / 8;
    }
  }
  list.finish(layout.stack_bytes() - named_stack_bytes);
}

void receive_variadic(Context& context, Value* took_arguments) {
  if (all<VAStartInst>(context.function).empty()) return;
  Emitter& out = context.out;
  Value* list = new_va_list(context);
  out.CreateIntrinsic(Intrinsic::vastart, out.getPtrTy(), list);
  out.call(HEDDLE_HOOK(variadic), {list, took_arguments});
}

void instrument_va_list(Context& context, IntrinsicInst& call) {
  Emitter& out = context.out;
  Term source{nullptr, out.no_shadow()};
  if (isa<VACopyInst>(call)) {
    source = context.shadows.term(call.getArgOperand(1));
  } else {
    source.value = new_va_list(context);
    out.CreateIntrinsic(Intrinsic::vastart, out.getPtrTy(), source.value);
  }
  emit_copy(out, context.new_site(SiteKind::store, call), context.shadows.term(call.getArgOperand(0)), source,
            {out.getInt64(va_list_size), out.no_shadow()});
  replace(call, nullptr);
}

}  // namespace heddle::instrument
