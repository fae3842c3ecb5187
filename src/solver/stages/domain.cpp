#include "solver/stages/domain.hpp"

#include <algorithm>
#include <bit>
#include <optional>

namespace heddle::solver {
namespace {

using Word = Domain::Word;

/// The highest bit of `bits`, and all below it.
Word smear(Word bits) { return bits == 0 ? 0 : ~Word{0} >> std::countl_zero(bits); }

/// The least value from `value` on that has the given bits.
std::optional<Word> next_with_bits(Word value, Word zeros, Word ones, Word mask) {
  const Word wrong = (value & zeros) | (~value & ones);
  if (wrong == 0) return value;
  // The lowest bit that can be set, at or above the highest wrong one.
  const Word settable = ~value & ~zeros & mask & ~(smear(wrong) >> 1);
  if (settable == 0) return std::nullopt;
  const Word bit = settable & -settable;
  return (value & ~(bit - 1)) | bit | (ones & (bit - 1));
}

}  // namespace

Domain::Domain(unsigned width)
    : mask_(width >= widest ? ~Word{0} : (Word{1} << width) - 1), high_{mask_, mask_} {}

Word Domain::nearest(Word value) const {
  const bool is_signed = is_tighter_signed();
  const Word fitted = ((value & ~zeros_) | ones_) ^ bias(is_signed);
  return std::clamp(fitted, low_[is_signed], high_[is_signed]) ^ bias(is_signed);
}

bool Domain::clip(bool is_signed, Arc arc) {
  const Word first = (arc.first + bias(is_signed)) & mask_;
  const Word last = (first + arc.span) & mask_;
  Word low = low_[is_signed];
  Word high = high_[is_signed];
  if (first <= last) {
    low = std::max(low, first);
    high = std::min(high, last);
  } else {
    if (low > last) low = std::max(low, first);
    if (high < first) high = std::min(high, last);
  }
  if (low == low_[is_signed] && high == high_[is_signed]) return false;
  if (low > high) {
    is_empty_ = true;
    return false;
  }
  low_[is_signed] = low;
  high_[is_signed] = high;
  return true;
}

void Domain::align_bounds(bool is_signed) {
  const Word flipped = known() & bias(is_signed);
  const std::optional<Word> low = next_with_bits(low_[is_signed], zeros_ ^ flipped, ones_ ^ flipped, mask_);
  const std::optional<Word> high =
      next_with_bits(high_[is_signed] ^ mask_, ones_ ^ flipped, zeros_ ^ flipped, mask_);
  if (!low || !high || *low > (*high ^ mask_)) {
    is_empty_ = true;
    return;
  }
  low_[is_signed] = *low;
  high_[is_signed] = *high ^ mask_;
  const Word shared = mask_ & ~smear(low_[is_signed] ^ high_[is_signed]);
  ones_ |= shared & (*low ^ bias(is_signed));
  zeros_ |= shared & ~(*low ^ bias(is_signed));
}

void Domain::tighten() {
  while (!is_empty_) {
    align_bounds(false);
    align_bounds(true);
    const bool unsigned_changed = clip(false, arc(true));
    const bool signed_changed = clip(true, arc(false));
    if (!unsigned_changed && !signed_changed) return;
  }
}

void Domain::keep(Arc arc) {
  if (arc.span >= mask_) return;
  const bool unsigned_changed = clip(false, arc);
  const bool signed_changed = clip(true, arc);
  if (unsigned_changed || signed_changed) tighten();
}

void Domain::keep_congruent(__int128 least, __int128 most) {
  if (most - least < mask_) keep(Arc{static_cast<Word>(least), static_cast<Word>(most - least)});
}

void Domain::keep_between(bool is_signed, __int128 least, __int128 most) {
  least = std::max(least, min(is_signed));
  most = std::min(most, max(is_signed));
  if (least > most) {
    is_empty_ = true;
  } else {
    keep_congruent(least, most);
  }
}

void Domain::keep_bits(Word zeros, Word ones) {
  const Word new_bits = ((zeros & ~zeros_) | (ones & ~ones_)) & mask_;
  if (new_bits == 0) return;
  zeros_ |= zeros & mask_;
  ones_ |= ones & mask_;
  is_empty_ |= (zeros_ & ones_) != 0;
  tighten();
}

void Domain::keep(const Domain& other) {
  keep(other.arc(false));
  keep(other.arc(true));
  keep_bits(other.zeros_, other.ones_);
}

Domain Domain::hull(const Domain& a, const Domain& b) {
  Domain both = a;
  for (const bool is_signed : {false, true}) {
    both.low_[is_signed] = std::min(a.low_[is_signed], b.low_[is_signed]);
    both.high_[is_signed] = std::max(a.high_[is_signed], b.high_[is_signed]);
  }
  both.zeros_ &= b.zeros_;
  both.ones_ &= b.ones_;
  return both;
}

}  // namespace heddle::solver
