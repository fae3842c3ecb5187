// An indirect call may reach each function of its type whose address is taken; a virtual call, only those
// that some vtable holds in its slot.
#include "instrument/facts/facts.hpp"

namespace heddle::instrument {
namespace {

std::string type_key(const FunctionType& type) {
  std::string text;
  raw_string_ostream(text) << type;
  return text;
}

std::string slot_key(const FunctionType& type, std::uint64_t slot) {
  return type_key(type) + "#" + std::to_string(slot);
}

bool is_vtable(const GlobalValue& global) { return global.getName().starts_with("_ZTV"); }

/// Whether it is the vtable of the object in which `std::thread` keeps what it is to run.
bool is_thread_vtable(const GlobalValue& global) {
  return global.getName().starts_with("_ZTVNSt6thread11_State_impl");
}

/// Calls `visit(global, position)` for each global that a constant names, with its index in its own array.
template <class Visit>
void for_each_global(const Value* value, const Visit& visit, unsigned position = 0) {
  if (const auto* alias = dyn_cast<GlobalAlias>(value)) {
    for_each_global(alias->getAliasee(), visit, position);
  } else if (const auto* global = dyn_cast<GlobalValue>(value)) {
    visit(*global, position);
  } else if (isa<ConstantExpr, ConstantAggregate>(value)) {
    for (const Use& part : cast<Constant>(value)->operands())
      for_each_global(part.get(), visit, part.getOperandNo());
  }
}

std::optional<std::uint32_t> outermost_line(const Instruction& instruction, SiteTable& sites) {
  const DILocation* location = instruction.getDebugLoc();
  if (location == nullptr) return std::nullopt;
  while (location->getInlinedAt() != nullptr) location = location->getInlinedAt();
  return sites.line_at(*location);
}

/// The routine's symbol, or if that is not known, the key of its type.
std::string start_key(const CallBase& creation, const Value& routine) {
  if (isa<Function>(routine)) return routine.getName().str();
  Type* pointer = routine.getType();
  const bool is_c11 = creation.getCalledFunction()->getName() == "thrd_create";
  Type* result = is_c11 ? Type::getInt32Ty(creation.getContext()) : pointer;
  return type_key(*FunctionType::get(result, pointer, false));
}

}  // namespace

const Value* start_routine_of(const CallBase& call) {
  // Both functions take a thread first, and end with the routine and its argument.
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || call.arg_size() < 3) return nullptr;
  if (callee->getName() != "pthread_create" && callee->getName() != "thrd_create") return nullptr;
  return call.getArgOperand(call.arg_size() - 2);
}

std::string dispatch_key(const CallBase& call) {
  const auto* load = dyn_cast<LoadInst>(call.getCalledOperand());
  if (load == nullptr) return type_key(*call.getFunctionType());
  const auto [table, offset] = split_pointer(load->getPointerOperand(), call.getDataLayout());
  // Clang gives this name to the pointer that it loads from an object.
  if (!table->getName().starts_with("vtable")) return type_key(*call.getFunctionType());
  return slot_key(*call.getFunctionType(), offset / sizeof(void*));
}

void describe_call_flow(Instruction& instruction, SiteId block, SiteTable& sites) {
  const auto add = [&](Fact::Kind kind, StringRef key, std::vector<std::string> uses = {}) {
    if (const std::optional<std::uint32_t> line = outermost_line(instruction, sites))
      sites.map().facts.push_back({kind, block, *line, key.str(), std::move(uses)});
  };
  auto* call = dyn_cast<CallBase>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (const Value* routine = call != nullptr ? start_routine_of(*call) : nullptr) {
    add(Fact::Kind::start, start_key(*call, *routine));
    return;
  }
  // The user's own indirect calls were described before inlining.
  if (call != nullptr && call->isIndirectCall() && !sites.is_user_code(instruction))
    add(Fact::Kind::dispatch, dispatch_key(*call));

  const auto mention = [&](const GlobalValue& global, unsigned /*position*/) {
    if (is_vtable(global)) {
      add(is_thread_vtable(global) ? Fact::Kind::start : Fact::Kind::offer, global.getName());
      return;
    }
    const auto* function = dyn_cast<Function>(&global);
    if (function == nullptr) return;
    add(Fact::Kind::offer, function->getName(), {type_key(*function->getFunctionType())});
    if (!sites.is_user_code(instruction) || (callee != nullptr && callee->isDeclaration()))
      add(Fact::Kind::callback, function->getName());
  };
  for (const Use& operand : instruction.operands()) {
    if (call == nullptr || !call->isCallee(&operand)) for_each_global(operand.get(), mention);
  }
}

void describe_function_tables(Module& module, SiteTable& sites) {
  // Before the first slot are the offset of the whole object and its type.
  constexpr unsigned vtable_header = 2;
  if (sites.map().lines.empty()) return;
  for (const GlobalVariable& table : module.globals()) {
    if (!table.hasInitializer() || table.getName().starts_with("llvm.")) continue;
    for_each_global(table.getInitializer(), [&](const GlobalValue& global, unsigned position) {
      const auto* function = dyn_cast<Function>(&global);
      if (function == nullptr) return;
      const FunctionType& type = *function->getFunctionType();
      Fact offer{
          .kind = Fact::Kind::offer, .key = function->getName().str(), .uses = {table.getName().str()}};
      if (!is_thread_vtable(table))
        offer.uses.push_back(is_vtable(table) ? slot_key(type, position - vtable_header) : type_key(type));
      sites.map().facts.push_back(std::move(offer));
    });
  }
}

}  // namespace heddle::instrument
