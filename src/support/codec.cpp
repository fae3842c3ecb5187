#include "support/codec.hpp"

#include <climits>

#include "support/check.hpp"

namespace heddle::inline support {
namespace {

using codec_detail::Number;

// Each byte of a number holds one digit, and says whether another follows.
constexpr unsigned digit_width = 7;
constexpr unsigned has_more = 1U << digit_width;
constexpr unsigned digit_mask = has_more - 1;
constexpr unsigned number_width = sizeof(Number) * CHAR_BIT;

}  // namespace

void Encoder::write_number(Number value) {
  for (; value > digit_mask; value >>= digit_width) bytes_ += static_cast<char>(value | has_more);
  bytes_ += static_cast<char>(value);
}

void Encoder::write_text(std::string_view text) {
  write_number(text.size());
  bytes_ += text;
}

void Encoder::write_bits(const std::vector<bool>& bits) {
  write_number(bits.size());
  for (std::size_t i = 0; i < bits.size(); i++) {
    if (i % CHAR_BIT == 0) bytes_ += '\0';
    if (bits[i]) bytes_.back() = static_cast<char>(bytes_.back() | 1 << (i % CHAR_BIT));
  }
}

void Decoder::require(bool condition) const {
  if (!condition) throw UserError(std::string(damage_message_));
}

std::size_t Decoder::count() {
  const Number count = read_number();
  require(count <= bytes_.size());
  return static_cast<std::size_t>(count);
}

Number Decoder::read_number() {
  Number value = 0;
  for (unsigned shift = 0;; shift += digit_width) {
    require(shift < number_width);
    const auto byte = static_cast<std::uint8_t>(read_bytes(1).front());
    value |= Number{byte & digit_mask} << shift;
    if ((byte & has_more) == 0) return value;
  }
}

std::string_view Decoder::read_bytes(std::size_t size) {
  require(size <= bytes_.size());
  const std::string_view bytes = bytes_.substr(0, size);
  bytes_.remove_prefix(size);
  return bytes;
}

std::vector<bool> Decoder::read_bits() {
  const Number count = read_number();
  require(count <= Number{bytes_.size()} * CHAR_BIT);
  std::vector<bool> bits(static_cast<std::size_t>(count));
  const std::string_view bytes = read_bytes((bits.size() + CHAR_BIT - 1) / CHAR_BIT);
  for (std::size_t i = 0; i < bits.size(); i++) bits[i] = (bytes[i / CHAR_BIT] >> (i % CHAR_BIT) & 1) != 0;
  return bits;
}

}  // namespace heddle::inline support
