// A table may be shared with a binary library, and programs come to rely on its order. So keys hash, and
// tables grow, as they do in libstdc++.
#include <algorithm>
#include <unordered_map>

#include "model.h"

/// Austin Appleby's MurmurHash64A.
std::size_t std::_Hash_bytes(const void* memory, std::size_t size, std::size_t seed) {
  constexpr std::size_t factor = 0xc6a4'a793'5bd1'e995;
  constexpr unsigned shift = 47;
  const auto mix = [](std::size_t x) { return x ^ (x >> shift); };
  const auto* bytes = static_cast<const unsigned char*>(memory);
  std::size_t hash = seed ^ (size * factor);
  std::size_t done = 0;
  for (std::size_t word = 0; size - done >= sizeof word; done += sizeof word) {
    __builtin_memcpy(&word, bytes + done, sizeof word);
    hash = (hash ^ (mix(word * factor) * factor)) * factor;
  }
  if (done < size) {
    for (std::size_t i = 0; done + i < size; ++i) hash ^= std::size_t{bytes[done + i]} << (8 * i);
    hash *= factor;
  }
  return mix(mix(hash) * factor);
}

namespace std::__detail {

/// libstdc++'s table sizes: every prime at first, and then ever fewer.
extern const unsigned long __prime_list[256 + 48];

size_t _Prime_rehash_policy::_M_next_bkt(size_t least) const {
  if (least == 0) return 1;
  const size_t buckets = *lower_bound(begin(__prime_list), end(__prime_list) - 1, least);
  _M_next_resize = static_cast<size_t>(static_cast<double>(buckets) * _M_max_load_factor);
  return buckets;
}

pair<bool, size_t> _Prime_rehash_policy::_M_need_rehash(size_t buckets, size_t size, size_t added) const {
  constexpr size_t first_capacity = 11;
  if (size + added <= _M_next_resize) return {false, 0};
  const size_t capacity = _M_next_resize == 0 ? max(size + added, first_capacity) : size + added;
  const auto needed = static_cast<size_t>(static_cast<double>(capacity) / _M_max_load_factor);
  if (needed >= buckets) return {true, _M_next_bkt(max(needed + 1, buckets * _S_growth_factor))};
  _M_next_resize = static_cast<size_t>(static_cast<double>(buckets) * _M_max_load_factor);
  return {false, 0};
}

}  // namespace std::__detail
