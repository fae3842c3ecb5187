// A table may be shared with a binary library, so a key must hash as it does in libstdc++.
#include <functional>

#include "model.h"

/// Austin Appleby's MurmurHash64A.
std::size_t std::_Hash_bytes(const void* memory, std::size_t size, std::size_t seed) {
  constexpr std::size_t factor = 0xc6a4'a793'5bd1'e995;
  const auto stir = [](std::size_t x) { return x ^ (x >> 47); };
  const auto* bytes = static_cast<const unsigned char*>(memory);
  std::size_t hash = seed ^ (size * factor);
  std::size_t done = 0;
  for (std::size_t word = 0; size - done >= sizeof word; done += sizeof word) {
    __builtin_memcpy(&word, bytes + done, sizeof word);
    hash = (hash ^ (stir(word * factor) * factor)) * factor;
  }
  if (done < size) {
    for (std::size_t i = 0; done + i < size; ++i) hash ^= std::size_t{bytes[done + i]} << (8 * i);
    hash *= factor;
  }
  return stir(stir(hash) * factor);
}
