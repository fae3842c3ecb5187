// Gives the runtime the types of inputs: those of `heddle_input`, and the parameters of an `--entry`
// function.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include "instrument/emit/emitter.hpp"
#include "instrument/prepare/input_types.hpp"
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

constexpr unsigned type_argument = 2;

void complain(Module& module, const Twine& message) { module.getContext().emitError("heddle: " + message); }

/// heddle.h passes a local pointer, declared only so that its type is in the debug information.
void describe_subject(CallBase& call, InputTypes& types) {
  auto* pointer = dyn_cast<LoadInst>(call.getArgOperand(0));
  const DILocalVariable* variable = pointer != nullptr ? variable_of(pointer->getPointerOperand()) : nullptr;
  const auto subject = variable != nullptr ? pointee_of(variable->getType()) : std::nullopt;
  if (!subject)
    return complain(*call.getModule(),
                    "an input in " + demangle(call.getFunction()->getName()) + " has no debug information");
  if (const std::string obstacle = obstacle_to_making(*subject); !obstacle.empty()) {
    return complain(*call.getModule(), variable->getFilename() + ":" + Twine(variable->getLine()) +
                                           ": an input cannot be or hold " + obstacle +
                                           "; build the value from simpler inputs");
  }
  call.setArgOperand(type_argument, types.describe(without_variable_length(*subject)));
}

