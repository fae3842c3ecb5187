#include "instrument/prepare/entry_call.hpp"

#include <llvm/BinaryFormat/Dwarf.h>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "instrument/prepare/classes.hpp"
#include "instrument/prepare/library_classes.hpp"
#include "instrument/prepare/type_names.hpp"
#include "instrument/site_table.hpp"

namespace heddle::instrument {
namespace {

/// The ABI may pass a parameter in wider pieces than it has, so its memory is rounded up to two words.
constexpr unsigned parameter_granule = 2 * word_bytes;
/// Enough for any vector type.
constexpr unsigned parameter_alignment = 64;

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

bool points_to_void(const DIType* type) {
  return pointee_of(type) && underlying(*pointee_of(type)) == nullptr;
}

bool is_integer(const DIType* type) {
  const auto* basic = dyn_cast_or_null<DIBasicType>(underlying(type));
  return basic != nullptr &&
         is_contained({dwarf::DW_ATE_signed, dwarf::DW_ATE_unsigned, dwarf::DW_ATE_unsigned_char},
                      basic->getEncoding());
}

/// How likely the parameter is to give a size, by its name and its type. 0 if it cannot.
unsigned likeness_to_size(const DILocalVariable& parameter) {
  if (!is_integer(parameter.getType())) return 0;
  const std::string name = parameter.getName().lower();
  const auto has = [&](const char* part) { return StringRef(name).contains(part); };
  if (any_of(std::array{"size", "len", "bytes", "count", "sz", "cap"}, has) || name == "n") return 3;
  return parameter.getType()->getName() == "size_t" ? 2 : 1;
}

/// As in `qsort`, where the product of two parameters is the size.
bool counts_elements(const DILocalVariable& parameter) {
  const std::string name = parameter.getName().lower();
  const auto has = [&](const char* part) { return StringRef(name).contains(part); };
  return is_integer(parameter.getType()) && any_of(std::array{"memb", "elem", "item", "width"}, has);
}

bool is_constant(const DIType* type) {
  while (const auto* wrapper = dyn_cast_or_null<DIDerivedType>(type)) {
    if (wrapper->getTag() == dwarf::DW_TAG_const_type) return true;
    if (underlying(wrapper) == wrapper) break;
    type = wrapper->getBaseType();
  }
  return false;
}

/// Whether the caller can see changes through the parameter.
bool may_be_changed(const DIType* type) {
  if (const auto pointee = pointee_of(type)) return !is_constant(*pointee);
  return standard_name_of(type) == "span" && !is_constant(type_arguments_of(*as_record(type)).front());
}

}  // namespace

const DICompositeType* receiver_of(const Function* entry) {
  if (entry == nullptr || is_constructor(*entry->getSubprogram())) return nullptr;
  const DITypeRefArray types = entry->getSubprogram()->getType()->getTypeArray();
  const bool has_this = types.size() > 1 && types[1] != nullptr && types[1]->isObjectPointer();
  return has_this ? as_record(*pointee_of(types[1])) : nullptr;
}

EntryCall::EntryCall(Function& entry, BuiltTypes& built)
    : entry_(entry), module_(*entry.getParent()), built_(built) {
  for (Argument& argument : entry.args()) {
    if (argument.hasStructRetAttr()) continue;
    const DILocalVariable* variable = slot_of(&argument).parameter;
    if (variable == nullptr) {
      report("cannot tell what the parameters of " + entry_name() + " are; call it from a main()");
    } else if (parameters_.empty() || parameters_.back().variable != variable) {
      add_parameter(*variable);
    }
  }
  add_empty_parameters();
  read_lengths();
  pair_buffers_with_sizes();
  for (const Parameter& parameter : parameters_) check(parameter);
}

void EntryCall::add_parameter(const DILocalVariable& variable) {
  const StringRef name = variable.getName();
  parameters_.push_back({.variable = &variable,
                         .name = name.empty() ? "argument" + std::to_string(variable.getArg()) : name.str()});
}

/// The ABI passes nothing for an empty class, but a generated test has to. It holds no input, so it is on
/// record only if it is built.
void EntryCall::add_empty_parameters() {
  const auto language =
      static_cast<dwarf::SourceLanguage>(entry_.getSubprogram()->getUnit()->getSourceLanguage());
  if (!dwarf::isCPlusPlus(language)) return;
  for (Instruction& local : entry_.getEntryBlock()) {
    const DILocalVariable* variable = isa<AllocaInst>(local) ? variable_of(&local) : nullptr;
    if (variable == nullptr || !variable->isParameter()) continue;
    if (any_of(parameters_, [&](const Parameter& each) { return each.variable == variable; })) continue;
    const DIType* type = variable->getType();
    if (!built_.obstacle(type).empty() || !can_be_named(type, Naming::without_access_checks)) continue;
    add_parameter(*variable);
    parameters_.back().is_empty = true;
  }
  sort(parameters_, [](const Parameter& left, const Parameter& right) {
    return left.variable->getArg() < right.variable->getArg();
  });
}

std::string EntryCall::entry_name() const { return qualified_name(*entry_.getSubprogram()); }

void EntryCall::report(const Twine& message) {
  if (error_.empty()) error_ = message.str();
}

void EntryCall::read_lengths() {
  SmallVector<StringRef> arrays;
  SplitString(std::getenv("HEDDLE_ARRAYS"), arrays, ",");
  for (const StringRef array : arrays) {
    const auto [name, length] = array.split('=');
    auto* parameter = find_if(parameters_, [&](const Parameter& each) { return each.name == name; });
    if (parameter != parameters_.end() && pointee_of(parameter->variable->getType()))
      to_integer(length, parameter->length.emplace(), /*Base=*/10);
    else
      report("--array names " + name + ", which is not a pointer parameter of " + entry_name());
  }
}

void EntryCall::pair_buffers_with_sizes() {
  if (any_of(parameters_, [](const Parameter& each) { return counts_elements(*each.variable); })) return;
  for (const auto [position, buffer] : enumerate(parameters_)) {
    if (!points_to_void(buffer.variable->getType()) || buffer.length) continue;
    // The likeliest wins. Among equals, it is the first after the pointer, or else the last before it.
    const auto rank = [&](std::size_t other) {
      const auto distance = static_cast<std::int64_t>(other > position ? other - position : position - other);
      return std::tuple(likeness_to_size(*parameters_[other].variable), other > position, -distance);
    };
    std::size_t best = 0;
    for (std::size_t other = 1; other < parameters_.size(); ++other)
      if (rank(other) > rank(best)) best = other;
    const unsigned likeness = likeness_to_size(*parameters_[best].variable);
    if (likeness == 0 || (likeness == 1 && best != position + 1)) continue;
    buffer.size = best;
    parameters_[best].is_size = true;
  }
}

bool EntryCall::is_raw_receiver(const Parameter& parameter) const {
  return parameter.variable->isObjectPointer() && is_constructor(*entry_.getSubprogram());
}

bool EntryCall::is_built(const Parameter& parameter) {
  if (parameter.is_empty) return true;
  return !is_raw_receiver(parameter) && built_.is_built(parameter.variable->getType());
}

void EntryCall::check(const Parameter& parameter) {
  const DIType* type = parameter.variable->getType();
  if (parameter.size || is_raw_receiver(parameter) || (parameter.length && points_to_void(type))) return;
  std::string obstacle = built_.obstacle(pointee_of(type).value_or(type));
  if (obstacle.empty() && is_built(parameter) && !can_be_named(type, Naming::without_access_checks))
    obstacle = "a type that has no name";
  if (obstacle.empty()) return;
  report("cannot make the parameter " + parameter.name + " of " + entry_name() + ", which needs " + obstacle +
         ". Write a function that supplies it and calls " + entry_name() + ", and name that with --entry");
}

/// The earlier parameters whose object this one may share, as template arguments. Callers of a function that
/// takes two strings or containers rarely mean them to be one.
std::string EntryCall::aliases_of(std::size_t position) {
  const auto class_of = [&](const Parameter& each) -> const DICompositeType* {
    const auto pointee = pointee_of(each.variable->getType());
    return pointee && !each.length && is_built(each) ? as_record(*pointee) : nullptr;
  };
  const DICompositeType* own = class_of(parameters_[position]);
  std::string aliases;
  if (own == nullptr || is_in_standard_library(*own)) return aliases;
  for (const Parameter& earlier : ArrayRef(parameters_).take_front(position))
    if (class_of(earlier) == own) aliases += ", " + std::to_string(earlier.variable->getArg());
  return aliases;
}

void EntryCall::add_recipes(Recipes& recipes) {
  if (!error_.empty()) return;
  for (const auto [position, parameter] : enumerate(parameters_)) {
    if (!is_built(parameter)) continue;
    const DIType* type = parameter.variable->getType();
    const auto pointee = pointee_of(type);
    std::string held = pointee ? cxx_name(*pointee) + "*" : "__remove_cv(" + cxx_name(type) + ")";
    std::string recipe;
    if (parameter.length) {
      recipe = recipes.recipe_for_array_parameter(*pointee, *parameter.length);
      held = formatv("__typeof__({0}[{1}])*", cxx_name(*pointee), *parameter.length);
    } else if (parameter.is_empty) {
      recipe = recipes.recipe_that_builds(type);
    } else {
      recipe = parameter.variable->isObjectPointer() ? recipes.recipe_for_reference(*pointee)
                                                     : recipes.recipe_for(type);
    }
    const bool is_moved = !pointee || underlying(type)->getTag() == dwarf::DW_TAG_rvalue_reference_type;
    const unsigned role = index(is_moved ? ValueRole::moved_parameter : ValueRole::parameter);
    // An explicit instantiation may name a private type.
    recipes.add_use(formatv("template struct __heddle_recipes::Parameter<{0}, {1}, {2}, {3}{4}>;",
                            parameter.variable->getArg(), recipe, held, role, aliases_of(position)));
  }
}

/// A global, so that memory which the function leaves to its caller is no leak.
Value* EntryCall::new_global(Type* type, StringRef name) {
  auto* global = new GlobalVariable(module_, type, false, GlobalValue::InternalLinkage,
                                    Constant::getNullValue(type), name);
  global->setAlignment(Align(parameter_alignment));
  return global;
}

void EntryCall::make_built(Emitter& out, const Parameter& parameter) {
  const std::string prefix = formatv("_ZN16__heddle_recipes9ParameterILi{0}E", parameter.variable->getArg());
  const auto maker =
      find_if(module_, [&](const Function& each) { return each.getName().starts_with(prefix); });
  if (maker != module_.end())
    out.CreateCall(&*maker, {parameter.place, out.text(parameter.name)});
  else
    report("cannot add the code that builds the parameter " + parameter.name + " of " + entry_name());
}

void EntryCall::make_plain(Emitter& out, Parameter& parameter, InputTypes& types) {
  const DIType* type = parameter.variable->getType();
  Value* name = out.text(parameter.name);
  Value* purpose = out.getInt64(index(abi::InputPurpose::parameter));
  if (parameter.length) {
    Value* element = points_to_void(type) ? types.describe_byte() : types.describe(*pointee_of(type));
    Value* count = out.getInt64(*parameter.length);
    out.CreateStore(out.call(HEDDLE_HOOK(input_array), {out.null(), count, element, name, purpose}),
                    parameter.place);
    return;
  }
  const std::uint64_t size = pointee_of(type) ? sizeof(void*) : underlying(type)->getSizeInBits() / 8;
  Value* described =
      parameter.variable->isObjectPointer() ? types.describe_as_reference(type) : types.describe(type);
  out.call(HEDDLE_HOOK(input_value), {parameter.place, out.getInt64(size), described, name, purpose});
}

void EntryCall::make(Emitter& out, Parameter& parameter, InputTypes& types) {
  const DIType* type = parameter.variable->getType();
  const auto room_for = [&](const DIType* held) {
    const std::uint64_t size = pointee_of(held) ? sizeof(void*) : underlying(held)->getSizeInBits() / 8;
    return ArrayType::get(out.getInt8Ty(), alignTo(size, parameter_granule));
  };
  const auto chosen_size = [&](Parameter& size) {
    if (size.chosen_size == nullptr) size.chosen_size = out.call(HEDDLE_HOOK(input_size), {});
    return size.chosen_size;
  };
  if (is_built(parameter)) {
    parameter.place = new_global(room_for(type), parameter.name);
    make_built(out, parameter);
    return;
  }
  const std::uint64_t room = room_for(type)->getNumElements();
  parameter.place = new_buffer(out.function(), room, Align(parameter_alignment));
  out.CreateMemSet(parameter.place, out.getInt8(0), room, {});
  if (is_raw_receiver(parameter) && built_.is_built(*pointee_of(type))) {
    out.CreateStore(new_global(room_for(*pointee_of(type)), "object"), parameter.place);
  } else if (parameter.size) {
    Value* size = chosen_size(parameters_[*parameter.size]);
    out.CreateStore(out.call(HEDDLE_HOOK(input_bytes), {size, out.text(parameter.name)}), parameter.place);
  } else if (parameter.is_size) {
    out.CreateStore(chosen_size(parameter), parameter.place);
    out.call(HEDDLE_HOOK(given), {parameter.place, types.describe(type), out.text(parameter.name)});
  } else {
    make_plain(out, parameter, types);
  }
}

Value* EntryCall::value_for(Emitter& out, Argument& argument) {
  if (argument.hasStructRetAttr()) return new_global(argument.getParamStructRetType(), "result");
  const ArgumentSlot slot = slot_of(&argument);
  Value* place =
      find_if(parameters_, [&](const Parameter& each) { return each.variable == slot.parameter; })->place;
  const DIType* type = underlying(slot.parameter->getType());
  if (slot.type == nullptr || type->isTypePassByReference()) return place;
  // A `bool`, or a parameter of a function with no prototype, is stored in one width and passed in another.
  Value* stored = out.CreateLoad(slot.type, out.at(place, slot.offset));
  const bool is_signed = !type->getName().contains("unsigned");
  const auto conversion = CastInst::getCastOpcode(stored, is_signed, argument.getType(), is_signed);
  return out.CreateCast(conversion, stored, argument.getType());
}

void EntryCall::record_outcomes(Emitter& out, Value* result, InputTypes& read_types) {
  const DITypeRefArray types = entry_.getSubprogram()->getType()->getTypeArray();
  if (result != nullptr && types.size() != 0)
    out.call(HEDDLE_HOOK(outcome), {result, read_types.describe(types[0]), out.text("")});
  for (const Parameter& parameter : parameters_) {
    const DIType* type = parameter.variable->getType();
    if (!may_be_changed(type)) continue;
    Value* place = parameter.place;
    Value* described = nullptr;
    if (parameter.size || parameter.length) {
      // A reader stops where the block ends.
      constexpr std::uint64_t most_bytes = 1000;
      Constant* element =
          points_to_void(type) ? read_types.describe_byte() : read_types.describe(*pointee_of(type));
      described = read_types.describe_row(element, parameter.length.value_or(most_bytes));
      place = out.CreateLoad(out.getPtrTy(), place);
    } else {
      described = parameter.variable->isObjectPointer() ? read_types.describe_as_reference(type)
                                                        : read_types.describe(type);
    }
    out.call(HEDDLE_HOOK(outcome), {place, described, out.text(parameter.name)});
  }
}

void EntryCall::write(Instruction& end, InputTypes& types, InputTypes& read_types) {
  Emitter out(&end);
  if (error_.empty())
    for (Parameter& parameter : parameters_) make(out, parameter, types);
  if (!error_.empty()) {
    module_.getContext().emitError("heddle: " + error_);
    return;
  }
  Values arguments;
  for (Argument& argument : entry_.args()) arguments.push_back(value_for(out, argument));
  CallInst* call = out.CreateCall(&entry_, arguments);
  call->setAttributes(entry_.getAttributes().removeFnAttributes(module_.getContext()));
  call->setCallingConv(entry_.getCallingConv());
  Value* result = entry_.hasStructRetAttr() ? arguments.front() : nullptr;
  if (!call->getType()->isVoidTy()) {
    result = new_global(call->getType(), "result");
    out.CreateStore(call, result);
  }
  record_outcomes(out, result, read_types);
}

}  // namespace heddle::instrument
