#include "report/memory_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <climits>

#include "report/describe.hpp"
#include "report/text.hpp"

namespace heddle::report {
namespace {

using Kind = SourceType::Kind;

/// The way from an object to some of its bytes.
struct Descent {
  std::string path;
  /// Of the last part on the way, and the distance from that part's start.
  TypeId type = TypeId::unknown;
  std::uint64_t offset = 0;
  /// Where the way first leads through nothing but a library's members to a class of the user's: that class,
  /// and the path from there.
  std::optional<std::pair<TypeId, std::string>> payload;
};

/// As the C and C++ libraries name what users do not write.
bool is_reserved(std::string_view name) { return name.starts_with("_M_") || name.starts_with("__"); }

bool has_own_members(const SourceType& type) {
  return std::ranges::any_of(type.members, [](const SourceType::Member& member) {
    return !member.name.empty() && !member.name.starts_with('_');
  });
}

bool is_open_array(const SourceType& type) { return type.kind == Kind::array && type.size == 0; }

/// Finds the smallest part of a type that holds so many bytes.
class PartFinder {
 public:
  PartFinder(const SourceTypes& table, std::uint64_t size) : table_(table), size_(size) {}

  [[nodiscard]] Descent in_type(TypeId id, std::uint64_t offset) const {
    const SourceType& type = table_[id];
    std::optional<Descent> descent;
    const bool means_all = size_ == 0 && offset == 0 && !is_cookie(type);
    if (type.kind == Kind::array && !means_all) descent = in_elements(type.element, offset);
    if (type.kind == Kind::record && !means_all) descent = in_members(type, offset);
    if (!descent) descent = {.type = id, .offset = offset};
    if (has_own_members(type)) descent->payload = {id, descent->path};
    return *descent;
  }

  [[nodiscard]] std::optional<Descent> in_elements(TypeId element, std::uint64_t offset) const {
    const std::uint64_t stride = table_[element].size;
    if (stride == 0 || offset % stride + size_ > stride) return std::nullopt;
    Descent descent = in_type(element, offset % stride);
    descent.path.insert(0, fmt::format("[{}]", offset / stride));
    descent.payload.reset();
    return descent;
  }

 private:
  [[nodiscard]] static bool is_cookie(const SourceType& type) {
    return type.members.size() == 1 && type.members.front().offset == type.size;
  }

  /// Members overlap in a union, and where one lies in the padding of a base.
  [[nodiscard]] std::optional<Descent> in_members(const SourceType& record, std::uint64_t offset) const {
    std::optional<Descent> found;
    for (const SourceType::Member& member : record.members) {
      const SourceType& type = table_[member.type];
      if (offset < member.offset) continue;
      const std::uint64_t inner = offset - member.offset;
      if (!is_open_array(type) && (inner >= type.size || inner + size_ > type.size)) continue;
      found = in_type(member.type, inner);
      // A library's wrapper, such as `std::atomic`, adds nothing to the name.
      const bool is_wrapped = is_reserved(member.name) && type.size == record.size;
      if (!member.name.empty() && !is_wrapped) found->path.insert(0, "." + member.name);
      if (!member.name.empty() && !is_reserved(member.name)) found->payload.reset();
      const SourceType& last = table_[found->type];
      if (found->offset == 0 && (last.size == size_ || last.kind == Kind::opaque)) break;
    }
    return found;
  }

