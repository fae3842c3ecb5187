// A report calls an input by the variable that the program keeps it in:
//
//   %r = call @__VERIFIER_nondet_int()   =>   %r = call @__VERIFIER_nondet_int(), !heddle.result "p->size"
//   store %r, (the field size of *p)
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

std::string spelling_of_global(const GlobalVariable& global) {
  SmallVector<DIGlobalVariableExpression*> sources;
  global.getDebugInfo(sources);
  if (sources.empty()) return "";
  const std::string name = sources.front()->getVariable()->getName().str();
  return global.getValueType()->isSingleValueType() ? name : name + "[]";
}

/// The spelling of an element or a field, given that of the whole.
std::string spelling_of_part(const GEPOperator& part, StringRef whole) {
  const bool through_pointer = whole.consume_front("*");
  if (isa<Constant>(part.getPointerOperand())) whole.consume_back("[]");
  const bool is_element = !part.getSourceElementType()->isStructTy() || part.getNumIndices() == 1;
  if (is_element) return whole.str() + "[]";
  // Clang names the address of a field after the field, with digits to make the name unique.
  const StringRef field = part.getName().rtrim("0123456789");
  if (field.empty()) return whole.str();
  return (whole + (through_pointer ? "->" : ".") + field).str();
}

/// How the source spells the memory at `address`, such as `account.balance`; empty if that is not clear.
std::string spelling_of(Value* address) {
  if (auto* global = dyn_cast<GlobalVariable>(address)) return spelling_of_global(*global);
  if (const DILocalVariable* variable = variable_of(address)) return variable->getName().str();
  if (auto* load = dyn_cast<LoadInst>(address)) {
    const std::string pointer = spelling_of(load->getPointerOperand());
    return pointer.empty() ? "" : "*" + pointer;
  }
  if (auto* part = dyn_cast<GEPOperator>(address)) {
    const std::string whole = spelling_of(part->getPointerOperand());
    return whole.empty() ? "" : spelling_of_part(*part, whole);
  }
  return "";
}

}  // namespace

void name_results(Function& function) {
  LLVMContext& context = function.getContext();
  for (CallBase* call : all<CallBase>(function)) {
    Value* result = call;
    while (result->hasOneUse() && isa<CastInst, CmpInst>(result->user_back())) result = result->user_back();
    auto* store = result->hasOneUse() ? dyn_cast<StoreInst>(result->user_back()) : nullptr;
    if (store == nullptr || store->getValueOperand() != result) continue;
    const std::string name = spelling_of(store->getPointerOperand());
    if (name.empty()) continue;
    call->setMetadata(metadata::result_name, MDNode::get(context, MDString::get(context, name)));
  }
}

}  // namespace heddle::instrument
