#include "runtime/memory/tags.hpp"

#include "runtime/base/containers.hpp"

namespace heddle::rt::inline memory {

Tags::~Tags() { revoke_tags(); }

void grant_tags(Range range, std::uint8_t tag) {
  auto& granted = part<Tags>().granted;
  const bool adjoins_last = !granted.empty() && range.address - granted.back().address <= granted.back().size;
  if (adjoins_last) {
    Range& last = granted.back();
    if (range.end() > last.end()) last.size = range.end() - last.address;
  } else {
    if (granted.full()) revoke_tags();
    granted.push(range);
  }
  std::uint8_t* tags = tags_of(range.address);
  for (Word i = 0; i < range.size; i++) tags[i] |= tag;
}

void clear_tags(Range range) { std::memset(tags_of(range.address), 0, range.size); }

void revoke_tags() {
  auto& granted = part<Tags>().granted;
  for (const Range range : granted) clear_tags(range);
  granted.clear();
}

void open_page(Word address) {
  std::memset(tags_of(round_down(address, page_size)), abi::tag_writable, page_size);
}

}  // namespace heddle::rt::inline memory
