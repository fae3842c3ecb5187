// What a program says to ThreadSanitizer.
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

constexpr StringLiteral annotations[] = {
#define HEDDLE_DEFINED(symbol) #symbol,
#include "runtime/library/annotations.def"
#undef HEDDLE_DEFINED
};

bool is_unsanitized(const Function& function) {
  return function.hasFnAttribute("no_sanitize_thread") ||
         function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation);
}

void mark_unsanitized(const Function& function, SiteTable& sites) {
  for (const Instruction& instruction : instructions(function))
    if (const DILocation* location = instruction.getDebugLoc()) sites.mark_unsanitized(*location);
}

}  // namespace

void read_sanitizer_annotations(Module& module, SiteTable& sites) {
  for (const StringRef name : annotations) {
    Function* function = module.getFunction(name);
    if (function == nullptr || function->isDeclaration() || function->hasLocalLinkage()) continue;
    if (any_of(function->users(), [](const User* user) { return isa<GlobalAlias>(user); })) continue;
    function->deleteBody();
    function->setComdat(nullptr);
    function->setVisibility(GlobalValue::DefaultVisibility);
    function->setDSOLocal(false);
  }
  for (const Function& function : module)
    if (is_unsanitized(function)) mark_unsanitized(function, sites);
}

void keep_sanitizer_pass_idle(Module& module) {
  for (Function& function : module)
    if (!function.isDeclaration()) function.addFnAttr(Attribute::DisableSanitizerInstrumentation);
}

}  // namespace heddle::instrument
