// doctest, Catch2 and Boost.Test are often compiled with the tests. Their implementations are then left as a
// binary library would be, so that their bookkeeping makes no steps and no races, and compiles quickly. Their
// templates and inline functions are instrumented, since those evaluate the user's checks.
//
// The implementation needs uninstrumented copies of the library's inline functions too:
//
//   Catch::RunContext::assertionPassed() { std::vector::clear() }   =>   { std::vector::clear.framework() }
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

using FunctionSet = SetVector<Function*>;

/// Whether the scope is a template, or lies in one.
bool is_in_template(const DIScope* scope) {
  for (; scope != nullptr; scope = scope->getScope()) {
    const auto* function = dyn_cast<DISubprogram>(scope);
    const auto* type = dyn_cast<DICompositeType>(scope);
    if (function != nullptr && !function->getTemplateParams().empty()) return true;
    if (type != nullptr && !type->getTemplateParams().empty()) return true;
  }
  return false;
}

bool is_in_framework_namespace(const DISubprogram& function) {
  const DIScope* outermost = &function;
  while (isa_and_nonnull<DINamespace, DIType, DILocalScope>(outermost->getScope()))
    outermost = outermost->getScope();
  if (!isa<DINamespace>(outermost)) return false;
  const StringRef name = outermost->getName();
  return name == "doctest" || name == "Catch" ||
         (name == "boost" && function.getFilename().contains("boost/test/"));
}

/// A user may add to a framework's namespace, as for a `StringMaker`.
bool implements_framework(const Function& function, SiteTable& sites) {
  const DISubprogram* source = function.getSubprogram();
  if (function.isDeclaration() || source == nullptr) return false;
  const bool is_out_of_line =
      function.hasExternalLinkage() || (source->isLocalToUnit() && !is_in_template(source));
  return is_out_of_line && is_in_framework_namespace(*source) && !sites.is_user_code(function);
}

/// The library's functions that this one calls, and that the file has the code of.
SmallVector<Function*> library_callees(Function& function, SiteTable& sites) {
  SmallVector<Function*> callees;
  for (CallBase* call : all<CallBase>(function)) {
    Function* callee = call->getCalledFunction();
    const bool can_copy = callee != nullptr && !callee->isDeclaration() && callee->isDiscardableIfUnused();
    if (can_copy && !sites.is_user_code(*callee)) callees.push_back(callee);
  }
  return callees;
}

/// Adds what the functions call, and so on, but for those in `known`.
void add_callees(FunctionSet& functions, const FunctionSet& known, SiteTable& sites) {
  for (std::size_t i = 0; i < functions.size(); i++) {
    for (Function* callee : library_callees(*functions[i], sites))
      if (!known.contains(callee)) functions.insert(callee);
  }
}

bool is_used_outside(const Function& function, const FunctionSet& functions) {
  if (!function.hasLocalLinkage() || function.hasAddressTaken()) return true;
  return any_of(function.users(), [&](const User* user) {
    const auto* call = dyn_cast<CallBase>(user);
    return call == nullptr || !functions.contains(const_cast<Function*>(call->getFunction()));
  });
}

/// Without debug information. `CloneFunction` would walk all of the file's for each copy.
Function* copy_of(Function& original) {
  Function* copy = Function::Create(original.getFunctionType(), GlobalValue::InternalLinkage,
                                    original.getName() + ".framework", original.getParent());
  copy->setAttributes(original.getAttributes());
  copy->setCallingConv(original.getCallingConv());
  if (original.hasPersonalityFn()) copy->setPersonalityFn(original.getPersonalityFn());
  ValueToValueMapTy copies;
  for (const auto [from, to] : zip(original.args(), copy->args())) copies[&from] = &to;
  for (const BasicBlock& block : original) copies[&block] = CloneBasicBlock(&block, copies, "", copy);
  stripDebugInfo(*copy);
  for (Instruction& instruction : instructions(*copy))
    RemapInstruction(&instruction, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  return copy;
}

/// Undoes `redirect_to_models`, whose models are instrumented.
void call_library(CallBase& call, const Function& callee) {
  StringRef name = callee.getName();
  if (!name.consume_front(model_prefix)) return;
  call.setCalledOperand(call.getModule()->getOrInsertFunction(name, callee.getFunctionType()).getCallee());
}

}  // namespace

void set_framework_aside(Module& module, SiteTable& sites) {
  FunctionSet implementation;
  for (Function& function : module)
    if (implements_framework(function, sites)) implementation.insert(&function);
  FunctionSet aside = implementation;
  add_callees(aside, implementation, sites);

  FunctionSet shared;
  for (Function* function : aside)
    if (!implementation.contains(function) && is_used_outside(*function, aside)) shared.insert(function);
  add_callees(shared, implementation, sites);
  aside.remove_if([&](Function* function) { return shared.contains(function); });
  DenseMap<const Function*, Function*> copies;
  for (Function* function : shared) {
    copies[function] = copy_of(*function);
    aside.insert(copies[function]);
  }

  for (Function* function : aside) {
    function->addFnAttr(is_framework_code);
    for (CallBase* call : all<CallBase>(*function)) {
      const Function* callee = call->getCalledFunction();
      if (callee == nullptr) continue;
      if (Function* copy = copies.lookup(callee)) call->setCalledOperand(copy);
      call_library(*call, *callee);
    }
  }
}

}  // namespace heddle::instrument
