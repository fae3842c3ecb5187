#pragma once

#include <cstdint>

#include "trace/ids.hpp"

namespace heddle::inline trace {

/// A bit-vector of 1 to 128 bits, zero above its width.
using Bits = unsigned __int128;
inline constexpr unsigned max_width = 128;

constexpr Bits mask_of(unsigned width) { return width >= max_width ? ~Bits{0} : (Bits{1} << width) - 1; }

constexpr __int128 to_signed(Bits value, unsigned width) {
  return static_cast<__int128>(value << (max_width - width)) >> (max_width - width);
}

/// Every operation is total, and `evaluate` defines it. A truth value is one bit wide. A float is its
/// IEEE bits, 32 or 64 of them, and rounds to nearest.
enum class Op : std::uint8_t {
  constant,
  variable,

  // Two operands of the result's width. Division by zero and over-long shifts are as in SMT-LIB.
  add,
  sub,
  mul,
  udiv,
  sdiv,
  urem,
  srem,
  bit_and,
  bit_or,
  bit_xor,
  shl,
  lshr,
  ashr,

  // Two operands of one width; a truth value.
  eq,
  ne,
  ult,
  ule,
  slt,
  sle,

  zext,
  sext,
  extract,  ///< `width` bits of the operand, from bit `low` up
  concat,   ///< the first operand is the high part
  ite,

  // A NaN result is the first NaN operand made quiet, or else x86's default NaN.
  fadd,
  fsub,
  fmul,
  fdiv,
  fsqrt,
  fround,  ///< to an integral float; `low` is a `Rounding`

  // False if either operand is NaN, but for `funordered`.
  feq,
  flt,
  fle,
  funordered,

  fconvert,       ///< between the two float widths
  from_signed,    ///< from an integer of any width
  from_unsigned,  ///< from an integer of any width
  to_signed,      ///< toward zero, saturating; NaN gives 0
  to_unsigned,    ///< toward zero, saturating; NaN gives 0
};
inline constexpr unsigned op_count = static_cast<unsigned>(Op::to_unsigned) + 1;

enum class Rounding : std::uint8_t { nearest_even, nearest_away, up, down, toward_zero };

constexpr unsigned arity(Op op) {
  switch (op) {
    case Op::constant:
    case Op::variable: return 0;
    case Op::zext:
    case Op::sext:
    case Op::extract:
    case Op::fsqrt:
    case Op::fround:
    case Op::fconvert:
    case Op::from_signed:
    case Op::from_unsigned:
    case Op::to_signed:
    case Op::to_unsigned: return 1;
    case Op::ite: return 3;
    default: return 2;
  }
}

constexpr bool is_comparison(Op op) {
  return (op >= Op::eq && op <= Op::sle) || (op >= Op::feq && op <= Op::funordered);
}

/// Names a variable in the same way under every schedule.
struct Variable {
  enum class Kind : std::uint8_t {
    input,        ///< the `ordinal`-th input that `thread` asked for
    shared_read,  ///< what the event of `thread` with that `ordinal` read
  };

  std::uint32_t ordinal = 0;
  ThreadId thread = ThreadId::main;
  std::uint8_t width = 0;
  Kind kind = Kind::input;

  [[nodiscard]] constexpr std::uint64_t key() const {
    return std::uint64_t{index(kind)} << 56 | std::uint64_t{index(thread)} << 40 |
           std::uint64_t{ordinal} << 8 | width;
  }
  bool operator==(const Variable&) const = default;
};

/// One expression of one run. Operands come before their users in `Trace::nodes`.
struct Node {
  Op op = Op::constant;
  std::uint8_t width = 0;
  std::uint8_t low = 0;
  /// Whether a variable lies below it.
  bool symbolic = false;
  /// For a variable, the first is instead its index in `Trace::inputs`.
  NodeId operands[3] = {};
  /// Under this run's inputs.
  Bits value = 0;
};
static_assert(sizeof(Node) == 32);

}  // namespace heddle::inline trace
