// Lets harnesses written for SV-COMP, KLEE and libFuzzer run unchanged.
//
//   reach_error()                         =>   __heddle_reach_error()
//   __VERIFIER_assume(i64 %c)             =>   __heddle_assume(i32 (%c != 0))
//   i32 __VERIFIER_nondet_char()          =>   sext (i8 __VERIFIER_nondet_char()) to i32
//   define __VERIFIER_atomic_f() { ... }  =>   { __VERIFIER_atomic_begin(); ...; __VERIFIER_atomic_end(); }
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

FunctionCallee procedure(Module& module, StringRef name) {
  return module.getOrInsertFunction(name, Type::getVoidTy(module.getContext()));
}

/// A call of an undeclared function has an `int` result, which becomes 0.
void remove_call(CallInst& call) {
  replace(call, call.use_empty() ? nullptr : Constant::getNullValue(call.getType()));
}

/// The call is the finding, whatever the program's own definition would go on to do.
void report_reach_error(Module& module) {
  for (const StringRef name : {"reach_error", "_Z11reach_errorv", "_ZL11reach_errorv", "__VERIFIER_error"}) {
    Function* function = module.getFunction(name);
    if (function == nullptr) continue;
    for (CallBase* site : calls_to(*function)) {
      CallInst* call = without_unwinding(*site);
      Builder(call).CreateCall(procedure(module, "__heddle_reach_error"));
      remove_call(*call);
    }
  }
}

/// Harnesses declare these with parameters of every width.
void unify_assumptions(Module& module) {
  for (const StringRef name : {"__VERIFIER_assume", "klee_assume"}) {
    Function* function = module.getFunction(name);
    if (function == nullptr || !function->isDeclaration()) continue;
    for (CallBase* site : calls_to(*function)) {
      if (site->arg_size() != 1 || !site->getArgOperand(0)->getType()->isIntOrPtrTy()) continue;
      CallInst* call = without_unwinding(*site);
      Builder builder(call);
      Value* holds =
          builder.CreateZExt(builder.CreateIsNotNull(call->getArgOperand(0)), builder.getInt32Ty());
      builder.CreateCall(module.getOrInsertFunction("__heddle_assume", builder.getVoidTy(), holds->getType()),
                         holds);
      remove_call(*call);
    }
  }
}

/// A function that is declared wrongly or not at all would get a shadow of another width than its value's.
void correct_input_types(Module& module) {
  struct Known {
    StringLiteral name;
    unsigned width;
    bool is_signed;
  };
  static constexpr Known known[] = {{"bool", 1, false},       {"_Bool", 1, false},  {"char", 8, true},
                                    {"uchar", 8, false},      {"short", 16, true},  {"ushort", 16, false},
                                    {"int", 32, true},        {"uint", 32, false},  {"unsigned", 32, false},
                                    {"long", 64, true},       {"ulong", 64, false}, {"longlong", 64, true},
                                    {"ulonglong", 64, false}, {"size_t", 64, false}};
  for (const auto& [name, width, is_signed] : known) {
    Function* function = module.getFunction("__VERIFIER_nondet_" + name.str());
    if (function == nullptr || !function->isDeclaration()) continue;
    for (CallBase* site : calls_to(*function)) {
      if (!site->getType()->isIntegerTy() || site->getType()->isIntegerTy(width)) continue;
      CallInst* call = without_unwinding(*site);
      Builder builder(call);
      Value* input = builder.CreateCall(FunctionType::get(builder.getIntNTy(width), false), function);
      replace(*call, builder.CreateIntCast(input, call->getType(), is_signed));
    }
  }
}

void bracket_atomic_functions(Module& module) {
  constexpr StringLiteral begin = "__VERIFIER_atomic_begin";
  constexpr StringLiteral end = "__VERIFIER_atomic_end";
  for (Function& function : module) {
    const StringRef name = function.getName();
    if (function.isDeclaration() || !name.starts_with("__VERIFIER_atomic_") || name == begin || name == end)
      continue;
    Builder builder(&*after_locals(function));
    if (DISubprogram* source = function.getSubprogram()) {
      builder.SetCurrentDebugLocation(
          DILocation::get(module.getContext(), source->getScopeLine(), 0, source));
    }
    builder.CreateCall(procedure(module, begin));
    for (ReturnInst* exit : all<ReturnInst>(function)) Builder(exit).CreateCall(procedure(module, end));
  }
}

/// Gives a libFuzzer target a `main`. That is weak, so a `main` in another file wins.
void add_fuzzer_main(Module& module) {
  Function* one_input = module.getFunction("LLVMFuzzerTestOneInput");
  if (one_input == nullptr || one_input->isDeclaration() || module.getNamedValue("main") != nullptr) return;
  Builder builder(module.getContext());
  Type* integer = builder.getInt32Ty();
  Type* pointer = builder.getPtrTy();
  Function* main = Function::Create(FunctionType::get(integer, {integer, pointer}, false),
                                    GlobalValue::WeakAnyLinkage, "main", module);
  main->setUWTableKind(UWTableKind::Default);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", main));
  if (Function* initialize = module.getFunction("LLVMFuzzerInitialize")) {
    const Values places{builder.CreateAlloca(integer), builder.CreateAlloca(pointer)};
    for (unsigned i = 0; i < places.size(); ++i) builder.CreateStore(main->getArg(i), places[i]);
    builder.CreateCall(FunctionType::get(integer, {pointer, pointer}, false), initialize, places);
  }
  const FunctionCallee driver = module.getOrInsertFunction("__heddle_fuzzer_main", integer, pointer);
  builder.CreateRet(builder.CreateCall(driver, one_input));
}

}  // namespace

void adapt_harness(Module& module) {
  report_reach_error(module);
  unify_assumptions(module);
  correct_input_types(module);
  bracket_atomic_functions(module);
  add_fuzzer_main(module);
}

}  // namespace heddle::instrument
