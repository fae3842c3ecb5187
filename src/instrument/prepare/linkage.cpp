#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

constexpr StringLiteral modelled[] = {
#define HEDDLE_MODEL(name) #name,
#include "runtime/library.def"
};

std::string model_name(StringRef name) { return "__heddle_model_" + name.str(); }

void make_internal(Function& function) {
  function.setComdat(nullptr);
  function.setLinkage(GlobalValue::InternalLinkage);
}

/// Under -fno-builtin, or without a prototype, these stay calls.
void use_memory_intrinsics(Module& module) {
  for (const StringRef name : {"memcpy", "memmove", "memset"}) {
    Function* function = module.getFunction(name);
    if (function == nullptr || !function->isDeclaration()) continue;
    for (CallBase* site : calls_to(*function)) {
      const auto is_pointer = [&](unsigned i) { return site->getArgOperand(i)->getType()->isPointerTy(); };
      if (site->arg_size() != 3 || !is_pointer(0) || is_pointer(1) == (name == "memset") || is_pointer(2) ||
          !site->getType()->isPointerTy()) {
        continue;
      }
      CallInst* call = without_unwinding(*site);
      Builder builder(call);
      Value* to = call->getArgOperand(0);
      Value* from = call->getArgOperand(1);
      if (name == "memset") {
        builder.CreateMemSet(to, builder.CreateTrunc(from, builder.getInt8Ty()), call->getArgOperand(2), {});
      } else {
        builder.CreateMemMove(to, {}, from, {}, call->getArgOperand(2));
      }
      replace(*call, to);
    }
  }
}

/// See models/model.h.
void expand_choices(Module& module) {
  Function* choose = module.getFunction("heddle_choose");
  if (choose == nullptr || !is_model(module)) return;
  for (CallBase* call : calls_to(*choose)) {
    Builder builder(call);
    Value* condition = builder.CreateIsNotNull(call->getArgOperand(0));
    replace(*call, builder.CreateSelect(condition, call->getArgOperand(1), call->getArgOperand(2)));
  }
}

}  // namespace

bool can_instrument(const Function& function) {
  if (function.isDeclaration() || function.hasFnAttribute(Attribute::Naked)) return false;
  // The dynamic linker calls resolvers before the runtime exists.
  if (any_of(function.users(), [](const User* user) { return isa<GlobalIFunc>(user); })) return false;
  // A thunk can pass `...` on only by a jump.
  return !function.isVarArg() || none_of(function, [](const BasicBlock& block) {
    return block.getTerminatingMustTailCall() != nullptr;
  });
}

void localize_functions(Module& module, SiteTable& sites) {
  for (Function& function : module) {
    if (function.hasAvailableExternallyLinkage()) {
      if (function.hasFnAttribute(Attribute::AlwaysInline)) continue;
      if (sites.is_user_code(function) && !function.hasAddressTaken()) {
        make_internal(function);
      } else {
        function.deleteBody();
      }
    } else if (function.hasLinkOnceODRLinkage() && !function.hasAddressTaken()) {
      const Comdat* group = function.getComdat();
      if (group == nullptr || group->getUsers().size() == 1) make_internal(function);
    }
  }
}

// The models are weak symbols with a prefix. A file that defines one of the functions itself also defines
// the prefixed name, and so wins for the calls in every other file.
void redirect_to_models(Module& module) {
  use_memory_intrinsics(module);
  expand_choices(module);
  for (const StringRef name : modelled) {
    Function* function = module.getFunction(name);
    if (function == nullptr || function->hasLocalLinkage() || function->hasAvailableExternallyLinkage())
      continue;
    if (function->isDeclaration()) {
      function->setName(model_name(name));
    } else if (is_model(module)) {
      function->setName(model_name(name));
      function->setLinkage(GlobalValue::WeakODRLinkage);
    } else if (!function->hasComdat()) {
      GlobalAlias::create(function->getLinkage(), model_name(name), function);
    }
  }
}

void remove_unused_functions(Module& module) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Function& function : make_early_inc_range(module)) {
      const bool is_ours_to_drop = function.hasLocalLinkage() || function.hasAvailableExternallyLinkage();
      if (is_ours_to_drop && !function.hasComdat() && function.use_empty()) {
        function.eraseFromParent();
        changed = true;
      }
    }
  }
  for (Function& function : module) {
    if (function.hasAvailableExternallyLinkage()) function.deleteBody();
  }
}

}  // namespace heddle::instrument
