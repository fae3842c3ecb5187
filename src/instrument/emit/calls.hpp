#pragma once

#include "instrument/emit/context.hpp"

namespace heddle::instrument {

/// What is known at compile time about the two sides of a call.
class Callees {
 public:
  /// Call before any function is instrumented.
  explicit Callees(Module& module);

  /// Whether the linker is sure to pick an instrumented definition.
  [[nodiscard]] bool is_instrumented(const Value* callee) const { return instrumented_.contains(callee); }
  /// Whether only instrumented code can call it. Then neither side needs `abi::Calls::callee`.
  [[nodiscard]] bool is_private(const Value* callee) const { return private_.contains(callee); }

 private:
  SmallPtrSet<const Value*, 32> instrumented_;
  SmallPtrSet<const Value*, 32> private_;
};

/// Both sides of the protocol of `abi::Calls`, for one function. `%r = call @f(%x)` becomes:
///
///     calls.arguments[0] = x.shadow
///     frame.site = site; calls.frame = &frame
///     calls.results[0] = 0; calls.callee = @f
///     if (@f lacks the function mark) __heddle_call_out(@f, "f", the arguments)
///     %r = call @f(%x)
///     calls.frame = frame.caller
///     r.shadow = calls.results[0]; calls.results[0] = 0
class Calls {
 public:
  Calls(Context& context, const Callees& callees) : context_(context), out_(context.out), callees_(callees) {}

  /// Emits the prologue. Returns the memory that each `byval` parameter was copied from, or a null pointer.
  Values enter();
  /// Returns its site.
  SiteId call(CallBase& call);
  /// Call at each landing pad.
  void land();
  void leave(ReturnInst& exit);

  /// An address in this activation's frame.
  Value* frame();

 private:
  Value* take_from_caller(Type* type, Value* place);
  void pass_copy_sources(CallBase& call, Value* site);
  SmallVector<Shadowed> pass_arguments(CallBase& call, Value* site);
  void call_out_if_uninstrumented(CallBase& call, Value* site, ArrayRef<Shadowed> arguments);
  Values call_out(CallBase& call, ArrayRef<Shadowed> arguments);
  void take_results(CallBase& call);
  void unlink_frame();

  Context& context_;
  Emitter& out_;
  const Callees& callees_;
  /// Whether the caller is instrumented, and so has passed shadows.
  Value* took_arguments_ = nullptr;
  Value* frame_ = nullptr;
  Value* callers_frame_ = nullptr;
  /// The `abi::Argument`s of `__heddle_call_out`. All calls share it, so it grows to fit the longest.
  AllocaInst* argument_list_ = nullptr;
};

// variadic.cpp
/// Says where the System V ABI puts each argument in the `...` of a call, with its shadow.
void pass_variadic(Context& context, CallBase& call, Value* site);
/// In the prologue of a function that reads its `...`.
void receive_variadic(Context& context, Value* took_arguments);
/// `va_start` and `va_copy`.
void instrument_va_list(Context& context, IntrinsicInst& call);

}  // namespace heddle::instrument
