#include "runtime/symbolic/float_mode.hpp"

#include <xmmintrin.h>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"

namespace heddle::rt::inline symbolic {
namespace {

/// Whether the operation rounds as the mode says. `rint` does, and `floor` does not.
bool follows_rounding_mode(Op op, Rounding rounding) {
  if (op == Op::fround) return rounding == Rounding::nearest_even;
  return !is_comparison(op) && op != Op::to_signed && op != Op::to_unsigned;
}

}  // namespace

void check_float_mode(Op op, Rounding rounding) {
  // The default masks every exception, and has no other bit of control set.
  unsigned changes = (_mm_getcsr() & ~_MM_EXCEPT_MASK) ^ _MM_MASK_MASK;
  if (!follows_rounding_mode(op, rounding)) changes &= ~_MM_ROUND_MASK;
  if (changes != 0) add_gap(calling_site(), GapKind::floating_point_mode);
}

}  // namespace heddle::rt::inline symbolic
