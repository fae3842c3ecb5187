#pragma once

#include <cstdint>

namespace heddle::solver {

/// A set that holds every value which a bit-vector of up to 64 bits may still take: those that lie in an
/// unsigned range and in a signed range, and have certain bits. Each of the three tightens the others.
class Domain {
 public:
  using Word = std::uint64_t;

  /// `first`, and the next `span` values, going round from the greatest to 0.
  struct Arc {
    Word first = 0;
    Word span = 0;

    [[nodiscard]] Word last() const { return first + span; }
  };

  static constexpr unsigned widest = 64;

  Domain() = default;
  explicit Domain(unsigned width);

  [[nodiscard]] bool is_empty() const { return is_empty_; }
  [[nodiscard]] bool is_fixed() const { return low_[0] == high_[0]; }
  [[nodiscard]] Word mask() const { return mask_; }
  [[nodiscard]] Word zeros() const { return zeros_; }
  [[nodiscard]] Word ones() const { return ones_; }
  [[nodiscard]] Word known() const { return zeros_ | ones_; }
  /// In the signed reading, the bounds count from the most negative number.
  [[nodiscard]] Word low(bool is_signed = false) const { return low_[is_signed]; }
  [[nodiscard]] Word high(bool is_signed = false) const { return high_[is_signed]; }
  [[nodiscard]] Word bias(bool is_signed) const { return is_signed ? mask_ / 2 + 1 : 0; }
  /// The bounds as the numbers that they stand for.
  [[nodiscard]] __int128 min(bool is_signed) const { return __int128{low_[is_signed]} - bias(is_signed); }
  [[nodiscard]] __int128 max(bool is_signed) const { return __int128{high_[is_signed]} - bias(is_signed); }
  [[nodiscard]] Arc arc(bool is_signed) const {
    return {low_[is_signed] ^ bias(is_signed), high_[is_signed] - low_[is_signed]};
  }
  [[nodiscard]] bool is_tighter_signed() const { return arc(true).span < arc(false).span; }
  [[nodiscard]] Arc tightest_arc() const { return arc(is_tighter_signed()); }
  /// A value close to `value` that has the known bits and lies in the tighter range.
  [[nodiscard]] Word nearest(Word value) const;

  // Each of these keeps a part of the set.
  void keep(Arc arc);
  /// Keeps the values that equal a number from `least` to `most`, modulo two to the width.
  void keep_congruent(__int128 least, __int128 most);
  void keep_between(bool is_signed, __int128 least, __int128 most);
  void keep_bits(Word zeros, Word ones);
  void keep(const Domain& other);
  void fix(Word value) { keep_bits(~value, value); }
  void exclude(Word value) { keep(Arc{value + 1, mask_ - 1}); }

  /// A set that holds both.
  static Domain hull(const Domain& a, const Domain& b);

  bool operator==(const Domain&) const = default;

 private:
  /// Narrows one range to the arc, and returns whether that changed it.
  bool clip(bool is_signed, Arc arc);
  /// Makes one range agree with the known bits, and the bits with the range.
  void align_bounds(bool is_signed);
  void tighten();

  Word mask_ = 0;
  /// The unsigned bound, then the signed one.
  Word low_[2] = {};
  Word high_[2] = {};
  Word zeros_ = 0;
  Word ones_ = 0;
  bool is_empty_ = false;
};

}  // namespace heddle::solver
