// The tables by which the runtime knows a module:
//
//   .note.heddle  ->  abi::Module  ->  the switches, the sites' traits, the program map, an abi::Global each
//
//   @x = global i32 7   =>   @x = global { i32 7, [32 x i8] zeros }
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "instrument/emit/emit.hpp"
#include "runtime/abi.hpp"

namespace heddle::instrument {
namespace {

constexpr StringLiteral note_name = "heddle.note";

/// A global in a named section may be part of an array that the linker puts together. A global that the
/// linker picks among several files may come from a file with no padding.
bool can_pad(const GlobalVariable& global) {
  return !global.hasSection() && global.isStrongDefinitionForLinker();
}

GlobalVariable* pad(GlobalVariable& global, Constant* padding) {
  Module& module = *global.getParent();
  Constant* contents = ConstantStruct::getAnon({global.getInitializer(), padding});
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

/// Adds an `abi::MarkedPadding` where that is safe.
GlobalVariable* pad_with_mark(GlobalVariable& global) {
  // The mark makes a variable that is all zeros take room in the file.
  constexpr std::uint64_t largest_variable = 1 << 20;
  const std::uint64_t size = global.getDataLayout().getTypeAllocSize(global.getValueType());
  if (global.hasSection() || size > largest_variable) return &global;
  // OpenMP's model tells by their total size whether the program has thread-local variables too.
  if (is_model(*global.getParent())) return &global;
  const auto bytes =
      std::bit_cast<std::array<std::uint8_t, abi::global_padding>>(abi::MarkedPadding{.variable_size = size});
  return pad(global, ConstantDataArray::get(global.getContext(), bytes));
}

SiteId add_global(const DIGlobalVariable& variable, SiteTable& sites) {
  const SiteId site = sites.add_object(variable, SiteId::none);
  sites.types().add_variable(site, variable);
  const DIDerivedType* member = variable.getStaticDataMemberDeclaration();
  const DIScope* scope = member != nullptr ? member->getScope() : variable.getScope();
  if (isa_and_nonnull<DINamespace, DIType>(scope) && !scope->getName().empty() && !variable.getName().empty())
    sites[site].name.insert(0, qualified_name(*scope) + "::");
  return site;
}

Constant* describe_global(GlobalVariable* global, SiteTable& sites) {
  Builder builder(global->getContext());
  SmallVector<DIGlobalVariableExpression*> sources;
  global->getDebugInfo(sources);
  const SiteId site =
      sources.empty() ? sites.add_unnamed_object() : add_global(*sources.front()->getVariable(), sites);
  const std::uint64_t size = global->getDataLayout().getTypeAllocSize(global->getValueType());
  std::uint32_t flags = 0;
  if (global->isConstant()) flags |= abi::Global::constant;
  if (can_pad(*global)) {
    flags |= abi::Global::padded;
    global = pad(*global, Constant::getNullValue(ArrayType::get(builder.getInt8Ty(), abi::global_padding)));
  } else {
    global = pad_with_mark(*global);
  }
  static_assert(sizeof(abi::Global) == 24);
  return ConstantStruct::getAnon(
      {global, builder.getInt64(size), builder.getInt32(index(site) - 1), builder.getInt32(flags)});
}

Constant* site_traits(const SiteTable& sites, LLVMContext& context) {
  const ProgramMap& map = sites.map();
  SmallVector<std::uint8_t> traits;
  for (const Site& site : drop_begin(map.sites)) {
    const auto is_user_line = [&](std::uint32_t line) { return map.lines[line].in_user_code; };
    std::uint8_t bits = sites.added_traits(static_cast<SiteId>(&site - map.sites.data()));
    if (any_of(site.lines, is_user_line)) bits |= abi::in_user_code;
    if (sites.is_optimistic(site)) bits |= abi::optimistic;
    if (sites.is_unsanitized(site)) bits |= abi::unsanitized;
    traits.push_back(bits);
  }
  return ConstantDataArray::get(context, traits);
}

/// Adds the ELF note, whose contents are the distance to `descriptor`. That is a constant of the link, so the
/// note needs no relocation at load time.
void add_note(Module& module, Constant* descriptor) {
  constexpr StringLiteral owner = "heddle";
  constexpr unsigned word_size = sizeof(std::uint32_t);
  constexpr unsigned distance_field = 4;
  std::string padded_owner = owner.str();
  padded_owner.resize(alignTo(owner.size() + 1, word_size), '\0');

  Builder builder(module.getContext());
  Constant* name = ConstantDataArray::getString(module.getContext(), padded_owner, /*AddNull=*/false);
  Type* word = builder.getInt32Ty();
  StructType* type = StructType::get(word, word, word, name->getType(), word);
  auto* note = new GlobalVariable(module, type, true, GlobalValue::PrivateLinkage, nullptr, note_name);
  Value* from = to_bits(builder, builder.CreateStructGEP(type, note, distance_field));
  Value* distance = builder.CreateTrunc(builder.CreateSub(to_bits(builder, descriptor), from), word);
  note->setInitializer(ConstantStruct::get(type, builder.getInt32(owner.size() + 1),
                                           builder.getInt32(word_size), builder.getInt32(abi::version), name,
                                           cast<Constant>(distance)));
  note->setSection(".note.heddle");
  note->setAlignment(Align(word_size));
  appendToUsed(module, note);
}

/// Whether the global is an object of the program's that this module is sure to define.
bool is_own_object(const GlobalVariable& global) {
  if (global.isDeclarationForLinker() || global.isInterposable()) return false;
  if (global.getAddressSpace() != 0) return false;
  const StringRef name = global.getName();
  const bool is_vtable_or_type_info = name.starts_with("_ZT");
  const bool is_compilers = is_vtable_or_type_info || name.starts_with("llvm.") ||
                            name.starts_with("heddle.") || global.getSection() == "llvm.metadata";
  const bool may_vanish = global.hasLocalLinkage() && (global.hasComdat() || global.use_empty());
  return !is_compilers && !may_vanish && global.getDataLayout().getTypeAllocSize(global.getValueType()) != 0;
}

}  // namespace

bool is_instrumented(const Module& module) { return module.getNamedGlobal(note_name) != nullptr; }

SmallVector<GlobalVariable*> list_globals(Module& module) {
  SmallVector<GlobalVariable*> globals;
  for (GlobalVariable& global : module.globals()) {
    global.removeDeadConstantUsers();
    if (is_own_object(global)) globals.push_back(&global);
  }
  return globals;
}

void describe_module(Module& module, SiteTable& sites, ArrayRef<GlobalVariable*> globals) {
  LLVMContext& context = module.getContext();
  Builder builder(context);
  SmallVector<Constant*> entries;
  for (GlobalVariable* global : globals) {
    if (global->isThreadLocal())
      pad_with_mark(*global);
    else
      entries.push_back(describe_global(global, sites));
  }
  const std::string encoded = sites.map().encode(sites.types().encode());

  Constant* switches = sites.make_switches();
  Constant* traits = new_constant(module, site_traits(sites, context), "heddle.traits");
  Constant* site_count = builder.getInt64(sites.map().sites.size() - 1);
  Constant* map =
      new_constant(module, ConstantDataArray::getString(context, encoded, /*AddNull=*/false), "heddle.map");
  Constant* table = new_constant(module, ConstantStruct::getAnon(context, entries), "heddle.globals");
  static_assert(sizeof(abi::Module) == 56);
  Constant* descriptor =
      ConstantStruct::getAnon({switches, traits, site_count, map, builder.getInt64(encoded.size()), table,
                               builder.getInt64(entries.size())});
  add_note(module, new_constant(module, descriptor, "heddle.module"));
}

}  // namespace heddle::instrument
