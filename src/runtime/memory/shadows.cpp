#include "runtime/memory/shadows.hpp"

#include <bit>

#include "runtime/base/containers.hpp"
#include "runtime/memory/lines.hpp"
#include "runtime/memory/tags.hpp"

namespace heddle::rt::inline memory {
namespace {

constexpr unsigned max_bytes = sizeof(Bits);

/// One byte of an expression.
struct Piece {
  std::uint32_t packed = 0;

  static Piece of(Shadow shadow, unsigned byte) { return {shadow * max_bytes + byte}; }
  [[nodiscard]] NodeId whole() const { return static_cast<NodeId>(packed / max_bytes); }
  [[nodiscard]] unsigned byte() const { return packed % max_bytes; }
  [[nodiscard]] std::uint8_t value() const {
    return static_cast<std::uint8_t>(value_of(whole()) >> (8 * byte()));
  }
  explicit operator bool() const { return packed != 0; }
};

/// Drops the piece if code that is not instrumented has overwritten the byte.
Piece piece_at(Word address) {
  Line* line = find_line(address);
  if (line == nullptr || (line->shadowed & bit_in_line(address)) == 0) return {};
  const Piece piece = {line->shadows[address % layout::line_size]};
  if (piece.value() == *pointer_to(address)) return piece;
  line->shadowed &= ~bit_in_line(address);
  return {};
}

void put_piece(Word address, Piece piece) {
  HEDDLE_CHECK(piece);
  Line& line = line_at(address);
  if (line.shadows == nullptr) line.shadows = run_arena().make_zeroed<std::uint32_t>(layout::line_size);
  line.shadows[address % layout::line_size] = piece.packed;
  line.shadowed |= bit_in_line(address);
  *tags_of(address) = 0;
  part<Shadows>().are_used = true;
}

template <class Visit>
void for_each_piece(Range range, Visit visit) {
  if (!any_shadows()) return;
  for_each_line(range, [&](const Line& line, Word bytes) {
    for (Word left = line.shadowed & bytes; left != 0; left &= left - 1) {
      const Word address = line.address + std::countr_zero(left);
      if (const Piece piece = piece_at(address)) visit(address, piece);
    }
  });
}

/// The longest run of bytes from `range.address` that comes from one place.
NodeId leading_part(Range range) {
  const Piece first = piece_at(range.address);
  unsigned size = 1;
  const auto continues = [&] {
    const std::uint32_t wanted = first ? first.packed + size : 0;
    return piece_at(range.address + size).packed == wanted && first.byte() + size < max_bytes;
  };
  while (size < range.size && continues()) size++;
  if (first) return extract(first.whole(), 8 * first.byte(), 8 * size);
  Bits value = 0;
  std::memcpy(&value, pointer_to(range.address), size);
  return constant(value, 8 * size);
}

}  // namespace

bool has_shadow(Range range) {
  Word found = 0;
  if (any_shadows())
    for_each_line(range, [&](const Line& line, Word bytes) { found |= line.shadowed & bytes; });
  return found != 0;
}

bool has_symbolic_byte(Range range) {
  bool found = false;
  for_each_piece(range, [&](Word /*address*/, Piece piece) { found |= is_symbolic(piece.whole()); });
  return found;
}

Shadow read_shadow(Range range) {
  if (!has_shadow(range)) return 0;
  NodeId result = leading_part(range);
  while (width_of(result) < 8 * range.size) {
    const Word done = width_of(result) / 8;
    result = concat(leading_part({range.address + done, range.size - done}), result);
  }
  return shadow_of(result);
}

void write_shadow(Range range, Shadow shadow) {
  if (shadow == 0) {
    clear_shadows(range);
    return;
  }
  const Shadow fitted = index(operand(shadow, 0, 8 * range.size));
  for (unsigned i = 0; i < range.size; i++) put_piece(range.address + i, Piece::of(fitted, i));
}

void clear_shadows(Range range) {
  if (any_shadows()) for_each_line(range, [](Line& line, Word bytes) { line.shadowed &= ~bytes; });
}

void move_shadows(Word to, Word from, Word size) {
  auto& moved = part<Shadows>().moved;
  moved.clear();
  for_each_piece({from, size},
                 [&](Word address, Piece piece) { moved.push({address - from, piece.packed}); });
  clear_shadows({to, size});
  for (const Shadows::Moved& item : moved) put_piece(to + item.offset, {item.piece});
}

bool settle_shadows() {
  bool patchable = true;
  for (const Line& line : part<Lines>().all) {
    const bool on_stack =
        layout::in_regions(line.address) && layout::holds(layout::stack, line.address % layout::region_size);
    for_each_piece({line.address, layout::line_size},
                   [&](Word /*address*/, Piece /*piece*/) { patchable &= !on_stack; });
  }
  return patchable;
}

void patch_shadowed_memory() {
  for (const Line& line : part<Lines>().all)
    for (Word left = line.shadowed; left != 0; left &= left - 1) {
      const unsigned byte = std::countr_zero(left);
      *pointer_to(line.address + byte) = Piece{line.shadows[byte]}.value();
    }
}

void mark_undefined(Range range) {
  if (!checks_uninitialised_reads()) return;
  const Piece undefined = Piece::of(index(operand(__heddle_undefined, 0, 8)), 0);
  for (Word address = range.address; address < range.end(); address++) put_piece(address, undefined);
}

bool has_undefined_byte(Range range) {
  if (!checks_uninitialised_reads() || !has_shadow(range)) return false;
  for (Word address = range.address; address < range.end(); address++) {
    const Shadow byte = read_shadow({address, 1});
    if (byte != 0 && undefined_bits(static_cast<NodeId>(byte)) != 0) return true;
  }
  return false;
}

void mark_defined(Range range) {
  if (!checks_uninitialised_reads()) return;
  for_each_piece(range, [](Word address, Piece piece) {
    if (!is_symbolic(piece.whole())) clear_shadows({address, 1});
  });
}

}  // namespace heddle::rt::inline memory
