#include "instrument/facts/keys.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace heddle::instrument {
namespace {

constexpr unsigned max_depth = 8;
constexpr unsigned max_values_visited = 64;

/// Empty for a library's type, whose fields all count as the object that holds them.
std::string field_key(Type* type, unsigned field) {
  auto* record = dyn_cast<StructType>(type);
  if (record == nullptr || !record->hasName()) return "";
  const auto [kind, name] = record->getName().split('.');
  if (kind == "union" || name.starts_with("std::") || name.starts_with("__")) return "";
  if (kind == "class" && name.starts_with("anon")) return (closure_prefix + name + "." + Twine(field)).str();
  // Clang numbers the types that share a name, and not alike in each file.
  return ((name.starts_with("anon") ? name : name.split('.').first) + "." + Twine(field)).str();
}

/// Constant addresses have lost the types that they were computed through.
std::string global_key(const GlobalVariable& global, std::uint64_t offset) {
  std::string key = (global.isThreadLocal() ? "%" : "@") + global.getName().str();
  Type* type = global.getValueType();
  APInt rest(word_bits, offset);
  while (type->isAggregateType() && type->isSized()) {
    Type* outer = type;
    const std::optional<APInt> part = global.getDataLayout().getGEPIndexForOffset(type, rest);
    if (!part) break;
    std::string field = field_key(outer, part->getLimitedValue());
    if (!field.empty()) key = std::move(field);
  }
  return key;
}

std::string dereferenced(const std::string& key) { return key.empty() ? "" : "*" + key; }

/// Takes over a string from the demangler.
std::string adopt(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return text != nullptr ? text : "";
}

LibraryFunction parse_name(StringRef symbol) {
  ItaniumPartialDemangler parts;
  const std::string text = symbol.str();
  const bool failed = parts.partialDemangle(text.c_str());
  if (failed || !parts.isFunction()) return {.name = text};
  LibraryFunction function{.scope = adopt(parts.getFunctionDeclContextName(nullptr, nullptr)),
                           .name = adopt(parts.getFunctionBaseName(nullptr, nullptr)),
                           .is_const = parts.hasFunctionQualifiers()};
  function.is_destructor = function.name.starts_with('~');
  function.is_constructor = parts.isCtorOrDtor() && !function.is_destructor;
  return function;
}

}  // namespace

const Value* receiver_of(const CallBase& call) {
  const unsigned first = call.hasStructRetAttr() ? 1 : 0;
  if (call.arg_size() <= first || !call.getArgOperand(first)->getType()->isPointerTy()) return nullptr;
  return call.getArgOperand(first);
}

Keys::Keys(Function& function, SiteTable& sites)
    : function_(function), sites_(sites), suffix_("/" + utohexstr(xxh3_64bits(function.getName()) >> 32)) {}

std::string Keys::parameter(const Function& function, unsigned number) {
  return ("%" + function.getName() + "#" + Twine(number)).str();
}

std::string Keys::result(const Function& function) { return ("%" + function.getName() + "#r").str(); }

const LibraryFunction* Keys::library_function(const CallBase& call) {
  const auto* callee = dyn_cast<Function>(call.getCalledOperand());
  if (callee == nullptr) return nullptr;
  const auto [entry, is_new] = callees_.try_emplace(callee);
  if (is_new && (callee->isDeclaration() || !sites_.is_user_code(*callee))) {
    LibraryFunction parsed = parse_name(callee->getName());
    if (!callee->isDeclaration() || parsed.scope.starts_with("std")) entry->second = std::move(parsed);
  }
  return entry->second ? &*entry->second : nullptr;
}

std::string Keys::local(const AllocaInst& slot) {
  std::string& key = locals_[&slot];
  if (key.empty()) key = name_local(slot);
  return key;
}

