#include "instrument/type_table.hpp"

#include <llvm/BinaryFormat/Dwarf.h>

#include "instrument/prepare/input_types.hpp"

namespace heddle::instrument {
namespace {

constexpr std::size_t max_type_name = 24;

std::string brief_name_of(const DIType* type) {
  const DIType* bare = underlying(type);
  if (bare == nullptr) return "void";
  if (const auto pointee = pointee_of(bare)) return brief_name_of(*pointee) + "*";
  StringRef name = bare->getName();
  if (name.empty() && type != bare) {
    // A typedef may name what has no name of its own.
    name = type->getName();
    if (name.empty()) return brief_name_of(cast<DIDerivedType>(type)->getBaseType());
  }
  if (name.empty()) return bare->getTag() == dwarf::DW_TAG_class_type ? "lambda" : "block";
  return (name.size() > max_type_name ? name.split('<').first : name).str();
}

SourceType::Kind kind_of_number(const DIBasicType& number) {
  switch (number.getEncoding()) {
    case dwarf::DW_ATE_boolean: return SourceType::Kind::boolean;
    case dwarf::DW_ATE_float: return SourceType::Kind::floating;
    case dwarf::DW_ATE_signed:
    case dwarf::DW_ATE_signed_char: return SourceType::Kind::signed_integer;
    default: return SourceType::Kind::unsigned_integer;
  }
}

/// libstdc++ keeps the value of a node, or of `make_shared`, in raw bytes. Null for any other record.
const DIType* value_in_buffer(const DICompositeType& record) {
  const StringRef name = record.getName();
  if (!name.starts_with("__aligned_buffer<") && !name.starts_with("__aligned_membuf<")) return nullptr;
  const DITemplateParameterArray parameters = record.getTemplateParams();
  return parameters.size() == 1 ? parameters[0]->getType() : nullptr;
}

/// 0 if the result of the call is not moved past a cookie.
std::uint64_t cookie_size_after(const CallBase& call) {
  if (!call.getCalledOperand()->getName().starts_with("_Zna")) return 0;
  const auto holds_count = [&](const User* user) {
    const auto* store = dyn_cast<StoreInst>(user);
    return store != nullptr && store->getPointerOperand() == &call;
  };
  for (const User* user : call.users()) {
    const auto* start = dyn_cast<GetElementPtrInst>(user);
    if (start == nullptr || !start->getSourceElementType()->isIntegerTy(8)) continue;
    const BaseAndOffset elements = split_pointer(start, call.getDataLayout());
    if (elements.base == &call && any_of(call.users(), holds_count)) return elements.offset;
  }
  return 0;
}

}  // namespace

const DIDerivedType* as_part_of_object(const DINode* node) {
  const auto* part = dyn_cast_or_null<DIDerivedType>(node);
  if (part == nullptr || part->isStaticMember() || part->isVirtual()) return nullptr;
  const bool is_part = part->getTag() == dwarf::DW_TAG_member || part->getTag() == dwarf::DW_TAG_inheritance;
  return is_part ? part : nullptr;
}

void TypeTable::add_variable(SiteId site, const DIVariable& variable) {
  table_.of_sites[index(site)] = describe(variable.getType());
}

TypeTable::WrittenCall TypeTable::as_written(const CallBase& call) {
  const DILocation* location = call.getDebugLoc();
  if (location == nullptr) return {};
  return {location->getScope(), location->getLine(), location->getColumn(), call.getCalledFunction()};
}

void TypeTable::mark_call(const CallBase& call, const DIType* block) {
  if (call.getDebugLoc()) marked_calls_.try_emplace(as_written(call), block);
}

void TypeTable::add_call(SiteId site, const CallBase& call) {
  if (!call.getType()->isPointerTy()) return;
  const auto mark = marked_calls_.find(as_written(call));
  if (mark == marked_calls_.end()) return;
  TypeId type = describe(mark->second);
  const bool may_have_cookie = table_[type].kind == SourceType::Kind::record;
  if (const std::uint64_t cookie_size = may_have_cookie ? cookie_size_after(call) : 0)
    type = array_after_cookie(type, cookie_size);
  table_.of_sites[index(site)] = type;
}

TypeId TypeTable::append(SourceType type) {
  table_.types.push_back(std::move(type));
  return static_cast<TypeId>(table_.types.size() - 1);
}

TypeId TypeTable::array_after_cookie(TypeId element, std::uint64_t cookie_size) {
  const TypeId array = append({.kind = SourceType::Kind::array, .element = element});
  return append({.kind = SourceType::Kind::record,
                 .name = table_[element].name,
                 .size = cookie_size,
                 .members = {{"", cookie_size, array}}});
}

TypeId TypeTable::describe(const DIType* type) {
  const DIType* bare = underlying(type);
  if (bare == nullptr) return TypeId::unknown;
  const auto* whole = dyn_cast<DICompositeType>(bare);
  if (const DIType* value = whole != nullptr ? value_in_buffer(*whole) : nullptr) return describe(value);
  if (const auto known = described_.find(bare); known != described_.end()) return known->second;

  const bool hides_its_parts = whole != nullptr && is_synchronisation(type);
  SourceType description = hides_its_parts ? SourceType{.size = bare->getSizeInBits() / 8} : analyse(*bare);
  if (description.name.empty()) description.name = brief_name_of(type);
  const TypeId id = append(std::move(description));
  described_[bare] = id;
  return id;
}

SourceType TypeTable::analyse(const DIType& type) {
  const std::uint64_t size = type.getSizeInBits() / 8;
  if (pointee_of(&type)) return {.kind = SourceType::Kind::pointer, .size = sizeof(void*)};
  if (const auto* number = dyn_cast<DIBasicType>(&type))
    return {.kind = kind_of_number(*number), .size = size};
  const auto* whole = dyn_cast<DICompositeType>(&type);
  if (whole == nullptr || whole->isForwardDecl()) return {.size = size};
  if (whole->getTag() == dwarf::DW_TAG_array_type) return analyse_array(*whole, 0);
  if (whole->getTag() != dwarf::DW_TAG_enumeration_type) return analyse_record(*whole);
  const auto* number = dyn_cast_or_null<DIBasicType>(underlying(whole->getBaseType()));
  return {.kind = number != nullptr ? kind_of_number(*number) : SourceType::Kind::signed_integer,
          .size = size};
}

SourceType TypeTable::analyse_array(const DICompositeType& array, unsigned dimension) {
  if (dimension >= array.getElements().size()) return {};
  const bool is_last = dimension + 1 == array.getElements().size();
  const TypeId element =
      is_last ? describe(array.getBaseType()) : append(analyse_array(array, dimension + 1));
  return {.kind = SourceType::Kind::array,
          .name = table_[element].name,
          .size = length_of(array, dimension).value_or(0) * table_[element].size,
          .element = element};
}

SourceType TypeTable::analyse_record(const DICompositeType& record) {
  SourceType result{.kind = SourceType::Kind::record, .size = record.getSizeInBits() / 8};
  for (const DINode* element : record.getElements()) {
    const DIDerivedType* part = as_part_of_object(element);
    if (part == nullptr) continue;
    if (part->isBitField()) {
      add_bit_field(result, *part);
      continue;
    }
    const TypeId type = describe(part->getBaseType());
    // An empty class shares its byte with another member.
    const bool is_empty = table_[type].kind == SourceType::Kind::record && table_[type].members.empty();
    if (!is_empty) result.members.push_back({part->getName().str(), part->getOffsetInBits() / 8, type});
  }
  return result;
}

/// Neighbouring bit-fields are loaded and stored together, so they are one member: `ready|closed`.
void TypeTable::add_bit_field(SourceType& record, const DIDerivedType& field) {
  const std::uint64_t offset = cast<ConstantInt>(field.getStorageOffsetInBits())->getZExtValue() / 8;
  const std::uint64_t size =
      PowerOf2Ceil(divideCeil(field.getOffsetInBits() + field.getSizeInBits(), 8) - offset);
  if (record.members.empty() || record.members.back().offset != offset) {
    record.members.push_back({field.getName().str(), offset});
  } else {
    record.members.back().name += "|" + field.getName().str();
  }
  record.members.back().type = append({.kind = SourceType::Kind::unsigned_integer, .size = size});
}

}  // namespace heddle::instrument