/// Matches the name with or without its scopes, the symbol, or the whole signature.
bool is_called(const Function& function, StringRef wanted) {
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
struct Home {
  const DILocalVariable* parameter = nullptr;
  std::uint64_t offset = 0;
  /// Null if the argument is the parameter's address.
  Type* type = nullptr;
};

Home home_of(Value* value, Type* type = nullptr, std::uint64_t offset = 0) {
  if (const DILocalVariable* variable = variable_of(value)) return {variable, offset, type};
  for (User* user : value->users()) {
    Value* next = nullptr;
    if (isa<CastInst, LoadInst>(user)) return home_of(user, type, offset);
    if (auto* store = dyn_cast<StoreInst>(user); store != nullptr && store->getValueOperand() == value) {
      next = store->getPointerOperand();
      if (type == nullptr) type = value->getType();
    } else if (auto* copy = dyn_cast<MemCpyInst>(user); copy != nullptr && copy->getSource() == value) {
      next = copy->getRawDest();
    }
    if (next == nullptr) continue;
    APInt step(64, 0);
    next = next->stripAndAccumulateConstantOffsets(cast<Instruction>(user)->getDataLayout(), step, true);
    return home_of(next, type, offset + step.getZExtValue());
  }
  return {};
}

/// Writes a `main` that calls one function with inputs.
class EntryCaller {
 public:
  EntryCaller(Function& entry, Instruction& end, InputTypes& types)
      : entry_(entry), module_(*entry.getParent()), out_(&end), types_(types) {
    SmallVector<StringRef> arrays;
    SplitString(std::getenv("HEDDLE_ARRAYS"), arrays, ",");
    for (const StringRef array : arrays)
      array.split('=').second.getAsInteger(10, lengths_[array.split('=').first]);
  }

  void write() {
    Values arguments;
    for (Argument& argument : entry_.args()) arguments.push_back(value_for(argument));
    for (const StringRef name : lengths_.keys())
      complain(module_, "--array names " + name + ", which is not a pointer parameter of " + entry_name());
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
    const Home home = home_of(&argument);
    if (home.parameter == nullptr) {
      complain(module_, "cannot tell what the parameters of " + entry_name() + " are; call it from a main()");
      return Constant::getNullValue(argument.getType());
    }
    Value*& place = places_[home.parameter];
    if (place == nullptr) place = make_parameter(*home.parameter);
    if (home.type == nullptr) return place;
    // A `bool`, or a parameter of a function with no prototype, is passed in another width than it is kept
    // in.
    Value* kept = out_.CreateLoad(home.type, out_.at(place, home.offset));
    const bool is_signed =
        underlying(home.parameter->getType())->getName().find("unsigned") == StringRef::npos;
    return out_.CreateCast(CastInst::getCastOpcode(kept, is_signed, argument.getType(), is_signed), kept,
                           argument.getType());
  }

  Value* make_parameter(const DILocalVariable& parameter) {
    const DIType* type = parameter.getType();
    const std::string name = parameter.getName().empty() ? "argument" + std::to_string(parameter.getArg())
                                                         : parameter.getName().str();
    const auto pointee = pointee_of(type);
    if (const std::string obstacle = obstacle_to_making(pointee.value_or(type)); !obstacle.empty()) {
      complain(module_, "cannot make the parameter " + name + " of " + entry_name() + ", which needs " +
                            obstacle + ". Write a function that supplies it and calls " + entry_name() +
                            ", and name that with --entry");
    }
    const std::uint64_t size = pointee ? sizeof(void*) : underlying(type)->getSizeInBits() / 8;
    const std::uint64_t room = alignTo(size, 16);
    Value* place = new_local(out_.function(), ArrayType::get(out_.getInt8Ty(), room), Align(64));
    out_.CreateMemSet(place, out_.getInt8(0), room, {});
    if (const auto length = lengths_.find(name); pointee && length != lengths_.end()) {
      out_.CreateStore(out_.call(HEDDLE_HOOK(input_array),
                                 {Constant::getNullValue(out_.getPtrTy()), out_.getInt64(length->second),
                                  types_.describe(*pointee), out_.text(name), out_.getTrue()}),
                       place);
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
  StringMap<std::uint64_t> lengths_;
  DenseMap<const DILocalVariable*, Value*> places_;
};

/// Null if this file has none of that name.
Function* find_entry(Module& module, StringRef wanted, SiteTable& sites) {
  SmallVector<Function*> matches;
  for (Function& function : module) {
    if (is_called(function, wanted) && sites.is_user_code(function)) matches.push_back(&function);
  }
  const auto is_exact = [&](const Function* match) {
    return qualified_name(*match->getSubprogram()) == wanted;
  };
  if (any_of(matches, is_exact)) erase_if(matches, std::not_fn(is_exact));
  if (matches.size() > 1) {
    std::string message = wanted.str() + " names several functions; give --entry one of these:";
    for (const Function* match : matches) message += "\n  '" + demangle(match->getName()) + "'";
    complain(module, message);
  }
  return matches.empty() ? nullptr : matches.front();
}

// Every file gets the same weak `main`, which calls `__heddle_entry`. So the program links even if no file
// has the function, and its map can then supply the names that the user may have meant.
void start_at(Module& module, StringRef wanted, InputTypes& types, SiteTable& sites) {
  Function* entry = find_entry(module, wanted, sites);
  if (Function* replaced = module.getFunction("main")) replaced->setName("__heddle_replaced_main");
  Builder builder(module.getContext());
  const bool is_shared = entry != nullptr && entry->isWeakForLinker();
  Function* start = Function::Create(FunctionType::get(builder.getInt32Ty(), false),
                                     entry == nullptr ? GlobalValue::ExternalWeakLinkage
                                     : is_shared      ? GlobalValue::WeakODRLinkage
                                                      : GlobalValue::ExternalLinkage,
                                     "__heddle_entry", module);
  Function* main = Function::Create(start->getFunctionType(), GlobalValue::WeakAnyLinkage, "main", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", main));
  builder.CreateRet(builder.CreateCall(start));
  main->setUWTableKind(UWTableKind::Default);
  if (entry == nullptr) return;
  start->setUWTableKind(UWTableKind::Default);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", start));
  EntryCaller(*entry, *builder.CreateRet(builder.getInt32(0)), types).write();
}

}  // namespace

void describe_inputs(Module& module, SiteTable& sites) {
  InputTypes types(module);
  for (const Hook& hook : {HEDDLE_HOOK(input_value), HEDDLE_HOOK(input_array)}) {
    if (Function* function = module.getFunction(hook.name)) {
      for (CallBase* call : calls_to(*function)) describe_subject(*call, types);
    }
  }
  if (const StringRef entry = std::getenv("HEDDLE_ENTRY"); !entry.empty())
    start_at(module, entry, types, sites);
}

}  // namespace heddle::instrument
