#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "instrument/emit/emit.hpp"
#include "runtime/abi.hpp"

namespace heddle::instrument {
namespace {

/// Each object in a named section may be part of an array that the linker puts together. One that the
/// linker picks among several files may come from a file with no padding.
bool can_pad(const GlobalVariable& global) {
  return !global.hasSection() && global.isStrongDefinitionForLinker();
}

GlobalVariable* pad(GlobalVariable& global) {
  Module& module = *global.getParent();
  Type* padding = ArrayType::get(Type::getInt8Ty(module.getContext()), abi::global_padding);
  Constant* contents = ConstantStruct::getAnon({global.getInitializer(), Constant::getNullValue(padding)});
  auto* padded = new GlobalVariable(module, contents->getType(), global.isConstant(), global.getLinkage(),
                                    contents, "", &global);
  padded->copyAttributesFrom(&global);
  padded->copyMetadata(&global, 0);
  padded->setComdat(global.getComdat());
  padded->setAlignment(module.getDataLayout().getPreferredAlign(&global));
  padded->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  padded->takeName(&global);
  global.replaceAllUsesWith(padded);
  global.eraseFromParent();
  return padded;
}

Constant* describe_global(GlobalVariable* global, SiteTable& sites) {
  Builder builder(global->getContext());
  SmallVector<DIGlobalVariableExpression*> sources;
  global->getDebugInfo(sources);
  const SiteId site = sources.empty() ? sites.add_unnamed_object()
                                      : sites.add_object(*sources.front()->getVariable(), SiteId::none);
  const std::uint64_t size = global->getDataLayout().getTypeAllocSize(global->getValueType());
  std::uint32_t flags = 0;
  if (global->isConstant()) flags |= abi::Global::constant;
  if (can_pad(*global)) {
    flags |= abi::Global::padded;
    global = pad(*global);
  }
  static_assert(sizeof(abi::Global) == 24);
  return ConstantStruct::getAnon(
      {global, builder.getInt64(size), builder.getInt32(index(site) - 1), builder.getInt32(flags)});
}

GlobalVariable* add_constant(Module& module, Constant* contents, StringRef name) {
  return new GlobalVariable(module, contents->getType(), true, GlobalValue::PrivateLinkage, contents, name);
}

Constant* site_traits(const SiteTable& sites, LLVMContext& context) {
  const ProgramMap& map = sites.map();
  SmallVector<std::uint8_t> traits;
  for (const Site& site : drop_begin(map.sites)) {
    const bool is_users =
        any_of(site.lines, [&](std::uint32_t line) { return map.lines[line].in_user_code; });

    traits.push_back((is_users ? abi::in_user_code : 0) | (sites.is_optimistic(site) ? abi::optimistic : 0));
  }
  return ConstantDataArray::get(context, traits);
}

/// The distance is a constant of the link, so the note needs no relocation at load time.
void add_note(Module& module, Constant* descriptor) {
  Builder builder(module.getContext());
  constexpr StringLiteral owner = "heddle";
  Constant* name = ConstantDataArray::getString(module.getContext(), StringRef("heddle\0\0", 8), false);
  Type* word = builder.getInt32Ty();
  StructType* type = StructType::get(word, word, word, name->getType(), word);
  auto* note = new GlobalVariable(module, type, true, GlobalValue::PrivateLinkage, nullptr, "heddle.note");
  Value* field = builder.CreateStructGEP(type, note, 4);
  Value* distance =
      builder.CreateTrunc(builder.CreateSub(builder.CreatePtrToInt(descriptor, builder.getInt64Ty()),
                                            builder.CreatePtrToInt(field, builder.getInt64Ty())),
                          word);
  note->setInitializer(ConstantStruct::get(type, builder.getInt32(owner.size() + 1), builder.getInt32(4),
                                           builder.getInt32(abi::version), name, cast<Constant>(distance)));
  note->setSection(".note.heddle");
  note->setAlignment(Align(4));
  appendToUsed(module, note);
}

}  // namespace

SmallVector<GlobalVariable*> list_globals(Module& module) {
  SmallVector<GlobalVariable*> globals;
  for (GlobalVariable& global : module.globals()) {
    global.removeDeadConstantUsers();
    const StringRef name = global.getName();
    const bool is_compilers = name.starts_with("llvm.") || name.starts_with("heddle.") ||
                              name.starts_with("_ZT") || global.getSection() == "llvm.metadata";
    const bool may_vanish = global.hasLocalLinkage() && (global.hasComdat() || global.use_empty());
    if (global.isDeclarationForLinker() || global.isInterposable() || global.isThreadLocal() ||
        is_compilers || may_vanish || global.getAddressSpace() != 0 ||
        global.getDataLayout().getTypeAllocSize(global.getValueType()) == 0) {
      continue;
    }
    globals.push_back(&global);
  }
  return globals;
}

void describe_module(Module& module, SiteTable& sites, ArrayRef<GlobalVariable*> globals) {
  LLVMContext& context = module.getContext();
  Builder builder(context);
  SmallVector<Constant*> entries;
  for (GlobalVariable* global : globals) entries.push_back(describe_global(global, sites));
  const std::string map = sites.map().encode();
  static_assert(sizeof(abi::Module) == 56);
  Constant* descriptor = ConstantStruct::getAnon(
      {sites.make_switches(), add_constant(module, site_traits(sites, context), "heddle.traits"),
       builder.getInt64(sites.map().sites.size() - 1),
       add_constant(module, ConstantDataArray::getString(context, map, false), "heddle.map"),
       builder.getInt64(map.size()),
       add_constant(module, ConstantStruct::getAnon(context, entries), "heddle.globals"),
       builder.getInt64(entries.size())});
  add_note(module, add_constant(module, descriptor, "heddle.module"));
}

}  // namespace heddle::instrument
