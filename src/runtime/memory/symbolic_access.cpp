// The hooks for plain accesses, and what they do when an address or a size depends on inputs.
//
// Such an access first branches on being inside its object, so that the solver looks for the index that
// overflows. Then it becomes a choice among the object's cells if no other thread could tell the difference.
// Otherwise each possible address is a path of its own.
#include "runtime/memory/symbolic_access.hpp"

#include <bit>

#include "runtime/base/containers.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/symbolic/input_graph.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

constexpr Word max_cells_read = 1024;
constexpr Word max_cells_written = 256;

/// An access that is known to be inside `object`, if that is not null.
struct Place {
  NodeId address;
  Object* object = nullptr;
  NodeId offset = NodeId::none;
};

/// Pointer arithmetic keeps the pointer as its first operand.
NodeId base_of(NodeId address) {
  while (node(address).op == Op::add || node(address).op == Op::sub) address = node(address).operands[0];
  return address;
}

/// Once the base is pinned, only the offset is left to vary.
NodeId with_fixed_base(NodeId address) {
  const Node item = node(address);
  if (item.op != Op::add && item.op != Op::sub) return constant(item.value, item.width);
  return make(item.op, with_fixed_base(item.operands[0]), item.operands[1]);
}

/// How many low bits of the expression are the same for all inputs.
unsigned fixed_low_bits(NodeId id, unsigned depth = 12) {
  const Node& item = node(id);
  if (!item.symbolic) return 64;
  if (depth == 0) return 0;
  const auto below = [&](unsigned position) { return fixed_low_bits(item.operands[position], depth - 1); };
  const auto zeros = [&](unsigned position) -> unsigned {
    return std::min<unsigned>(below(position),
                              std::countr_zero(static_cast<Word>(value_of(item.operands[position]))));
  };
  switch (item.op) {
    case Op::add:
    case Op::sub: return std::min(below(0), below(1));
    case Op::mul: return std::min(64U, zeros(0) + zeros(1));
    case Op::shl:
      return is_symbolic(item.operands[1]) ? 0 : std::min<Bits>(64, below(0) + value_of(item.operands[1]));
    case Op::zext:
    case Op::sext: return below(0);
    default: return 0;
  }
}

Place locate(abi::Site site, NodeId address, NodeId size, Use use) {
  require_defined(site, address, "an address");
  address = resolve_input_pointer(site, address);
  Object* object = object_meant_by(static_cast<Word>(pin(site, base_of(address))));
  address = with_fixed_base(address);
  if (object == nullptr) return {address};

  const NodeId offset = make(Op::sub, address, constant(object->address, 64));
  const NodeId room = constant(object->size, 64);
  const NodeId inside =
      make(Op::bit_and, make(Op::ule, size, room), make(Op::ule, offset, make(Op::sub, room, size)));
  if (!decide(site, inside, Event::check))
    fail_on_access(site, *object, {static_cast<Word>(value_of(address)), static_cast<Word>(value_of(size))},
                   use);
  return {address, object, offset};
}

/// The places in its object at which an access could start.
struct Cells {
  Word first = 0;
  Word stride = 0;
  Word count = 0;

  Cells(const Place& place, Word size) {
    if (place.object == nullptr || place.object->life != Life::alive || __heddle_undefined != 0) return;
    if (!alone() && place.object->origin != Origin::constant) return;
    stride = Word{1} << std::min(fixed_low_bits(place.offset), 32U);
    first = static_cast<Word>(value_of(place.offset)) % stride;
    count = (place.object->size - size - first) / stride + 1;
  }

  [[nodiscard]] Word offset(Word cell) const { return first + cell * stride; }
};

NodeId content(abi::Site site, Range range) {
  return operand(read_shadow(range), peek(site, range), 8 * range.size);
}

/// A balanced tree of choices among the cells from `low` to `high`, in which equal neighbours merge.
NodeId choose_cell(abi::Site site, const Place& place, const Cells& cells, Word size, Word low, Word high) {
  if (low == high) return content(site, {place.object->address + cells.offset(low), size});
  const Word middle = (low + high) / 2;
  const NodeId below = choose_cell(site, place, cells, size, low, middle);
  const NodeId above = choose_cell(site, place, cells, size, middle + 1, high);
  if (below == above) return below;
  return choice(make(Op::ule, place.offset, constant(cells.offset(middle), 64)), below, above);
}

abi::Loaded load_symbolic(abi::Site site, NodeId address, Word size) {
  const Place place = locate(site, address, constant(size, 64), Use::read);
  const Cells cells(place, size);
  if (cells.count < 2 || cells.count > max_cells_read) {
    const auto pinned = static_cast<Word>(pin(site, place.address));
    return load(site, {pinned, size}, pinned);
  }
  const NodeId value = choose_cell(site, place, cells, size, 0, cells.count - 1);
  return {static_cast<Word>(value_of(value)), shadow_of(value)};
}

