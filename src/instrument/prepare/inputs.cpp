// Gives the runtime the types of inputs: those of `heddle_input`, and the parameters of an `--entry`
// function. For `--entry f`, where the function is `int f(struct node* list)`, it adds:
//
//   int __heddle_entry() {
//     struct node* list;
//     __heddle_input_value(&list, sizeof list, <the type of list>, "list", true);
//     result = f(list);
//   }
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include "instrument/emit/emitter.hpp"
#include "instrument/prepare/input_types.hpp"
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// The position of `type` among the arguments of `__heddle_input_value` and `__heddle_input_array`.
constexpr unsigned type_argument = 2;
/// The ABI may pass a parameter in wider pieces than it has, so its memory is rounded up to two words.
constexpr unsigned parameter_granule = 2 * word_bytes;
/// Enough for any vector type.
constexpr unsigned parameter_alignment = 64;

void report_error(Module& module, const Twine& message) {
  module.getContext().emitError("heddle: " + message);
}

/// heddle.h passes a local pointer, declared only so that its type is in the debug information.
void fill_in_type(CallBase& call, InputTypes& types) {
  Module& module = *call.getModule();
  auto* pointer = dyn_cast<LoadInst>(call.getArgOperand(0));
  const DILocalVariable* variable = pointer != nullptr ? variable_of(pointer->getPointerOperand()) : nullptr;
  const auto type = variable != nullptr ? pointee_of(variable->getType()) : std::nullopt;
  if (!type) {
    report_error(module,
                 "an input in " + demangle(call.getFunction()->getName()) + " has no debug information");
    return;
  }
  const std::string obstacle = obstacle_to_making(*type);
  if (!obstacle.empty()) {
    report_error(module, variable->getFilename() + ":" + Twine(variable->getLine()) +
                             ": an input cannot be or hold " + obstacle +
                             "; build the value from simpler inputs");
    return;
  }
  call.setArgOperand(type_argument, types.describe(without_variable_length(*type)));
}

/// Matches the name with or without its scopes, the symbol, or the whole signature.
bool has_name(const Function& function, StringRef wanted) {
  const DISubprogram* source = function.getSubprogram();
  if (function.isDeclarationForLinker() || source == nullptr) return false;
  const auto compact = [](std::string text) {
    erase(text, ' ');
    return text;
  };
  return ("::" + qualified_name(*source)).ends_with(("::" + wanted).str()) || function.getName() == wanted ||
         compact(demangle(function.getName())) == compact(wanted.str());
}

/// The place in a parameter of the source where a function's prologue puts one of its LLVM arguments.
struct ArgumentSlot {
  const DILocalVariable* parameter = nullptr;
  std::uint64_t offset = 0;
  /// Null if the argument is the parameter's address.
  Type* type = nullptr;
};

/// Follows an argument through the prologue's casts, stores and copies to a variable of the source.
ArgumentSlot slot_of(Value* value, Type* type = nullptr, std::uint64_t offset = 0) {
  if (const DILocalVariable* variable = variable_of(value)) return {variable, offset, type};
  for (User* user : value->users()) {
    Value* next = nullptr;
    if (isa<CastInst, LoadInst>(user)) return slot_of(user, type, offset);
    if (auto* store = dyn_cast<StoreInst>(user); store != nullptr && store->getValueOperand() == value) {
      next = store->getPointerOperand();
      if (type == nullptr) type = value->getType();
    } else if (auto* copy = dyn_cast<MemCpyInst>(user); copy != nullptr && copy->getSource() == value) {
      next = copy->getRawDest();
    }
    if (next == nullptr) continue;
    APInt step(word_bits, 0);
    next = next->stripAndAccumulateConstantOffsets(cast<Instruction>(user)->getDataLayout(), step, true);
    return slot_of(next, type, offset + step.getZExtValue());
  }
  return {};
}

/// Writes the body of `__heddle_entry`.
class EntryCaller {
 public:
  EntryCaller(Function& entry, Instruction& end, InputTypes& types)
      : entry_(entry), module_(*entry.getParent()), out_(&end), types_(types) {
    SmallVector<StringRef> arrays;
    SplitString(std::getenv("HEDDLE_ARRAYS"), arrays, ",");
    for (const StringRef array : arrays) {
      const auto [name, length] = array.split('=');
      to_integer(length, lengths_[name], /*Base=*/10);
    }
  }

  void write() {
    Values arguments;
    for (Argument& argument : entry_.args()) arguments.push_back(value_for(argument));
    for (const StringRef name : lengths_.keys())
      report_error(module_,
                   "--array names " + name + ", which is not a pointer parameter of " + entry_name());
    CallInst* call = out_.CreateCall(&entry_, arguments);
    call->setAttributes(entry_.getAttributes().removeFnAttributes(module_.getContext()));
    call->setCallingConv(entry_.getCallingConv());
    if (!call->getType()->isVoidTy()) out_.CreateStore(call, result_place(call->getType()));
  }

 private:
  [[nodiscard]] std::string entry_name() const { return qualified_name(*entry_.getSubprogram()); }

  /// A global, so that memory which the function hands to its caller is no leak.
  Value* result_place(Type* type) {
    return new GlobalVariable(module_, type, false, GlobalValue::InternalLinkage,
                              Constant::getNullValue(type), "result");
  }