  const SourceTypes& table_;
  std::uint64_t size_;
};

/// A block that is larger than its type is an array, unless the type ends in one.
Descent descend_in_block(const SourceTypes& table, TypeId id, std::uint64_t block_size, Range bytes) {
  const SourceType& type = table[id];
  const PartFinder finder(table, bytes.size);
  const bool is_open = !type.members.empty() && is_open_array(table[type.members.back().type]);
  const bool is_array = !is_open && type.size != 0 && block_size > type.size && block_size % type.size == 0;
  if (!is_array) return finder.in_type(id, bytes.address);
  if (bytes == Range{}) return {};
  return finder.in_elements(id, bytes.address).value_or(Descent{.offset = bytes.address});
}

Kind kind_of(Input::Style style) {
  switch (style) {
    case Input::Style::unsigned_integer: return Kind::unsigned_integer;
    case Input::Style::boolean: return Kind::boolean;
    case Input::Style::floating: return Kind::floating;
    case Input::Style::pointer: return Kind::pointer;
    default: return Kind::signed_integer;
  }
}

std::string number_text(Kind kind, std::uint64_t value, std::uint64_t size) {
  const auto number = static_cast<std::int64_t>(to_signed(value, CHAR_BIT * size));
  if (kind == Kind::signed_integer) return std::to_string(number);
  if (kind == Kind::boolean && value <= 1) return value == 1 ? "true" : "false";
  if (kind == Kind::floating && size == sizeof(double))
    return fmt::format("{}", std::bit_cast<double>(value));
  if (kind == Kind::floating && size == sizeof(float))
    return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(value)));
  // A large number is most likely an address, or made of fields.
  if (kind == Kind::unsigned_integer || kind == Kind::boolean)
    return value > UINT32_MAX ? fmt::format("{:#x}", value) : std::to_string(value);
  return number > INT32_MAX || number < INT32_MIN ? fmt::format("{:#x}", value) : std::to_string(number);
}

std::string origin_text(const ProgramMap& program, SiteId site) {
  const std::string place = brief_place(place_of(program, site));
  return place.empty() ? "" : "(" + place + ")";
}

/// A futex's queue lies a multiple of `memory_end` above its word.
Range in_memory(Range bytes) { return {bytes.address % memory_end, bytes.size}; }

}  // namespace

MemoryNames::MemoryNames(const ProgramMap& program, const Trace& trace) : program_(program), trace_(trace) {
  for (const MemoryObject& object : trace.objects) {
    by_name_.emplace(object.range.address, &object);
    by_address_[object.address] = &object;
  }
}

const MemoryObject* MemoryNames::object_at(Range bytes, SiteId site) const {
  const std::uint64_t address = in_memory(bytes).address;
  const auto after = by_name_.upper_bound(address);
  if (after == by_name_.begin()) return nullptr;
  // Locals take turns at one address.
  for (auto each = by_name_.lower_bound(std::prev(after)->first); each != after; ++each) {
    const MemoryObject& object = *each->second;
    const bool holds_it = address < object.range.end() || address == object.range.address;
    if (holds_it && (object.site == site || object.type != TextId::empty)) return &object;
  }
  return nullptr;
}

const SourceTypes& MemoryNames::types_around(SiteId site) {
  const std::size_t module = program_.module_of(site);
  const auto [entry, is_new] = types_.try_emplace(module);
  if (is_new) entry->second = SourceTypes::decode(program_.module_types.at(module));
  return entry->second;
}

std::optional<TypeId> MemoryNames::type_at(SiteId site) {
  if (site == SiteId::none) return std::nullopt;
  const std::map<std::uint32_t, TypeId>& of_sites = types_around(site).of_sites;
  const auto found = of_sites.find(index(site) - index(program_.module_starts[program_.module_of(site)]) + 1);
  return found != of_sites.end() ? std::optional(found->second) : std::nullopt;
}

MemoryNames::Typed MemoryNames::type_of(const MemoryObject& object) {
  const std::span<const SiteId> calls =
      object.is_on_heap ? trace_[object.allocation] : std::span(&object.site, 1);
  const auto is_passed_on = [&](SiteId call) { return type_at(call) == TypeId::unknown; };
  const auto typing = std::ranges::find_if_not(calls, is_passed_on);
  if (typing == calls.end()) return {.site = object.site};

  // The line of a wrapper of `malloc` would not tell blocks apart.
  const auto own =
      std::find_if(typing, calls.end(), [&](SiteId call) { return place_of(program_, call).in_user_code; });
  const SiteId site = own != calls.end() ? *own : object.site;
  const std::optional<TypeId> type = type_at(*typing);
  if (!type || types_around(*typing)[*type].size > object.range.size) return {.site = site};
  return {&types_around(*typing), *type, site};
}

