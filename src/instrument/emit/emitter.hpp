#pragma once

#include "instrument/ir.hpp"
#include "runtime/abi.hpp"

namespace heddle::instrument {

/// The LLVM type that stands for a C++ type of abi.hpp.
template <class T>
Type* type_for(LLVMContext& context) {
  if constexpr (std::is_void_v<T>) {
    return Type::getVoidTy(context);
  } else if constexpr (std::is_pointer_v<T>) {
    return PointerType::getUnqual(context);
  } else if constexpr (std::is_class_v<T>) {
    static_assert(sizeof(T) == 2 * sizeof(abi::Word), "only a pair of words comes back in registers");
    return StructType::get(type_for<abi::Word>(context), type_for<abi::Word>(context));
  } else {
    return Type::getIntNTy(context, 8 * sizeof(T));
  }
}

template <class Result, class... Parameters>
FunctionType* signature_of(LLVMContext& context, Result (*)(Parameters...)) {
  return FunctionType::get(type_for<Result>(context), {type_for<Parameters>(context)...}, false);
}

/// One of the runtime's entry points.
struct Hook {
  StringLiteral name;
  FunctionType* (*type)(LLVMContext&);
};

#define HEDDLE_HOOK(name)                                                                        \
  (::heddle::instrument::Hook{"__heddle_" #name, [](LLVMContext& context) {                      \
                                return signature_of(context, decltype(&abi::__heddle_##name){}); \
                              }})

/// A scalar with its shadow.
struct Shadowed {
  Value* value;
  Value* shadow;
};

/// Names the arguments of an `Emitter::Body`: `const auto [site, value] = unpack<2>(arguments)`.
template <std::size_t Count>
std::array<Value*, Count> unpack(ArrayRef<Value*> arguments) {
  HEDDLE_CHECK(arguments.size() == Count);
  std::array<Value*, Count> values{};
  copy(arguments, values.begin());
  return values;
}

/// Builds instrumentation. It always inserts before an instruction, and may split the basic block there.
class Emitter : public Builder {
 public:
  /// Emits code that may go into a helper function, and so may use no value but the arguments.
  using Body = function_ref<Values(Emitter&, ArrayRef<Value*>)>;

  explicit Emitter(Instruction* before) : Builder(before) {}

  /// Whether the code at hand is worth making fast at the price of compile time.
  bool is_hot = true;

  Module& module() { return *GetInsertBlock()->getModule(); }
  Function& function() { return *GetInsertBlock()->getParent(); }

  /// Converts each argument to its parameter's type, keeping its low bits.
  Value* call(Hook hook, ArrayRef<Value*> arguments);

  /// Reads 1 to 8 bytes through the runtime, as an integer.
  Shadowed call_load(Value* site, Shadowed address, std::uint64_t size, Value* base);

  /// The results of `unusual` if `condition` holds, and otherwise those of `usual`:
  ///
  ///     br %condition, %unusual, %usual
  ///     unusual:  ...; br %next
  ///     usual:    ...; br %next
  ///     next:     %result = phi [..., %unusual], [..., %usual]
  Values if_else(Value* condition, function_ref<Values()> unusual, function_ref<Values()> usual);
  Values if_rarely(Value* condition, function_ref<Values()> unusual, ArrayRef<Value*> otherwise);
  void if_rarely(Value* condition, function_ref<void()> unusual);

  /// Calls the module's one copy of `body`, which `name` and the arguments' types must determine.
  Values outlined(const Twine& name, ArrayRef<Value*> arguments, Body body);
  /// `body` in place if the code is hot, and otherwise outlined.
  Values fast_path(const Twine& name, ArrayRef<Value*> arguments, Body body);

  Value* no_shadow() { return getInt32(0); }
  Constant* null() { return ConstantPointerNull::get(getPtrTy()); }
  /// Whether the value is the constant 0.
  static bool is_zero(const Value* value);
  /// Emits a test of whether any shadow is not 0. Constant zeros cost nothing.
  Value* any(ArrayRef<Value*> shadows);
  /// An `or` that leaves out constant zeros.
  Value* either(Value* a, Value* b);

  /// The address `offset` bytes further on.
  Value* at(Value* address, std::uint64_t offset);
  /// A place in this thread's `abi::Calls`.
  Value* in_calls(std::uint64_t offset);
  /// One of the runtime's variables, which stays the same throughout a run.
  Value* setting(StringRef name, Type* type);
  Constant* text(StringRef text);
  /// The scalar of `type` that an `abi::Wide` holds.
  Value* from_wide(Value* wide, Type* type);
};

}  // namespace heddle::instrument
