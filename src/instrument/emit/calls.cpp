#include "instrument/emit/calls.hpp"

#include "instrument/prepare/prepare.hpp"
#include "trace/expression.hpp"

namespace heddle::instrument {
namespace {

constexpr unsigned max_copied = std::extent_v<decltype(abi::Calls::copied_from)>;
constexpr std::uint64_t null_page_size = 4096;

Value* argument_place(Emitter& out, unsigned i) {
  return out.in_calls(offsetof(abi::Calls, arguments) + i * sizeof(abi::Shadow));
}

Value* result_place(Emitter& out, unsigned i) {
  return out.in_calls(offsetof(abi::Calls, results) + i * sizeof(abi::Shadow));
}

Value* copy_source_place(Emitter& out, unsigned i) {
  return out.in_calls(offsetof(abi::Calls, copied_from) + i * sizeof(void*));
}

unsigned result_count(Type* type) { return std::min<unsigned>(scalar_types(type).size(), abi::max_shadows); }

void clear_results(Emitter& out, Type* type) {
  for (unsigned i = 0; i < result_count(type); ++i) out.CreateStore(out.no_shadow(), result_place(out, i));
}

Value* lacks_mark(Emitter& out, Value* callee) {
  // Through an integer, or the optimiser would take this for a read outside the function.
  Value* place = out.CreateIntToPtr(
      out.CreateSub(to_bits(out, callee), out.getInt64(sizeof abi::function_mark)), out.getPtrTy());
  Value* mark = out.CreateAlignedLoad(out.getInt32Ty(), place, Align(1), true);
  return out.CreateICmpNE(mark, out.getInt32(abi::function_mark));
}

/// Has the runtime report a call through a null pointer as it would a read.
void check_not_null(Emitter& out, Value* site, Value* callee) {
  out.rarely(out.CreateICmpULT(to_bits(out, callee), out.getInt64(null_page_size)),
             [&] { out.call(HEDDLE_HOOK(load), {site, callee, out.no_shadow(), out.getInt64(1), callee}); });
}

}  // namespace

Callees::Callees(Module& module) {
  for (Function& function : module) {
    if (!can_instrument(function)) continue;
    if (function.isStrongDefinitionForLinker()) instrumented_.insert(&function);
    const auto is_instrumented_call = [](const User* user) {
      return isa<Instruction>(user) && can_instrument(*cast<Instruction>(user)->getFunction());
    };
    if (function.hasLocalLinkage() && !function.hasAddressTaken() &&
        all_of(function.users(), is_instrumented_call)) {
      private_.insert(&function);
    }
  }
}

Value* Calls::frame() {
  if (frame_ == nullptr) {
    frame_ = new_local(context_.function, ArrayType::get(out_.getInt8Ty(), sizeof(abi::Frame)),
                       Align(alignof(abi::Frame)));
  }
  return frame_;
}

Values Calls::enter() {
  Function& function = context_.function;
  const auto is_call = [](const Instruction& at) {
    return isa<CallBase>(at) && !isa<IntrinsicInst>(at) && !is_marker(&at);
  };
  if (any_of(instructions(function), is_call)) {
    callers_frame_ = out_.CreateLoad(out_.getPtrTy(), out_.in_calls(offsetof(abi::Calls, frame)));
    out_.CreateStore(callers_frame_, out_.at(frame(), offsetof(abi::Frame, caller)));
  }
  took_arguments_ = out_.getTrue();
  if (!callees_.is_private(&function)) {
    Value* callee = out_.in_calls(offsetof(abi::Calls, callee));
    took_arguments_ = out_.CreateICmpEQ(out_.CreateLoad(out_.getPtrTy(), callee), &function);
    out_.CreateStore(Constant::getNullValue(out_.getPtrTy()), callee);
  }
  const auto take = [&](Type* type, Value* place) {
    Value* given = out_.CreateLoad(type, place);
    return isa<Constant>(took_arguments_)
               ? given
               : out_.CreateSelect(took_arguments_, given, Constant::getNullValue(type));
  };
  Values copy_sources;
  unsigned next = 0;
  for (Argument& parameter : function.args()) {
    Values shadows;
    for (Type* scalar : scalar_types(parameter.getType())) {
      const bool has_shadow = next < abi::max_shadows && width_of(scalar) <= max_width &&
                              !parameter.use_empty() && !parameter.hasByValAttr();
      shadows.push_back(has_shadow ? take(out_.getInt32Ty(), argument_place(out_, next)) : out_.no_shadow());
      ++next;
    }
    context_.shadows.set(&parameter, shadows);
    if (!parameter.hasByValAttr()) continue;
    copy_sources.push_back(copy_sources.size() < max_copied
                               ? take(out_.getPtrTy(), copy_source_place(out_, copy_sources.size()))
                               : Constant::getNullValue(out_.getPtrTy()));
  }
  if (function.isVarArg()) receive_variadic(context_, took_arguments_);
  return copy_sources;
}

SmallVector<Term> Calls::pass_arguments(CallBase& call, Value* site) {
  unsigned copied = 0;
  for (Use& argument : call.args()) {
    if (!call.isByValArgument(argument.getOperandNo())) continue;
    argument.set(context_.pin(site, argument));
    if (copied < max_copied) {
      out_.CreateStore(argument, copy_source_place(out_, copied++));
    } else {
      out_.call(HEDDLE_HOOK(unsupported), {site, out_.text("a call with so many structures as arguments")});
    }
  }
  if (call.getFunctionType()->isVarArg()) pass_variadic(context_, call, site);
  SmallVector<Term> terms;
  for (Value* argument : call.args()) {
    for (const auto [value, shadow] : zip(flatten(out_, argument), context_.shadows.of(argument))) {
      if (terms.size() < abi::max_shadows) {
        out_.CreateStore(shadow, argument_place(out_, terms.size()));
        terms.push_back({value, shadow});
      } else {
        terms.push_back(
            {context_.concretize(site, {value, shadow}, "a call with so many arguments"), out_.no_shadow()});
      }
    }
  }
  return terms;
}

/// Returns the values to pass.
Values Calls::call_out(CallBase& call, ArrayRef<Term> arguments) {
  using abi::Argument;
  const auto list_type = [&](std::size_t count) {
    return ArrayType::get(out_.getInt8Ty(), count * sizeof(Argument));
  };
  if (argument_list_ == nullptr)
    argument_list_ = new_local(context_.function, list_type(1), Align(alignof(Argument)));
  if (argument_list_->getAllocatedType()->getArrayNumElements() < arguments.size() * sizeof(Argument)) {
    argument_list_->setAllocatedType(list_type(arguments.size()));
  }
  const auto field = [&](unsigned i, std::size_t offset) {
    return out_.at(argument_list_, i * sizeof(Argument) + offset);
  };
  for (const auto [i, argument] : enumerate(arguments)) {
    out_.CreateStore(from_bits(out_, to_bits(out_, argument.value), out_.getInt64Ty()),
                     field(i, offsetof(Argument, value)));
    out_.CreateStore(argument.shadow, field(i, offsetof(Argument, shadow)));
    out_.CreateStore(out_.getInt32(argument.value->getType()->isPointerTy() ? 1 : 0),
                     field(i, offsetof(Argument, is_pointer)));
  }
  Value* callee = call.getCalledOperand();
  Value* name = isa<GlobalValue>(callee) ? out_.text(GlobalValue::dropLLVMManglingEscape(callee->getName()))
                                         : Constant::getNullValue(out_.getPtrTy());
  const Values inputs{callee, name, argument_list_, out_.getInt64(arguments.size())};
  if (out_.is_hot) {
    out_.call(HEDDLE_HOOK(call_out), inputs);
  } else {
    out_.outlined("call", inputs, [](Emitter& out, ArrayRef<Value*> in) {
      out.rarely(lacks_mark(out, in[0]), [&] { out.call(HEDDLE_HOOK(call_out), in); });
      return Values{};
    });
  }
  Values values;
  for (const auto [i, argument] : enumerate(arguments)) {
    const bool may_change = !Emitter::is_zero(argument.shadow) && width_of(argument.value) <= 64;
    values.push_back(may_change
                         ? out_.CreateLoad(argument.value->getType(), field(i, offsetof(Argument, value)))
                         : argument.value);
  }
  return values;
}

void Calls::announce_if_plain(CallBase& call, Value* site, ArrayRef<Term> arguments) {
  Value* callee = call.getCalledOperand();
  const auto* known = dyn_cast<GlobalValue>(callee);
  if (known == nullptr || known->hasExternalWeakLinkage()) check_not_null(out_, site, callee);
  Values values;
  for (const Term& argument : arguments) values.push_back(argument.value);
  Value* may_be_plain = out_.is_hot ? lacks_mark(out_, callee) : out_.getTrue();
  values = out_.rarely(may_be_plain, [&] { return call_out(call, arguments); }, values);
  ArrayRef<Value*> rest = values;
  for (Use& argument : call.args()) {
    const std::size_t count = scalar_types(argument->getType()).size();
    if (count != 0) argument.set(assemble(out_, argument->getType(), rest.take_front(count)));
    rest = rest.drop_front(count);
  }
}

void Calls::call(CallBase& call) {
  const SiteId id = context_.sites.add(SiteKind::call, call, context_.block);
  Site& record = context_.sites[id];
  if (isa<GlobalValue>(call.getCalledOperand())) record.name = call.getCalledOperand()->getName();
  if (const MDNode* name = call.getMetadata(note::result_name))
    record.result_name = cast<MDString>(name->getOperand(0))->getString();

  Value* site = context_.sites.address_of(id);
  Value* callee = context_.pin(site, call.getCalledOperand());
  call.setCalledOperand(callee);
  const SmallVector<Term> arguments = pass_arguments(call, site);
  out_.CreateStore(site, out_.at(frame(), offsetof(abi::Frame, site)));
  out_.CreateStore(frame(), out_.in_calls(offsetof(abi::Calls, frame)));
  if (!callees_.is_private(callee)) {
    clear_results(out_, call.getType());
    out_.CreateStore(callee, out_.in_calls(offsetof(abi::Calls, callee)));
  }
  if (!callees_.is_instrumented(callee)) announce_if_plain(call, site, arguments);
  take_results(call);
}

void Calls::take_results(CallBase& call) {
  auto* invoke = dyn_cast<InvokeInst>(&call);
  Instruction* next = invoke != nullptr ? &invoke->getNormalDest()->front() : call.getNextNode();
  if (isa<UnreachableInst>(next) && call.doesNotReturn()) return;
  out_.SetInsertPoint(next);
  out_.SetCurrentDebugLocation(call.getDebugLoc());
  unlink_frame();
  Values shadows(scalar_types(call.getType()).size(), out_.no_shadow());
  for (unsigned i = 0; i < result_count(call.getType()) && !call.use_empty(); ++i) {
    shadows[i] = out_.CreateLoad(out_.getInt32Ty(), result_place(out_, i));
  }
  context_.shadows.set(&call, shadows);
  // If this function is a callback, the library that called it must not seem to return these.
  clear_results(out_, call.getType());
}

void Calls::unlink_frame() { out_.CreateStore(callers_frame_, out_.in_calls(offsetof(abi::Calls, frame))); }

void Calls::land() {
  if (callers_frame_ != nullptr) unlink_frame();
}

void Calls::leave(ReturnInst& exit) {
  Value* result = exit.getReturnValue();
  if (result == nullptr) return;
  Values shadows = context_.shadows.of(result);
  const bool may_be_lost = !isa<Constant>(took_arguments_) || shadows.size() > abi::max_shadows;
  if (may_be_lost && !all_of(shadows, Emitter::is_zero)) {
    Value* site = context_.new_site(SiteKind::call, exit);
    Values values = flatten(out_, result);
    for (unsigned i = 0; i < shadows.size(); ++i) {
      Value* is_passed = i < abi::max_shadows ? took_arguments_ : out_.getFalse();
      Value* lost = out_.CreateSelect(is_passed, out_.no_shadow(), shadows[i]);
      values[i] = context_.concretize(site, {values[i], lost}, "a result returned to a binary library");
      shadows[i] = out_.CreateSelect(is_passed, shadows[i], out_.no_shadow());
    }
    exit.setOperand(0, assemble(out_, result->getType(), values));
  }
  for (unsigned i = 0; i < result_count(result->getType()); ++i)
    out_.CreateStore(shadows[i], result_place(out_, i));
}

}  // namespace heddle::instrument