MemoryNames::Part MemoryNames::part_of(const MemoryObject& object, Range bytes) {
  if (object.type != TextId::empty)
    return {std::string(trace_[object.type]), object.is_on_heap ? origin_text(program_, object.site) : "",
            std::string(trace_[object.member]), kind_of(object.style)};

  const Typed typed = type_of(object);
  const Site& site = program_[object.site];
  // A call makes the memory of a coroutine's local.
  const std::string& variable = site.kind == SiteKind::call ? site.result_name : site.name;
  Part part{.stem = object.is_on_heap ? "" : variable};
  if (part.stem.empty()) {
    part.origin = origin_text(program_, typed.site);
    if (!part.origin.empty()) part.stem = object.is_on_heap ? "block" : "temporary";
  }
  const std::uint64_t offset = bytes.address - object.range.address;
  Descent descent{.offset = offset};
  if (typed.table != nullptr) {
    const SourceTypes& table = *typed.table;
    descent = object.is_on_heap ? descend_in_block(table, typed.type, object.range.size, {offset, bytes.size})
                                : PartFinder(table, bytes.size).in_type(typed.type, offset);
    if (object.is_on_heap) {
      // What `make_shared` or a list has allocated goes by the value that it holds.
      const auto [type, path] = descent.payload.value_or(std::pair(typed.type, descent.path));
      part.stem = table[type].name;
      descent.path = path;
    }
    if (descent.offset == 0 && table[descent.type].size == bytes.size) part.kind = table[descent.type].kind;
  }
  part.path = descent.offset == 0 ? descent.path : fmt::format("{}+{}", descent.path, descent.offset);
  return part;
}

std::string MemoryNames::text_of(const MemoryObject& object, const Part& part) {
  std::map<std::uint64_t, std::size_t>& numbers = numbers_[part.stem + part.origin];
  const std::size_t number = numbers.try_emplace(object.address, numbers.size() + 1).first->second;
  return part.stem + (number == 1 ? "" : fmt::format("#{}", number)) + part.origin + part.path;
}

std::string MemoryNames::name_of(Range bytes, SiteId site, std::string_view noun) {
  bytes = in_memory(bytes);
  if (const MemoryObject* object = object_at(bytes, site)) {
    const Part part = part_of(*object, bytes);
    if (!part.stem.empty()) return text_of(*object, part);
  }
  std::map<std::uint64_t, std::size_t>& numbers = numbers_[fmt::format("{}#", noun)];
  return fmt::format("{}#{}", noun, numbers.try_emplace(bytes.address, numbers.size() + 1).first->second);
}

std::optional<std::string> MemoryNames::pointee_at(std::uint64_t address) {
  if (address == 0) return "null";
  const auto after = by_address_.upper_bound(address);
  if (after == by_address_.begin()) return std::nullopt;
  const MemoryObject& object = *std::prev(after)->second;
  const std::uint64_t offset = address - object.address;
  if (object.type != TextId::empty) {
    Part whole = part_of(object, object.range);
    whole.path.clear();
    return offset == 0 ? std::optional(text_of(object, whole)) : std::nullopt;
  }
  // The memory of a local may have had another owner at the time.
  const bool is_local = !object.is_on_heap && program_[object.site].block != SiteId::none;
  if (offset >= object.range.size || is_local) return std::nullopt;
  const Part part = part_of(object, {object.range.address + offset, 0});
  return part.stem.empty() ? std::nullopt : std::optional("&" + text_of(object, part));
}

std::string MemoryNames::value_of(Range bytes, SiteId site, std::uint64_t value) {
  if (bytes.size == 0 || bytes.size > sizeof value) return "...";
  const MemoryObject* object = object_at(bytes, site);
  const Kind kind = object != nullptr ? part_of(*object, in_memory(bytes)).kind : Kind::opaque;
  if (kind != Kind::pointer) return number_text(kind, value, bytes.size);
  return pointee_at(value).value_or(fmt::format("{:#x}", value));
}

}  // namespace heddle::report