  Value* value_for(Argument& argument) {
    if (argument.hasStructRetAttr()) return result_place(argument.getParamStructRetType());
    const ArgumentSlot slot = slot_of(&argument);
    if (slot.parameter == nullptr) {
      report_error(module_,
                   "cannot tell what the parameters of " + entry_name() + " are; call it from a main()");
      return Constant::getNullValue(argument.getType());
    }
    Value*& place = places_[slot.parameter];
    if (place == nullptr) place = make_parameter(*slot.parameter);
    if (slot.type == nullptr) return place;
    // A `bool`, or a parameter of a function with no prototype, is stored in one width and passed in another.
    Value* stored = out_.CreateLoad(slot.type, out_.at(place, slot.offset));
    const bool is_signed = !underlying(slot.parameter->getType())->getName().contains("unsigned");
    const auto conversion = CastInst::getCastOpcode(stored, is_signed, argument.getType(), is_signed);
    return out_.CreateCast(conversion, stored, argument.getType());
  }

  Value* make_parameter(const DILocalVariable& parameter) {
    const DIType* type = parameter.getType();
    const std::string name = parameter.getName().empty() ? "argument" + std::to_string(parameter.getArg())
                                                         : parameter.getName().str();
    const auto pointee = pointee_of(type);
    const std::string obstacle = obstacle_to_making(pointee.value_or(type));
    if (!obstacle.empty()) {
      report_error(module_, "cannot make the parameter " + name + " of " + entry_name() + ", which needs " +
                                obstacle + ". Write a function that supplies it and calls " + entry_name() +
                                ", and name that with --entry");
    }
    const std::uint64_t size = pointee ? sizeof(void*) : underlying(type)->getSizeInBits() / 8;
    const std::uint64_t room = alignTo(size, parameter_granule);
    Value* place = new_buffer(out_.function(), room, Align(parameter_alignment));
    out_.CreateMemSet(place, out_.getInt8(0), room, {});
    const auto length = lengths_.find(name);
    if (pointee && length != lengths_.end()) {
      Value* element = types_.describe(*pointee);
      Value* array = out_.call(HEDDLE_HOOK(input_array), {out_.null(), out_.getInt64(length->second), element,
                                                          out_.text(name), out_.getTrue()});
      out_.CreateStore(array, place);
      lengths_.erase(length);
    } else {
      Value* described =
          parameter.isObjectPointer() ? types_.describe_as_reference(type) : types_.describe(type);
      out_.call(HEDDLE_HOOK(input_value),
                {place, out_.getInt64(size), described, out_.text(name), out_.getTrue()});
    }
    return place;
  }

  Function& entry_;
  Module& module_;
  Emitter out_;
  InputTypes& types_;
  /// The lengths from `--array` that no parameter has taken yet.
  StringMap<std::uint64_t> lengths_;
  DenseMap<const DILocalVariable*, Value*> places_;
};

/// Null if this file has no function of that name.
Function* find_entry(Module& module, StringRef wanted, SiteTable& sites) {
  SmallVector<Function*> matches;
  for (Function& function : module) {
    if (has_name(function, wanted) && sites.is_user_code(function)) matches.push_back(&function);
  }
  const auto is_exact = [&](const Function* match) {
    return qualified_name(*match->getSubprogram()) == wanted;
  };
  if (any_of(matches, is_exact)) erase_if(matches, std::not_fn(is_exact));
  if (matches.size() > 1) {
    std::string message = wanted.str() + " names several functions; give --entry one of these:";
    for (const Function* match : matches) message += "\n  '" + demangle(match->getName()) + "'";
    report_error(module, message);
  }
  return matches.empty() ? nullptr : matches.front();
}

GlobalValue::LinkageTypes linkage_of_start(const Function* entry) {
  if (entry == nullptr) return GlobalValue::ExternalWeakLinkage;
  // Several files may define the same inline function.
  return entry->isWeakForLinker() ? GlobalValue::WeakODRLinkage : GlobalValue::ExternalLinkage;
}

// Every file gets the same weak `main`, which calls `__heddle_entry`. So the program links even if no file
// has the function, and its map can then supply the names that the user may have meant.
void start_at(Module& module, StringRef wanted, InputTypes& types, SiteTable& sites) {
  Function* entry = find_entry(module, wanted, sites);
  if (Function* replaced = module.getFunction("main")) replaced->setName("__heddle_replaced_main");
  Builder builder(module.getContext());
  FunctionType* type = FunctionType::get(builder.getInt32Ty(), false);
  Function* start = Function::Create(type, linkage_of_start(entry), "__heddle_entry", module);
  Function* main = Function::Create(type, GlobalValue::WeakAnyLinkage, "main", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", main));
  builder.CreateRet(builder.CreateCall(start));
  main->setUWTableKind(UWTableKind::Default);
  if (entry == nullptr) return;
  start->setUWTableKind(UWTableKind::Default);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", start));
  ReturnInst* end = builder.CreateRet(builder.getInt32(0));
  EntryCaller(*entry, *end, types).write();
}

}  // namespace

void describe_inputs(Module& module, SiteTable& sites) {
  InputTypes types(module);
  for (const Hook& hook : {HEDDLE_HOOK(input_value), HEDDLE_HOOK(input_array)}) {
    if (Function* function = module.getFunction(hook.name)) {
      for (CallBase* call : calls_to(*function)) fill_in_type(*call, types);
    }
  }
  const StringRef entry = std::getenv("HEDDLE_ENTRY");
  if (!entry.empty()) start_at(module, entry, types, sites);
}

}  // namespace heddle::instrument
