// Connects a file that uses a test framework to the framework's model in models/frameworks/.
//
//   a file that registers a test   =>   the same, with __heddle_watch_catch2 as a constructor
//   handler.handleExpr(e)          =>   __heddle_catch2_expression(handler, e); handler.handleExpr(e)
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// A file that has a function whose symbol starts so starts the model.
struct SignOfUse {
  StringLiteral symbol;
  StringLiteral watcher;
};

constexpr StringLiteral doctest_watcher = "__heddle_watch_doctest";

constexpr SignOfUse signs_of_use[] = {
    {"_ZN7testing8internal23MakeAndRegisterTestInfo", "__heddle_watch_google_test"},
    {"_ZN7testing8internal25UntypedFunctionMockerBaseC", "__heddle_watch_google_test"},
    {"_ZNK7testing8internal12AssertHelperaSERKNS_7MessageE", "__heddle_watch_google_test"},
    {"_ZN7doctest6detail7regTestE", doctest_watcher},
    {"_ZN5Catch7AutoRegC", "__heddle_watch_catch2"},
    {"_ZN5boost9unit_test9test_caseC", "__heddle_watch_boost_test"},
};

struct Hook {
  enum class Place : std::uint8_t {
    /// The hook gets the call's arguments.
    before,
    /// The same, and its result replaces the argument that follows `this`.
    replacing_argument,
    /// The hook gets the call's result.
    after,
  };

  /// How the symbol of the framework's function starts.
  StringLiteral symbol;
  StringLiteral name;
  Place place = Place::before;
};

constexpr Hook hooks[] = {
    {"_ZN5Catch7AutoRegC1EPNS_12ITestInvokerE", "__heddle_catch2_register", Hook::Place::replacing_argument},
    {"_ZN5Catch7AutoRegC1ENS_6Detail10unique_ptrI", "__heddle_catch3_register"},
    {"_ZN5Catch16AssertionHandler10handleExprERK", "__heddle_catch2_expression"},
    {"_ZN5Catch16AssertionHandler13handleMessageENS_9ResultWas6OfTypeERK", "__heddle_catch2_message"},
    {"_ZN5Catch16AssertionHandler13handleMessageENS_9ResultWas6OfTypeEO", "__heddle_catch2_message"},
    {"_ZN5Catch16AssertionHandler13handleMessageENS_9ResultWas6OfTypeEN", "__heddle_catch2_message_by_value"},
    {"_ZN5Catch16AssertionHandler34handleUnexpectedExceptionNotThrownEv", "__heddle_catch2_no_exception"},
    {"_ZN5Catch16AssertionHandler33handleUnexpectedInflightExceptionEv", "__heddle_catch2_exception"},
    {"_ZN5Catch24handleExceptionMatchExprE", "__heddle_catch2_exception_match"},
    {"_ZN5Catch20ReusableStringStreamlsI", "__heddle_catch2_stream"},
    {"_ZN5Catch7Session3runEv", "__heddle_catch2_status", Hook::Place::after},
    {"_ZN5boost10test_tools9tt_detail16report_assertionE", "__heddle_boost_test_check"},
};

/// The model would misread a test of an older doctest, so that is searched as any other program is.
bool has_known_doctest(const Module& module) {
  constexpr unsigned members_of_test = 12;
  const StructType* test = StructType::getTypeByName(module.getContext(), "struct.doctest::TestCaseData");
  return test != nullptr && test->getNumElements() == members_of_test;
}

void start_watchers(Module& module) {
  // The first that is not reserved, so that no test is registered yet and the environment is still unread.
  constexpr int priority = 101;
  for (const SignOfUse& sign : signs_of_use) {
    const auto shows_use = [&](const Function& function) {
      return function.getName().starts_with(sign.symbol);
    };
    if (module.getFunction(sign.watcher) != nullptr || none_of(module, shows_use)) continue;
    if (sign.watcher == doctest_watcher && !has_known_doctest(module)) continue;
    FunctionCallee watcher = module.getOrInsertFunction(sign.watcher, Type::getVoidTy(module.getContext()));
    appendToGlobalCtors(module, cast<Function>(watcher.getCallee()), priority);
  }
}

CallInst* call_hook(Builder& builder, const Hook& hook, Type* result, ArrayRef<Value*> arguments) {
  const auto types = map_to_vector(arguments, [](const Value* argument) { return argument->getType(); });
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(hook.name, FunctionType::get(result, types, false)),
                            arguments);
}

void add_hook(CallBase& call, const Hook& hook) {
  Builder builder(&call);
  const Values arguments(call.arg_begin(), call.arg_begin() + call.getFunctionType()->getNumParams());
  switch (hook.place) {
    case Hook::Place::before: call_hook(builder, hook, builder.getVoidTy(), arguments); break;
    case Hook::Place::replacing_argument:
      call.setArgOperand(1, call_hook(builder, hook, builder.getPtrTy(), arguments));
      break;
    case Hook::Place::after:
      auto* invoke = dyn_cast<InvokeInst>(&call);
      builder.SetInsertPoint(
          invoke != nullptr ? SplitEdge(invoke->getParent(), invoke->getNormalDest())->getFirstInsertionPt()
                            : std::next(call.getIterator()));
      builder.SetCurrentDebugLocation(call.getDebugLoc());
      call_hook(builder, hook, builder.getVoidTy(), &call);
      break;
  }
}

void add_hooks(GlobalValue& callee) {
  const Hook* hook =
      find_if(hooks, [&](const Hook& each) { return callee.getName().starts_with(each.symbol); });
  if (hook == std::end(hooks)) return;
  for (User* user : to_vector(callee.users())) {
    auto* call = dyn_cast<CallBase>(user);
    if (call != nullptr && call->getCalledOperand() == &callee) add_hook(*call, *hook);
  }
}

/// After each failed check, doctest would look for a debugger in `/proc`, which would be a step.
void hide_debugger(Module& module) {
  Function* is_debugged = module.getFunction("_ZN7doctest6detail16isDebuggerActiveEv");
  if (is_debugged == nullptr) return;
  for (CallBase* call : calls_to(*is_debugged))
    replace(*without_unwinding(*call), ConstantInt::getFalse(module.getContext()));
}

/// Lets GoogleTest's model choose the function that makes a death test.
void intercept_death_tests(Module& module) {
  const auto create = find_if(module, [](const Function& function) {
    return function.getName().starts_with("_ZN7testing8internal9DeathTest6Create");
  });
  if (create == module.end()) return;
  for (CallBase* call : calls_to(*create)) {
    Builder builder(call);
    const FunctionCallee choose =
        module.getOrInsertFunction("__heddle_death_test_maker", builder.getPtrTy(), builder.getPtrTy());
    call->setCalledOperand(builder.CreateCall(choose, &*create));
  }
}

}  // namespace

void watch_test_frameworks(Module& module) {
  if (is_model(module)) return;
  start_watchers(module);
  // Where a file defines a constructor, it calls an alias.
  for (GlobalValue* callee : to_vector(make_pointer_range(module.global_values()))) add_hooks(*callee);
  hide_debugger(module);
  intercept_death_tests(module);
}

}  // namespace heddle::instrument
