#include "runtime/symbolic/typed_inputs.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/core/modules.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/symbolic/input_graph.hpp"
#include "runtime/symbolic/inputs.hpp"

namespace heddle::rt {
namespace {

using Kind = abi::InputType::Kind;
using Role = InputHolder::Role;

Input::Style style_of(Kind kind) {
  switch (kind) {
    case Kind::signed_integer: return Input::Style::signed_integer;
    case Kind::character: return Input::Style::character;
    case Kind::boolean: return Input::Style::boolean;
    case Kind::floating: return Input::Style::floating;
    default: return Input::Style::unsigned_integer;
  }
}

/// Walks the scalars of one holder, whose gaps are zero.
class Filler {
 public:
  Filler(abi::Site site, InputHolder holder, unsigned graph, bool is_access)
      : site_(site), holder_(holder), graph_(graph), is_access_(is_access) {
    append("%s", &recorded().text[index(holder.name)]);
  }

  void fill(Word address, const abi::InputType& type) {
    switch (type.kind) {
      case Kind::array: return fill_elements(address, *type.element, type.count);
      case Kind::partial_union:
        add_gap(site_, GapKind::input_union_member, {.subject = type.fields->name, .detail = type.name});
        [[fallthrough]];
      case Kind::record:
        for (const abi::InputField& field : std::span(type.fields, type.count)) fill_field(address, field);
        return;
      case Kind::pointer:
      case Kind::reference: return put(address, new_pointer_input(site_, type, graph_, path_, holder_));
      case Kind::boolean: return put(address, resize(scalar(type, 1), 8 * type.size));
      default:
        for (Word done = 0; done < type.size; done += sizeof(Bits))
          put(address + done, scalar(type, 8 * std::min<Word>(type.size - done, sizeof(Bits))));
    }
  }

  void fill_elements(Word address, const abi::InputType& element, Word count) {
    for (Word i = 0; i < count; i++) {
      const Word outer = append("[%lu]", i);
      fill(address + i * element.size, element);
      cut_path(outer);
    }
  }

 private:
  void fill_field(Word address, const abi::InputField& field) {
    const Word outer = append(*field.name == '\0' ? "%s" : ".%s", field.name);
    if (field.bit_size == 0)
      fill(address + field.bit_offset / 8, *field.type);
    else
      put_bits(address, field.bit_offset, scalar(*field.type, field.bit_size));
    cut_path(outer);
  }

  NodeId scalar(const abi::InputType& type, unsigned width) {
    const NodeId value = new_input(width, style_of(type.kind), {path_});
    describe_latest_input(site_, holder_);
    return value;
  }

  void put(Word address, NodeId value) {
    if (is_access_) return store_expression(site_, address, value);
    const Range range = {address, width_of(value) / 8};
    poke(site_, range, value_of(value));
    write_shadow(range, shadow_of(value));
  }

  /// Fields are laid out from the low bits up, so what lies above this one in its last byte is still zero.
  void put_bits(Word address, Word offset, NodeId value) {
    for (unsigned done = 0; done < width_of(value);) {
      const Range byte = {address + (offset + done) / 8, 1};
      const unsigned below = (offset + done) % 8;
      const unsigned count = std::min(8 - below, width_of(value) - done);
      NodeId bits = extract(value, done, count);
      if (below != 0)
        bits = concat(bits, extract(operand(read_shadow(byte), peek(site_, byte), 8), 0, below));
      put(byte.address, resize(bits, 8));
      done += count;
    }
  }

  /// Returns the length before.
  template <class Part>
  Word append(const char* format, Part part) {
    if (!settings.recording.explain) return 0;
    const Word added = std::snprintf(path_ + length_, sizeof path_ - length_, format, part);
    return std::exchange(length_, std::min(length_ + added, sizeof path_ - 1));
  }

  void cut_path(Word length) { path_[length_ = length] = '\0'; }

  abi::Site site_;
  InputHolder holder_;
  unsigned graph_;
  bool is_access_;
  char path_[256] = "";
  Word length_ = 0;
};

InputHolder holder_named(Role role, const char* name, const abi::InputType& type, Word count) {
  if (!settings.recording.explain) return {};
  return {role, add_text("%s", name), add_text("%s", type.name), static_cast<std::uint32_t>(count)};
}

}  // namespace

void make_object_inputs(abi::Site site, Word address, const abi::InputType& type, InputHolder holder,
                        unsigned graph) {
  Filler(site, holder, graph, false).fill(address, type);
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

void abi::__heddle_input_value(void* place, Word size, const InputType* type, const char* name,
                               Word is_parameter) {
  if (!running()) return static_cast<void>(std::memset(place, 0, size));
  const bool is_whole = size == type->size;
  const Word count = is_whole || type->size == 0 ? 1 : size / type->size;
  if (type->kind >= Kind::array) fill_bytes(calling_site(), {address_of(place), size}, 0, 0);
  Filler filler(calling_site(),
                holder_named(is_parameter != 0 ? Role::parameter : Role::variable, name, *type, count),
                new_graph(), true);
  if (is_whole) return filler.fill(address_of(place), *type);
  filler.fill_elements(address_of(place), *type, count);
}

void* abi::__heddle_input_array(const void* /*unused*/, Word count, const InputType* type, const char* name,
                                Word is_parameter) {
  if (!running()) return std::calloc(count, type->size);
  if (count > wire::max_inputs) cut_run(calling_site(), GapKind::input_array_limit);
  const Word address = allocate(count * type->size, 64, Origin::input, true).address;
  const InputHolder holder =
      holder_named(is_parameter != 0 ? Role::array_parameter : Role::array, name, *type, count);
  Filler(calling_site(), holder, new_graph(), false).fill_elements(address, *type, count);
  return pointer_to(address);
}
