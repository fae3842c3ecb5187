#pragma once

#include "instrument/emit/context.hpp"

namespace heddle::instrument {

/// How sure a caller can be that a function is instrumented, and the function that its caller is.
class Callees {
 public:
  /// Call before any function is instrumented.
  explicit Callees(Module& module);

  [[nodiscard]] bool is_instrumented(const Value* callee) const { return instrumented_.contains(callee); }
  /// Only instrumented code can call it, so neither side needs `abi::Calls::callee`.
  [[nodiscard]] bool is_private(const Value* callee) const { return private_.contains(callee); }

 private:
  SmallPtrSet<const Value*, 32> instrumented_;
  SmallPtrSet<const Value*, 32> private_;
};

/// Both sides of the protocol of `abi::Calls`, for one function.
class Calls {
 public:
  Calls(Context& context, const Callees& callees) : context_(context), out_(context.out), callees_(callees) {}

  /// Returns, for each `byval` parameter, the memory that it was copied from or a null pointer.
  Values enter();
  void call(CallBase& call);
  void land();
  void leave(ReturnInst& exit);

  /// An address in this activation's frame.
  Value* frame();

 private:
  SmallVector<Term> pass_arguments(CallBase& call, Value* site);
  void announce_if_plain(CallBase& call, Value* site, ArrayRef<Term> arguments);
  Values call_out(CallBase& call, ArrayRef<Term> arguments);
  void take_results(CallBase& call);
  void unlink_frame();

  Context& context_;
  Emitter& out_;
  const Callees& callees_;
  Value* took_arguments_ = nullptr;
  Value* frame_ = nullptr;
  Value* callers_frame_ = nullptr;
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
