#include "runtime/memory/tags.hpp"

#include "runtime/base/containers.hpp"

namespace heddle::rt {
namespace {

constinit Buffer<Range, 1 << 18> granted;

}  // namespace

void grant_tags(Range range, std::uint8_t tag) {
  if (!granted.empty() && range.address - granted.back().address <= granted.back().size) {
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
  for (const Range range : granted) clear_tags(range);
  granted.clear();
}

void open_page(Word address) {
  std::memset(tags_of(round_down(address, page_size)), abi::tag_writable, page_size);
}

}  // namespace heddle::rt
