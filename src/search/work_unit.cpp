#include "search/work_unit.hpp"

#include "support/check.hpp"

namespace heddle::search {
namespace {

/// The formats differ only in how they hold a gap.
constexpr std::uint64_t format_with_sentences = 1;
constexpr std::uint64_t current_format = 2;

}  // namespace

Encoder begin_unit() {
  Encoder out;
  out(current_format);
  return out;
}

UnitDecoder::UnitDecoder(std::string_view unit)
    : Decoder(unit, "the saved search is damaged; start a new one"), format_(read<std::uint64_t>()) {
  if (format_ != current_format && format_ != format_with_sentences)
    throw UserError("the saved search is from another release of heddle; start a new one");
}

std::set<Gap> UnitDecoder::read_gaps() {
  if (format_ != format_with_sentences) return read<std::set<Gap>>();
  std::set<Gap> gaps;
  for (const auto& [sentence, site] : read<std::vector<std::pair<std::string, SiteId>>>())
    gaps.insert({.kind = GapKind::saved_sentence, .site = site, .subject = sentence});
  return gaps;
}

}  // namespace heddle::search