void store_symbolic(abi::Site site, NodeId address, Word size, NodeId value) {
  const Place place = locate(site, address, constant(size, 64), Use::write);
  const Cells cells(place, size);
  // A choice among pointers would hide from the leak check which blocks are reachable.
  if (cells.count < 2 || cells.count > max_cells_written || cells.stride != size || size == sizeof(void*) ||
      place.object->origin == Origin::constant)
    return store_expression(site, static_cast<Word>(pin(site, place.address)), value);

  for (Word cell = 0; cell < cells.count; cell++) {
    const Range range = {place.object->address + cells.offset(cell), size};
    const NodeId is_hit = make(Op::eq, place.offset, constant(cells.offset(cell), 64));
    store_expression(site, range.address, choice(is_hit, value, content(site, range)));
  }
}

/// Both operands of a bulk operation are checked before its size is pinned.
NodeId bulk_size(abi::Site site, Word size, Shadow shadow) {
  const NodeId count = operand(shadow, size, 64);
  return decide(site, make(Op::eq, count, constant(0, 64)), Event::check) ? NodeId::none : count;
}

}  // namespace

Word pin_address(abi::Site site, Word address, Shadow shadow, Word size, Use use) {
  if (shadow == 0) return address;
  return static_cast<Word>(
      pin(site, locate(site, operand(shadow, address, 64), constant(size, 64), use).address));
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

abi::Loaded abi::__heddle_load(Site site, const void* address, Shadow address_shadow, Word size,
                               const void* base) {
  const Range range = {address_of(address), size};
  if (running()) [[likely]]
    return address_shadow == 0 ? load(site, range, address_of(base))
                               : load_symbolic(site, operand(address_shadow, range.address, 64), size);
  Word value = 0;
  std::memcpy(&value, address, size);
  if (mode == Mode::native) open_page(range.address);
  return {value, 0};
}

void abi::__heddle_store(Site site, void* address, Shadow address_shadow, Word size, const void* base,
                         Word value, Shadow value_shadow) {
  const Range range = {address_of(address), size};
  if (running()) [[likely]] {
    if (address_shadow == 0) return store(site, range, address_of(base), value, value_shadow);
    const NodeId place = operand(address_shadow, range.address, 64);
    return store_symbolic(site, place, size, operand(value_shadow, value, 8 * size));
  }
  std::memcpy(address, &value, size);
  if (mode == Mode::native) open_page(range.address);
}

void abi::__heddle_copy(Site site, void* to, Shadow to_shadow, const void* from, Shadow from_shadow,
                        Word size, Shadow size_shadow) {
  if (!running()) return static_cast<void>(std::memmove(to, from, size));
  if ((to_shadow | from_shadow | size_shadow) == 0)
    return copy_bytes(site, address_of(to), address_of(from), size);
  const NodeId count = bulk_size(site, size, size_shadow);
  if (count == NodeId::none) return;
  const Place source = locate(site, operand(from_shadow, address_of(from), 64), count, Use::read);
  const Place target = locate(site, operand(to_shadow, address_of(to), 64), count, Use::write);
  const auto bytes = static_cast<Word>(pin(site, count));
  const auto start = static_cast<Word>(pin(site, source.address));
  copy_bytes(site, static_cast<Word>(pin(site, target.address)), start, bytes);
}

void abi::__heddle_fill(Site site, void* to, Shadow to_shadow, Word byte, Shadow byte_shadow, Word size,
                        Shadow size_shadow) {
  if (!running()) return static_cast<void>(std::memset(to, static_cast<int>(byte), size));
  if ((to_shadow | size_shadow) == 0) return fill_bytes(site, {address_of(to), size}, byte, byte_shadow);
  const NodeId count = bulk_size(site, size, size_shadow);
  if (count == NodeId::none) return;
  const Place target = locate(site, operand(to_shadow, address_of(to), 64), count, Use::write);
  const auto bytes = static_cast<Word>(pin(site, count));
  fill_bytes(site, {static_cast<Word>(pin(site, target.address)), bytes}, byte, byte_shadow);
}

void abi::__heddle_variadic(void* list, Word took_arguments) {
  if (!running()) return;
  struct Started {
    unsigned integer_offset, float_offset;
    Word on_stack, saved_registers;
  };
  constexpr Word register_bytes = 176;
  const auto& areas = *static_cast<const Started*>(list);
  const abi::Calls& calls = __heddle_calls;
  clear_shadows({areas.saved_registers, register_bytes});
  if (took_arguments == 0) return;
  clear_shadows({areas.on_stack, calls.variadic_stack_bytes});
  for (const VariadicShadow& item : std::span(calls.variadic, calls.variadic_count)) {
    const Word address = item.offset < register_bytes ? areas.saved_registers + item.offset
                                                      : areas.on_stack + (item.offset - register_bytes);
    poke(nullptr, {address, item.size}, value_of(operand(item.shadow, 0, 8 * item.size)));
    write_shadow({address, item.size}, item.shadow);
  }
}
