#include "support/codec.hpp"

namespace heddle::inline support {
namespace {

constexpr unsigned format = 1;

}  // namespace

UnitWriter::UnitWriter() { number(format); }

void UnitWriter::number(Bits value) {
  for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
  bytes_ += static_cast<char>(value);
}

UnitReader::UnitReader(std::string_view bytes) : bytes_(bytes) {
  if (number() != format)
    throw UserError("the saved search is from another release of heddle; start a new one");
}

void UnitReader::require(bool condition) {
  if (!condition) throw UserError("the saved search is damaged; start a new one");
}

Bits UnitReader::number() {
  Bits value = 0;
  for (unsigned shift = 0;; shift += 7) {
    require(!bytes_.empty() && shift < max_width);
    const auto byte = static_cast<std::uint8_t>(bytes_.front());
    bytes_.remove_prefix(1);
    value |= Bits{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
}

std::size_t UnitReader::count() {
  const Bits size = number();
  require(size <= bytes_.size());
  return static_cast<std::size_t>(size);
}

}  // namespace heddle::inline support