std::string Keys::name_local(const AllocaInst& slot) {
  if (!isAllocaPromotable(&slot)) return "&" + slot.getName().str() + suffix_;
  for (const User* user : slot.users()) {
    const auto* store = dyn_cast<StoreInst>(user);
    if (store == nullptr) continue;
    if (const auto* argument = dyn_cast<Argument>(store->getValueOperand()))
      return parameter(function_, argument->getArgNo());
  }
  return slot.getName() == "retval" ? result(function_) : "%" + slot.getName().str() + suffix_;
}

std::string Keys::pointee_of_result(const CallBase& call, unsigned depth) {
  if (call.getIntrinsicID() == Intrinsic::threadlocal_address) return pointee(call.getArgOperand(0), depth);
  // A container or a smart pointer gives out what it holds.
  if (library_function(call) != nullptr)
    return receiver_of(call) != nullptr ? dereferenced(pointee(receiver_of(call), depth)) : "";
  return call.getCalledFunction() != nullptr ? dereferenced(result(*call.getCalledFunction())) : "";
}

std::string Keys::pointee(const Value* pointer, unsigned depth) {
  if (depth >= max_depth || !pointer->getType()->isPointerTy()) return "";
  ++depth;
  if (isa<Constant>(pointer)) {
    const auto [base, offset] = split_pointer(pointer, function_.getDataLayout());
    const auto* global = dyn_cast<GlobalVariable>(base);
    return global != nullptr && !global->isConstant() ? global_key(*global, offset) : "";
  }
  if (const auto* part = dyn_cast<GetElementPtrInst>(pointer)) {
    std::string field;
    for (auto step = gep_type_begin(part); step != gep_type_end(part); ++step) {
      if (StructType* record = step.getStructTypeOrNull())
        field = field_key(record, cast<ConstantInt>(step.getOperand())->getZExtValue());
    }
    return field.empty() ? pointee(part->getPointerOperand(), depth) : field;
  }
  if (const auto* slot = dyn_cast<AllocaInst>(pointer)) return local(*slot);
  if (const auto* load = dyn_cast<LoadInst>(pointer))
    return dereferenced(pointee(load->getPointerOperand(), depth));
  if (const auto* call = dyn_cast<CallBase>(pointer)) return pointee_of_result(*call, depth);
  if (const auto* argument = dyn_cast<Argument>(pointer)) {
    if (argument->hasStructRetAttr()) return result(function_);
    return dereferenced(parameter(function_, argument->getArgNo()));
  }
  if (isa<PHINode, SelectInst>(pointer)) {
    for (const Value* choice : cast<Instruction>(pointer)->operand_values()) {
      std::string key = pointee(choice, depth);
      if (!key.empty()) return key;
    }
  }
  return "";
}

void Keys::add_sources(const Value* value, KeyList& keys, SmallPtrSetImpl<const Value*>& seen) {
  const auto add = [&](std::string key) {
    if (!key.empty() && !is_contained(keys, key)) keys.push_back(std::move(key));
  };
  if (const auto* argument = dyn_cast<Argument>(value)) add(parameter(function_, argument->getArgNo()));
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || seen.size() >= max_values_visited) return;
  if (!seen.insert(value).second) return;

  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    add(pointee(instruction->getOperand(0)));
  } else if (const auto* call = dyn_cast<CallBase>(instruction)) {
    if (library_function(*call) != nullptr) {
      for (const Value* argument : call->args()) add(pointee(argument));
    } else if (call->getCalledFunction() != nullptr) {
      add(result(*call->getCalledFunction()));
    }
  } else if (const auto* merge = dyn_cast<PHINode>(instruction)) {
    // A phi also depends on the branches before it: `a && b` is a constant where `a` decides it.
    for (const BasicBlock* before : merge->blocks()) {
      const auto* branch = dyn_cast<BranchInst>(before->getTerminator());
      if (branch != nullptr && branch->isConditional()) add_sources(branch->getCondition(), keys, seen);
    }
  }
  for (const Value* operand : instruction->operand_values()) add_sources(operand, keys, seen);
}

KeyList Keys::sources(const Value* value) {
  KeyList keys;
  SmallPtrSet<const Value*, 16> seen;
  add_sources(value, keys, seen);
  return keys;
}

}  // namespace heddle::instrument
