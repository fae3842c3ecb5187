#include "instrument/prepare/recipes.hpp"

#include <llvm/BinaryFormat/Dwarf.h>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>

#include "instrument/prepare/classes.hpp"
#include "instrument/prepare/input_types.hpp"
#include "instrument/prepare/library_classes.hpp"
#include "instrument/prepare/type_names.hpp"

namespace heddle::instrument {
namespace {

constexpr StringLiteral recipe_namespace = "::__heddle_recipes::";

std::string in_header(const Twine& name) { return (recipe_namespace + name).str(); }

bool is_reference(const DIType* type) {
  return pointee_of(type) && underlying(type)->getTag() != dwarf::DW_TAG_pointer_type;
}

bool is_c_string(const DIType* type) {
  return !is_reference(type) && cxx_name(underlying(type)) == "const char*";
}

/// The constructors that a class with none of its own may inherit. The debug information does not say.
SmallVector<const DISubprogram*> inheritable_constructors(const DICompositeType& record) {
  SmallVector<const DISubprogram*> found;
  for (const DIDerivedType* base : bases_of(record)) {
    const DICompositeType& inner = *as_record(base->getBaseType());
    if (is_in_standard_library(inner)) continue;
    const SmallVector<const DISubprogram*> own = constructors_of(inner);
    for (const DISubprogram* each : own.empty() ? inheritable_constructors(inner) : own)
      if (!parameters_of(*each).empty()) found.push_back(each);
  }
  return found;
}

bool has_state(const DICompositeType& record) {
  const auto is_state = [](const DIDerivedType* member) { return !is_never_input(member->getBaseType()); };
  const auto holds_state = [](const DIDerivedType* base) {
    return has_state(*as_record(base->getBaseType()));
  };
  return any_of(data_members_of(record), is_state) || any_of(bases_of(record), holds_state);
}

}  // namespace

std::string quoted(StringRef text) {
  std::string literal;
  raw_string_ostream(literal).write_escaped(text);
  return '"' + literal + '"';
}

/// The body of a recipe's `members`.
struct Recipes::MemberList {
  std::string recipe;
  std::string statements;
  StringSet<> names;
  /// Some member keeps the value that a constructor gave it.
  bool is_partial = false;
};

std::string Recipes::declare() {
  ++count_;
  const std::string name = "__heddle_recipe_" + std::to_string(count_);
  declarations_ += "struct " + name + ";\n";
  return name;
}

std::string Recipes::define(const std::string& name, const std::string& type, const Definition& definition) {
  definitions_ += formatv(
      "struct {0} : {1} {{\n"
      "  static constexpr int shape = {2};\n"
      "  static const char* type() {{ return {3}; }\n{4}};\n",
      name, in_header(definition.base), unsigned{index(definition.shape)}, quoted(type), definition.body);
  return name;
}

std::string Recipes::recipe_for(const DIType* type) {
  return types_.is_built(type) ? recipe_that_builds(type) : in_header("Plain");
}

std::string Recipes::recipe_that_builds(const DIType* type) {
  const DIType* bare = underlying(type);
  if (is_reference(bare)) return recipe_for_reference(*pointee_of(bare));
  if (const auto known = names_.find(bare); known != names_.end()) return known->second;
  const std::string name = declare();
  names_[bare] = name;
  // An anonymous structure has only the name of its typedef.
  std::string spelling = cxx_name(bare->getName().empty() ? type : bare);
  if (as_record(bare) != nullptr && spelling.starts_with("const ")) spelling.erase(0, spelling.find(' ') + 1);
  return define(name, spelling, analyse(*bare, name));
}

std::string Recipes::recipe_for_reference(const DIType* pointee) {
  return define(declare(), "", {"Reference<" + target_for(pointee) + ">", ValueShape::reference});
}

std::string Recipes::recipe_for_array_parameter(const DIType* element, std::uint64_t count) {
  const std::string type = formatv("__typeof__({0}[{1}])", cxx_name(underlying(element)), count);
  const std::string array =
      define(declare(), type, {"Array<" + recipe_for(element) + ">", ValueShape::array});
  return define(declare(), "", {"Reference<" + in_header("Exactly<") + array + ">>", ValueShape::reference});
}

std::string Recipes::target_for(const DIType* pointee) {
  const DICompositeType* record = as_record(pointee);
  if (record == nullptr || !is_polymorphic(*record)) return in_header("Exactly<") + recipe_for(pointee) + ">";
  bases_.insert(record);
  const std::string name = declare();
  const std::string key = "  static const char* key() { return " + quoted(key_of_class(*record)) + "; }\n";
  return define(name, cxx_name(record), {"AnyDerived<" + name + ">", ValueShape::unknown, key});
}

Recipes::Definition Recipes::analyse(const DIType& type, const std::string& name) {
  if (const auto pointee = pointee_of(&type))
    return {"Pointer<" + target_for(*pointee) + ">", ValueShape::pointer};
  const auto& whole = cast<DICompositeType>(type);
  if (whole.getTag() == dwarf::DW_TAG_array_type) return analyse_array(whole);
  if (library_class_of(&whole) != nullptr) return analyse_library_class(whole);
  if (standard_name_of(&whole) != "pair") return analyse_class(whole, name);
  const SmallVector<const DIType*> halves = type_arguments_of(whole);
  const std::string first = recipe_for(halves[0]);
  return {"Tuple<" + first + ", " + recipe_for(halves[1]) + ">", ValueShape::tuple};
}

Recipes::Definition Recipes::analyse_array(const DICompositeType& array) {
  Definition row = {"Array<" + recipe_for(array.getBaseType()) + ">", ValueShape::array};
  for (unsigned dimension = 1; dimension < array.getElements().size(); ++dimension)
    row.base = "Array<" + define(declare(), "", row) + ">";
  return row;
}

std::string Recipes::length_for(const DICompositeType& container) {
  const abi::Layout layout = has_assumptions_ ? layout_of(container) : abi::Layout::other;
  return in_header(formatv("Length<{0}, {1}>", index(layout), can_reach(&container, &container)).str());
}

Recipes::Definition Recipes::analyse_library_class(const DICompositeType& record) {
  const LibraryClass& known = *library_class_of(&record);
  const SmallVector<const DIType*> contents = contents_of(record);
  const auto expand = [&](char letter) -> std::string {
    if (letter == 'L') return length_for(record);
    if (letter == 'T') return target_for(contents.front());
    if (letter == 'P') return std::to_string(index(ValueShape::tuple));
    if (letter != '*') return recipe_for(contents[letter - '0']);
    return join(map_to_vector(contents, [&](const DIType* each) { return recipe_for(each); }), ", ");
  };
  Definition definition = {"", known.shape};
  for (std::size_t i = 0; i < known.recipe.size(); ++i) {
    const StringRef rest = known.recipe.substr(i);
    if (rest.starts_with("InO")) definition.base += recipe_namespace;
    if (rest.front() == '$') {
      ++i;
      definition.base += expand(rest[1]);
    } else {
      definition.base += rest.front();
    }
  }
  return definition;
}

std::string Recipes::recipe_for_argument(const DIType* parameter) {
  // A generated test has to move such an argument.
  if (underlying(parameter)->getTag() == dwarf::DW_TAG_rvalue_reference_type)
    return define(declare(), "std::move",
                  {"Reference<" + target_for(*pointee_of(parameter)) + ">", ValueShape::reference});
  if (is_reference(parameter)) return recipe_for_reference(*pointee_of(parameter));
  if (!is_c_string(parameter)) return recipe_for(parameter);
  const std::string length = in_header(formatv("Length<{0}, false>", index(abi::Layout::other)).str());
  return define(declare(), "const char*", {"CString<" + length + ">", ValueShape::c_string});
}

std::optional<std::string> Recipes::call_of(const DISubprogram& constructor) {
  const SmallVector<const DIType*> parameters = parameters_of(constructor);
  const auto can_supply = [&](const DIType* parameter) {
    return parameter != nullptr && types_.obstacle(pointee_of(parameter).value_or(parameter)).empty() &&
           can_be_named(parameter, Naming::with_access_checks);
  };
  if (!all_of(parameters, can_supply)) return std::nullopt;
  const auto is_pointer = [](const DIType* parameter) {
    return pointee_of(parameter) && !is_reference(parameter);
  };
  std::string call = in_header(formatv("Constructor<{0}", any_of(parameters, is_pointer)).str());
  for (const DIType* parameter : parameters) {
    const std::string recipe = recipe_for_argument(parameter);
    const bool is_anonymous = underlying(parameter)->getName().empty();
    call += ", " + in_header("Argument<") + recipe + ", " +
            cxx_name(is_anonymous ? parameter : underlying(parameter)) + ">";
  }
  return call + ">";
}

void Recipes::list_member(const DIDerivedType& member, std::uint64_t offset, MemberList& list) {
  const DIType* type = member.getBaseType();
  const StringRef name = member.getName();
  const auto add = [&](const Twine& statement) { list.statements += "    " + statement.str() + ";\n"; };
  const DICompositeType* record = as_record(type);
  if (name.empty() && record != nullptr && record->getTag() != dwarf::DW_TAG_union_type) {
    list_members(*record, offset, list);
  } else if (name.empty()) {
    add("__heddle_part_not_made(\"an anonymous union\")");
  } else if (is_never_input(type) ||
             !types_.obstacle(is_reference(type) ? *pointee_of(type) : type).empty()) {
    if (!is_never_input(type)) add("__heddle_part_not_made(" + quoted(cxx_name(type)) + ")");
    list.is_partial |= is_reference(type);
    add(in_header("kept_member<State>(it->") + name + ")");
  } else if (member.isBitField()) {
    add(formatv("{0}(it->{1} = {2}<decltype(it->{1})>({3}))", "(void)", name, in_header("bit_field"),
                quoted(name)));
  } else if (is_reference(type)) {
    add(formatv("{0}<{1}, {2}, State, decltype(it->{3})>(it, {4}, {5})", in_header("reference_member"),
                recipe_for_reference(*pointee_of(type)), list.recipe, name, offset, quoted(name)));
  } else {
    add(formatv("{0}<{1}, {2}, State>(it->{3}, {4})", in_header("member"), recipe_for(type), list.recipe,
                name, quoted(name)));
  }
}

void Recipes::list_members(const DICompositeType& record, std::uint64_t offset, MemberList& list) {
  if (types_.is_set_by_constructor(record)) {
    list.is_partial |= has_state(record);
    return;
  }
  // A member hides those of the bases that have its name.
  SmallVector<const DIDerivedType*> inputs;
  for (const DIDerivedType* member : data_members_of(record)) {
    const bool is_visible = member->getName().empty() || list.names.insert(member->getName()).second;
    if (is_visible && is_public(member->getFlags(), record))
      inputs.push_back(member);
    else
      list.is_partial |= !is_never_input(member->getBaseType());
  }
  for (const DIDerivedType* base : bases_of(record)) {
    const DICompositeType& inner = *as_record(base->getBaseType());
    if (library_class_of(&inner) != nullptr)
      list.statements += "    __heddle_part_not_made(" + quoted("its base " + cxx_name(&inner)) + ");\n";
    if (is_public(base->getFlags(), record) && !is_in_standard_library(inner))
      list_members(inner, offset + base->getOffsetInBits() / 8, list);
    else
      list.is_partial |= has_state(inner) && standard_name_of(&inner) != "enable_shared_from_this";
  }
  for (const DIDerivedType* member : inputs)
    list_member(*member, offset + member->getOffsetInBits() / 8, list);
}

Recipes::Definition Recipes::analyse_class(const DICompositeType& record, const std::string& name) {
  MemberList list{.recipe = name};
  list_members(record, 0, list);
  if (list.is_partial) list.statements += "    __heddle_left_as_constructed(type());\n";
  const std::string body = formatv(
      "  static constexpr bool lists_all_members = {0};\n"
      "  template <{1} State, class T> static void members(T* it) {{\n{2}  }\n",
      !list.is_partial, in_header("Members"), list.statements);

  SmallVector<const DISubprogram*> constructors = constructors_of(record);
  const bool may_inherit = constructors.empty();
  if (may_inherit) constructors = inheritable_constructors(record);
  if (constructors.empty()) return {"Structure<" + name + ">", ValueShape::structure, body};
  erase_if(constructors, [](const DISubprogram* each) {
    return !is_public(each->getFlags(), *cast<DIType>(each->getScope()));
  });
  std::string base = formatv("Class<{0}, {1}", name, may_inherit);
  if (may_inherit) base += ", " + in_header("Constructor<false>");
  for (const DISubprogram* constructor : constructors)
    if (const auto call = call_of(*constructor)) base += ", " + *call;
  return {base + ">", ValueShape::constructed, body};
}

void Recipes::offer_class(const DICompositeType& derived, const DICompositeType& base) {
  const std::string recipe = recipe_for(&derived);
  const std::string keys = declare();
  definitions_ += formatv(
      "struct {0} {{\n"
      "  static constexpr const char *base_key = {1}, *key = {2}, *name = {3};\n};\n",
      keys, quoted(key_of_class(base)), quoted(key_of_class(derived)), quoted(cxx_name(&derived)));
  add_use(formatv("template struct __heddle_recipes::Offer<{0}, {1}, {2}, {3}>;", keys, recipe,
                  cxx_name(&derived), cxx_name(&base)));
}

std::string Recipes::source() const {
  if (uses_.empty()) return "";
  return "namespace {\n" + declarations_ + definitions_ + "}\n" + uses_;
}

}  // namespace heddle::instrument
