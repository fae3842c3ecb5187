// Clang compiles `va_arg` to plain loads from the register save area and from the stack. The machine
// fills both, so the caller lists where each shadow belongs and the callee has the runtime put them there.
// The layout is that of the System V ABI for x86-64, sections 3.2.3 and 3.5.7.
#include "instrument/emit/calls.hpp"
#include "instrument/emit/memory.hpp"
#include "trace/expression.hpp"

namespace heddle::instrument {
namespace {

constexpr unsigned vector_register_size = 16;
/// The register save area has six integer registers, and then eight vector registers.
constexpr unsigned integer_area_end = 6 * word_bytes;
constexpr unsigned register_area_end = integer_area_end + 8 * vector_register_size;
constexpr unsigned va_list_size = 24;
constexpr unsigned va_list_alignment = 16;

class ArgumentLayout {
 public:
  /// The offset of the next argument, as in `abi::VariadicShadow` but counting the named ones on the stack.
  unsigned place(Type* type, bool in_memory, std::uint64_t size, Align alignment) {
    const unsigned padded_size = alignTo(size, word_bytes);
    const bool is_integer = !in_memory && type->isIntOrPtrTy();
    const bool is_vector = !in_memory && !is_integer && !type->isX86_FP80Ty() && size <= vector_register_size;
    if (is_integer && integer_ + padded_size <= integer_area_end) return allocate(integer_, padded_size);
    if (is_vector && vector_ < register_area_end) return allocate(vector_, vector_register_size);
    stack_ = alignTo(stack_, alignment);
    return register_area_end + allocate(stack_, padded_size);
  }
  [[nodiscard]] unsigned integer_bytes() const { return integer_; }
  [[nodiscard]] unsigned stack_bytes() const { return stack_; }

 private:
  static unsigned allocate(unsigned& next, unsigned size) {
    const unsigned offset = next;
    next += size;
    return offset;
  }

  // The next free offset in each area.
  unsigned integer_ = 0;
  unsigned vector_ = integer_area_end;
  unsigned stack_ = 0;
};

/// Fills `abi::Calls::variadic`. Each entry is written, but counted only if its shadow is not 0.
class ShadowList {
 public:
  ShadowList(Context& context, Value* site)
      : context_(context), out_(context.out), site_(site), count_(out_.getInt32(0)) {}

  void add(unsigned offset, Shadowed scalar) {
    if (Emitter::is_zero(scalar.shadow)) return;
    const unsigned width = width_of(scalar.value);
    ++candidates_;
    // One entry is kept for `finish`.
    if (candidates_ >= abi::max_variadic || offset > UINT16_MAX || width % 8 != 0) {
      context_.concretize(site_, scalar, "a call with so many arguments");
      return;
    }
    write_entry(offset, width / 8, scalar.shadow);
    count_ = out_.CreateAdd(count_, out_.CreateZExt(out_.any(scalar.shadow), out_.getInt32Ty()));
  }

  void add_memory(unsigned offset, Value* address, std::uint64_t size) {
    for (std::uint64_t start = 0; start < size; start += word_bytes) {
      const std::uint64_t bytes = std::min<std::uint64_t>(word_bytes, size - start);
      const Shadowed word =
          out_.call_load(site_, {out_.at(address, start), out_.no_shadow()}, bytes, address);
      add(offset + start, word);
    }
  }

  /// The last entry has no shadow, and stands for the integer registers that hold no argument.
  void finish(unsigned integer_bytes, unsigned stack_bytes) {
    write_entry(integer_bytes, integer_area_end - integer_bytes, out_.no_shadow());
    count_ = out_.CreateAdd(count_, out_.getInt32(1));
    out_.CreateStore(count_, out_.in_calls(offsetof(abi::Calls, variadic_count)));
    out_.CreateStore(out_.getInt32(stack_bytes), out_.in_calls(offsetof(abi::Calls, variadic_stack_bytes)));
  }

 private:
  void write_entry(unsigned offset, unsigned size, Value* shadow) {
    using abi::VariadicShadow;
    Value* entry = out_.CreateGEP(ArrayType::get(out_.getInt8Ty(), sizeof(VariadicShadow)),
                                  out_.in_calls(offsetof(abi::Calls, variadic)), count_);
    out_.CreateStore(out_.getInt16(offset), out_.at(entry, offsetof(VariadicShadow, offset)));
    out_.CreateStore(out_.getInt16(size), out_.at(entry, offsetof(VariadicShadow, size)));
    out_.CreateStore(shadow, out_.at(entry, offsetof(VariadicShadow, shadow)));
  }

  Context& context_;
  Emitter& out_;
  Value* site_;
  Value* count_;
  unsigned candidates_ = 0;
};

/// A `va_list` in memory that the runtime does not guard.
Value* start_va_list(Context& context) {
  Value* list = new_buffer(context.function, va_list_size, Align(va_list_alignment));
  context.out.CreateIntrinsic(Intrinsic::vastart, context.out.getPtrTy(), list);
  return list;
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
    const Align alignment = call.getParamAlign(i).value_or(data.getABITypeAlign(type));
    unsigned offset = layout.place(type, in_memory, size, alignment);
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
  list.finish(layout.integer_bytes(), layout.stack_bytes() - named_stack_bytes);
}

void receive_variadic(Context& context, Value* took_arguments) {
  if (all<VAStartInst>(context.function).empty()) return;
  Value* list = start_va_list(context);
  context.out.call(HEDDLE_HOOK(variadic), {list, took_arguments});
}

void instrument_va_list(Context& context, IntrinsicInst& call) {
  Emitter& out = context.out;
  Shadowed source{nullptr, out.no_shadow()};
  if (isa<VACopyInst>(call)) {
    source = context.shadows.shadowed(call.getArgOperand(1));
  } else {
    source.value = start_va_list(context);
  }
  const Shadowed destination = context.shadows.shadowed(call.getArgOperand(0));
  emit_copy(out, context.new_site(SiteKind::store, call), destination, source,
            {out.getInt64(va_list_size), out.no_shadow()});
  replace(call, nullptr);
}

}  // namespace heddle::instrument
